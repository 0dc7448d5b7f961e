//! Which clients have really run our hook. Settings only show that a client was asked to.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use interlinked_project::{Project, files};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::limits::{check_size_limit, lock};
use crate::log::SMALL_FILE;

pub const FILE: &str = "hook-runtime.json";
/// The installer rewrites this whenever it changes a client's hooks.
const MANIFEST: &str = "installer-manifest.json";
/// How far a sighting may lag behind the truth, so that most calls write nothing.
const FRESH: SignedDuration = SignedDuration::from_mins(1);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    /// Up to a minute before the client's latest call, but never before an install that the
    /// call came after. So it can be compared with the time of the install.
    pub last_seen: Timestamp,
    pub event: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    clients: BTreeMap<String, Sighting>,
}

/// By client id. A file that is damaged, or the TypeScript tool's, proves nothing and is empty.
pub fn sightings(config_dir: &Path) -> BTreeMap<String, Sighting> {
    let path = config_dir.join(FILE);
    let bytes = path.is_file().then(|| fs::read(&path).ok()).flatten().unwrap_or_default();
    serde_json::from_slice::<Stored>(&bytes).map(|stored| stored.clients).unwrap_or_default()
}

/// Notes that `client` ran the hook for `event`, unless a fresh note says so already.
pub fn mark(config_dir: &Path, client: &str, event: &str, now: Timestamp) -> io::Result<()> {
    let installed = fs::metadata(config_dir.join(MANIFEST)).and_then(|file| file.modified());
    let installed = installed.ok().and_then(|time| Timestamp::try_from(time).ok());
    let is_fresh = |sighting: &Sighting| {
        let is_since_install = installed.is_none_or(|at| at < sighting.last_seen || now < at);
        is_since_install && now.duration_since(sighting.last_seen).abs() < FRESH
    };
    if sightings(config_dir).get(client).is_some_and(is_fresh) {
        return Ok(());
    }
    check_size_limit(SMALL_FILE)?;
    Project::prepare(config_dir)?;
    // The file is replaced whole, so the folder's lock keeps two clients from losing a note.
    let folder = File::open(config_dir)?;
    lock(&folder, Duration::from_millis(200))?;
    let mut clients = sightings(config_dir);
    clients.insert(client.into(), Sighting { last_seen: now, event: event.into() });
    let text = serde_json::to_vec_pretty(&Stored { version: 1, clients })?;
    files::write_private(&config_dir.join(FILE), &text)
}
