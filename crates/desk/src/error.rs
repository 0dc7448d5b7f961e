use std::fmt::Display;
use std::path::{Path, PathBuf};

use interlinked_evidence::disk::check_writable;
use interlinked_store::Error as StoreError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this folder is in no git repository, and interlinked is not set up in it")]
    NoProject,
    /// The request was understood, and cannot be granted.
    #[error(transparent)]
    Refused(StoreError),
    #[error(transparent)]
    Team(#[from] interlinked_remote::Error),
    #[error(transparent)]
    Authorship(interlinked_authorship::Error),
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
}

impl Error {
    pub(crate) fn at<E: Display>(path: &Path) -> impl FnOnce(E) -> Self {
        |cause| Self::File { path: path.into(), cause: cause.to_string() }
    }

    pub(crate) fn of_store(path: &Path, error: StoreError) -> Self {
        match error {
            // SQLite says only that it cannot open its file, or that there was an I/O error.
            StoreError::Database(cause) => match check_writable(path) {
                Ok(()) => Self::at(path)(cause),
                Err(obstacle) => Self::at(path)(obstacle),
            },
            refusal => Self::Refused(refusal),
        }
    }
}

impl From<interlinked_coordination::Error> for Error {
    fn from(error: interlinked_coordination::Error) -> Self {
        Self::at(&error.path)(error.cause)
    }
}
