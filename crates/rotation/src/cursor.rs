//! How much of the live activity log a server has: `synced_through_bytes` in `sync-state.json`.

use std::io;
use std::path::PathBuf;

use interlinked_evidence::{ACTIVITY, Log};
use interlinked_project::json;

use crate::{Error, staged};

const FIELD: &str = "synced_through_bytes";

fn path(log: &Log) -> PathBuf {
    log.dir().join("sync-state.json")
}

/// `None` while nothing was ever synced.
pub fn read(log: &Log) -> Result<Option<u64>, Error> {
    if log.name() != ACTIVITY {
        return Ok(None);
    }
    let state = json::read(&path(log)).map_err(|error| Error::Cursor(error.to_string()))?;
    let bad = || Error::Cursor(format!("{FIELD} in {} is no offset", path(log).display()));
    let cursor = state.as_ref().and_then(|state| state.get(FIELD));
    cursor.map(|cursor| cursor.as_u64().ok_or_else(bad)).transpose()
}

/// Moves a cursor that [`read`] found, and keeps the file's other fields.
pub fn write(log: &Log, offset: u64) -> io::Result<()> {
    let mut state = json::read(&path(log)).map_err(io::Error::other)?;
    let Some(cursor) = state.as_mut().and_then(|state| state.get_mut(FIELD)) else { return Ok(()) };
    *cursor = offset.into();
    staged::write_json(&path(log), &state)
}
