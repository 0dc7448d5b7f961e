use std::fmt::Display;
use std::path::{Path, PathBuf};

use interlinked_protocol::{Code, Failure};

use crate::Address;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It does not quote the address, which may hold a password.
    #[error("the server's address {0}")]
    Address(&'static str),
    #[error("cannot tell which server is attached: {0}")]
    Settings(String),
    #[error("cannot reach {server}: {cause}")]
    Unreachable { server: Address, cause: String },
    #[error("cannot trust {server}: {cause}")]
    Untrusted { server: Address, cause: String },
    /// The answer is not in our protocol.
    #[error("{server} {what}")]
    Strange { server: Address, what: String },
    #[error(transparent)]
    Refused(Failure),
    #[error("{0}")]
    NoLogin(String),
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
}

impl Error {
    pub fn next_step(&self) -> &str {
        match self {
            Self::Address(_) => "run `interlinked attach --server https://HOST`",
            Self::Settings(_) => "mend that file, and try again",
            Self::Unreachable { .. } => {
                "try again when it is up; to work without it, run `interlinked attach --off`"
            }
            Self::Untrusted { .. } => {
                "check the address and its certificate; SSL_CERT_FILE names a private authority"
            }
            Self::Strange { .. } => "check that this is the address of `interlinked serve`",
            Self::Refused(failure) => &failure.hint,
            Self::NoLogin(_) => "run `interlinked login`",
            Self::File { .. } => {
                "make sure that it can be written; if it is damaged, move it aside"
            }
        }
    }

    /// Whether the same request may succeed later, with nobody doing anything about it.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Unreachable { .. }) || self.code().is_some_and(Code::is_passing)
    }

    /// Whether logging in would help.
    pub fn wants_login(&self) -> bool {
        matches!(self, Self::NoLogin(_)) || self.code() == Some(Code::NoLogin)
    }

    pub fn code(&self) -> Option<Code> {
        if let Self::Refused(failure) = self { Some(failure.code) } else { None }
    }

    pub(crate) fn at<E: Display>(path: &Path) -> impl FnOnce(E) -> Self {
        |cause| Self::File { path: path.into(), cause: cause.to_string() }
    }
}

impl From<interlinked_coordination::Error> for Error {
    fn from(error: interlinked_coordination::Error) -> Self {
        Self::at(&error.path)(error.cause)
    }
}
