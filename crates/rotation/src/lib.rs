//! Moves the start of a log into a gzip archive while hooks go on appending to it.
//!
//! [`rotate`] does the slow work on files that no reader looks at, and holds the writers' lock
//! only to copy the last few rows and rename. Killed at any point, it leaves every row in the
//! live file or in a complete archive, and the next rotation settles what it left.
//!
//! Nothing here removes or changes a row: the archives and the live file, end to end, are the
//! bytes that were appended.

mod cursor;
mod gzip;
mod lock;
mod plan;
mod recover;
mod rotate;
mod staged;

use std::io;

pub use lock::Lock;
pub use plan::{Policy, Rotation, Skip, preview};
pub use rotate::rotate;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Manifest(io::Error),
    #[error("{0}")]
    Cursor(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}
