//! What a failed append leaves, since a hook has nobody to tell: its cause, and a count.
//!
//! The count shows a gap after the cause is gone. It is the length of a file that holds no data,
//! since that can grow on a full disk.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use interlinked_project::files;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Log;
use crate::disk::check_writable;
use crate::limits::{check_size_limit, lock};
use crate::log::{SMALL_FILE, regular};

/// Each follows the name of its log.
const NOTE: &str = "-fault.json";
const LOSSES: &str = "-losses-v1";

/// Why rows are not reaching the log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub cause: String,
    /// When an append last failed, if one left a note.
    pub at: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Losses {
    /// How many events were not recorded, or only in part.
    pub events: u64,
    pub last_at: Option<Timestamp>,
}

#[derive(Serialize, Deserialize)]
struct Note {
    version: u32,
    fault: Fault,
    /// The fault is over once the log has another size.
    log_bytes: u64,
}

impl Log {
    /// What would stop an append now, or else what stopped the latest one. Writes nothing.
    pub fn fault(&self) -> Option<Fault> {
        let note = files::read_optional(&self.beside(NOTE)).ok().flatten().unwrap_or_default();
        let note = serde_json::from_slice::<Note>(&note).ok();
        let noted = note.filter(|note| note.log_bytes == self.size()).map(|note| note.fault);
        match self.probe() {
            Ok(()) => noted,
            Err(error) => Some(Fault { cause: error.to_string(), at: noted.and_then(|f| f.at) }),
        }
    }

    pub fn losses(&self) -> Option<Losses> {
        let file = self.beside(LOSSES).symlink_metadata().and_then(regular).ok()?;
        let last_at = file.modified().ok().and_then(|time| time.try_into().ok());
        (file.len() > 0).then_some(Losses { events: file.len(), last_at })
    }

    pub(crate) fn note_failure(&self, error: &io::Error) {
        let _ = (self.count_loss(), self.note(error));
    }

    fn count_loss(&self) -> io::Result<()> {
        let file = files::open_append(&self.beside(LOSSES))?;
        lock(&file, Duration::from_millis(100))?;
        let events = regular(file.metadata()?)?.len() + 1;
        check_size_limit(events)?;
        file.set_len(events)
    }

    fn note(&self, error: &io::Error) -> io::Result<()> {
        check_size_limit(SMALL_FILE)?;
        let fault = Fault { cause: error.to_string(), at: Some(Timestamp::now()) };
        let note = serde_json::to_vec(&Note { version: 1, fault, log_bytes: self.size() })?;
        files::write_private(&self.beside(NOTE), &note)
    }

    fn probe(&self) -> io::Result<()> {
        if let Ok(found) = self.path().symlink_metadata() {
            regular(found)?;
            self.check_untracked()?;
        }
        check_writable(self.path())
    }

    fn beside(&self, ending: &str) -> PathBuf {
        self.dir().join(format!("{}{ending}", self.name()))
    }
}

/// Whether a file of this name is what a write of ours leaves when it fails or is killed.
pub fn is_leftover(name: &str) -> bool {
    name.starts_with(files::TEMP_PREFIX) || name.ends_with(NOTE) || name.ends_with(LOSSES)
}
