//! Counts the appends that failed, so that a gap still shows once its cause is gone.
//!
//! The count is the length of a file that holds no data, since that can grow on a full disk.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use interlinked_project::files;
use jiff::Timestamp;
use serde::Serialize;

use crate::Log;
use crate::limits::{check_size_limit, lock};
use crate::log::regular;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Losses {
    /// How many events were not recorded, or only in part.
    pub events: u64,
    pub last_at: Option<Timestamp>,
}

impl Log {
    fn losses_path(&self) -> PathBuf {
        self.dir().join(format!("{}-losses-v1", self.name()))
    }

    pub(crate) fn count_loss(&self) -> io::Result<()> {
        let file = files::open_append(&self.losses_path())?;
        lock(&file, Instant::now() + Duration::from_millis(100))?;
        let events = regular(file.metadata()?)?.len() + 1;
        check_size_limit(events)?;
        file.set_len(events)
    }

    pub fn losses(&self) -> Option<Losses> {
        let file = self.losses_path().symlink_metadata().and_then(regular).ok()?;
        let last_at = file.modified().ok().and_then(|time| time.try_into().ok());
        (file.len() > 0).then_some(Losses { events: file.len(), last_at })
    }
}
