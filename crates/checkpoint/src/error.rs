use std::io;
use std::path::PathBuf;

use interlinked_project::git;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("checkpoints are kept in git, and {} is in no git repository", .0.display())]
    NoRepository(PathBuf),
    #[error("the home folder is too much to take checkpoints of")]
    Home,
    #[error("there is no checkpoint {0}")]
    Unknown(String),
    #[error("more than one checkpoint starts with {0}")]
    Ambiguous(String),
    #[error("git no longer has the files of checkpoint {0}")]
    Gone(String),
    #[error("git has lost the object {0}, which the rewind needs")]
    MissingObject(String),
    #[error("{} is outside the work tree", .0.display())]
    Outside(PathBuf),
    #[error("checkpoint {id} has nothing at {}, and neither has the work tree", path.display())]
    NoMatch { id: String, path: PathBuf },
    /// The TypeScript tool's list of checkpoints.
    #[error("cannot read {}: {cause}", path.display())]
    Ledger { path: PathBuf, cause: String },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Git(#[from] git::Error),
}

impl Error {
    pub(crate) fn writing(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Write { path: path.into(), cause }
    }

    /// Git answered in a way that its manual does not describe.
    pub(crate) fn unexpected(answer: &[u8]) -> Self {
        let answer = String::from_utf8_lossy(answer);
        git::Error::Failed(format!("unexpected answer `{}`", answer.trim())).into()
    }
}
