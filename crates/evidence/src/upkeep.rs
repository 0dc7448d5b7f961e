//! When the record is rotated and indexed unasked, and how the latest such run went.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use interlinked_project::{files, json};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Fault;
use crate::limits::check_size_limit;
use crate::log::SMALL_FILE;

const VERSION: u32 = 1;
const SETTINGS: &str = "data.config.json";
const LAST_FAULT: &str = "maintenance-fault.json";

/// The TypeScript tool's `data.config.json`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    version: u32,
    pub auto_index: bool,
    pub auto_compact: bool,
    pub index_max_mb: u32,
    pub index_max_records: u32,
    pub keep_live_mb: u32,
    pub compact_at_mb: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: VERSION,
            auto_index: false,
            auto_compact: false,
            index_max_mb: 256,
            index_max_records: 250_000,
            keep_live_mb: 64,
            compact_at_mb: 256,
        }
    }
}

impl Settings {
    pub fn path(data_dir: &Path) -> PathBuf {
        data_dir.join(SETTINGS)
    }

    /// The defaults while there is no file.
    pub fn load(data_dir: &Path) -> io::Result<Self> {
        let path = Self::path(data_dir);
        let settings: Self = json::read_as(&path).map_err(io::Error::other)?.unwrap_or_default();
        settings.check().map_err(|why| io::Error::other(json::Error::invalid(&path, why)))?;
        Ok(settings)
    }

    pub fn check(&self) -> Result<(), String> {
        let Self { version, keep_live_mb: keep, compact_at_mb: at, .. } = *self;
        if version != VERSION {
            Err(format!("it has version {version}, from a later release"))
        } else if self.index_max_mb == 0 || self.index_max_records == 0 {
            Err("index_max_mb and index_max_records must be at least 1".into())
        } else if keep >= at {
            Err(format!("keep_live_mb ({keep}) must be less than compact_at_mb ({at})"))
        } else {
            Ok(())
        }
    }

    pub fn save(&self, data_dir: &Path) -> io::Result<()> {
        let path = Self::path(data_dir);
        let text = json::updated(&path, &serde_json::to_value(self)?).map_err(io::Error::other)?;
        let write = if path.exists() { files::write_preserving } else { files::write_private };
        write(&path, text.as_bytes())
    }

    /// The size at which a log is rotated.
    pub fn threshold_bytes(&self) -> u64 {
        u64::from(self.compact_at_mb) << 20
    }
}

#[derive(Serialize, Deserialize)]
struct Note {
    version: u32,
    fault: Fault,
}

/// Why the latest maintenance failed, if it did.
pub fn fault(data_dir: &Path) -> Option<Fault> {
    let note = files::read_optional(&data_dir.join(LAST_FAULT)).ok()??;
    serde_json::from_slice::<Note>(&note).ok().map(|note| note.fault)
}

/// Leaves `failure` for [`fault`], since a run in the background has nobody to tell. A success
/// clears it.
pub fn note(data_dir: &Path, failure: Option<String>) -> io::Result<()> {
    let path = data_dir.join(LAST_FAULT);
    let Some(cause) = failure else { return fs::remove_file(path) };
    check_size_limit(SMALL_FILE)?;
    let note = Note { version: VERSION, fault: Fault { cause, at: Some(Timestamp::now()) } };
    files::write_private(&path, &serde_json::to_vec(&note)?)
}
