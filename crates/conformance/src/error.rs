use std::io;
use std::path::{Path, PathBuf};

use interlinked_scripted_model as scripted;

/// Why a client could not be tried at all. What it does wrong once it runs is a finding.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no way yet to run {0} on a scripted model")]
    NoDriver(&'static str),
    #[error("`{0}` is not on the PATH")]
    NotFound(&'static str),
    #[error("`{program} --version` {problem}")]
    Version { program: &'static str, problem: String },
    #[error("cannot make the scratch repository: {0}")]
    Scratch(io::Error),
    #[error(transparent)]
    Install(#[from] interlinked_install::Error),
    #[error(transparent)]
    Run(#[from] scripted::Error),
    #[error("cannot {verb} {}: {cause}", path.display())]
    Store { verb: &'static str, path: PathBuf, cause: io::Error },
}

impl Error {
    pub(crate) fn store(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Store { verb, path: path.to_owned(), cause }
    }

    pub fn is_interruption(&self) -> bool {
        matches!(self, Self::Run(scripted::Error::Interrupted))
    }

    /// What the person can do about it.
    pub fn next_step(&self) -> String {
        match self {
            Self::NoDriver(_) => "let it use a tool in an enabled project; \
                `interlinked harness capabilities` then shows whether its hooks fired"
                .into(),
            Self::NotFound(_) => "install it, or add its folder to the PATH".into(),
            Self::Version { program, .. } | Self::Run(scripted::Error::Run { program, .. }) => {
                format!(
                    "`{program}` must start with an empty HOME; if it is a version manager's shim, \
                     put the real program's folder first on the PATH"
                )
            }
            Self::Scratch(_) | Self::Run(scripted::Error::Settings { .. }) => {
                "check that git is installed, and that TMPDIR names a folder with room".into()
            }
            Self::Install(error) => error.next_step(),
            Self::Run(scripted::Error::Serve(_)) => "allow a server on 127.0.0.1".into(),
            Self::Run(scripted::Error::Interrupted) => "run the command again".into(),
            Self::Store { .. } => {
                "check that file and its folder, then run `interlinked harness conformance`".into()
            }
        }
    }
}
