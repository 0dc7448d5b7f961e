use std::fs::{File, TryLockError};
use std::io;

use interlinked_evidence::Log;
use interlinked_project::files;

/// Held by whoever rotates a log, moves the sync cursor, or adds to a log what it found missing
/// there. Hooks never take it. The system releases it when its holder dies.
#[derive(Debug)]
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Waits for any other holder in `log`'s folder, after calling `on_wait`.
    pub fn take(log: &Log, on_wait: impl FnOnce()) -> io::Result<Self> {
        log.make_dir()?;
        let file = files::open_append(&log.dir().join("maintenance.lock"))?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            on_wait();
        }
        file.lock().map(|()| Self { _file: file })
    }
}
