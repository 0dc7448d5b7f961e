use std::io;

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("it is damaged ({0})")]
    Damaged(String),
    #[error("another release wrote it")]
    OtherVersion,
    #[error("another process is writing it")]
    Busy,
    #[error("git tracks it, so it may have come from anyone")]
    Tracked,
    #[error("{0}")]
    Query(String),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Sqlite(rusqlite::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Whether starting over cures it.
    pub fn needs_rebuild(&self) -> bool {
        matches!(self, Self::Damaged(_) | Self::OtherVersion)
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Busy,
            // Our statements are fixed, so a missing table or a value of the wrong type is damage.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::Unknown)
            | None => Self::Damaged(error.to_string()),
            _ => Self::Sqlite(error),
        }
    }
}
