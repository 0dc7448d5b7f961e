use std::io;
use std::path::{Path, PathBuf};

use interlinked_project::json;
use interlinked_verify::ScopeError;

use crate::State;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    State(State),
    #[error(transparent)]
    Json(#[from] json::Error),
    #[error("in {file}, {fault}")]
    Setting { file: String, fault: String },
    #[error("there is no cache folder for models")]
    NoCache,
    #[error("cannot download {url}: {cause}")]
    Download { url: String, cause: String },
    #[error("{0} is not the pinned file: its size or SHA-256 differs")]
    NotPinned(String),
    #[error("there is no file {}", .0.display())]
    NotInFolder(PathBuf),
    #[error("cannot load the model")]
    Load(#[from] interlinked_embedding::Error),
    #[error("cannot use {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Scope(#[from] ScopeError),
    #[error("the home folder is not a project")]
    Home,
    #[error("git tracks {0}, or a symlink on the way to it")]
    Committed(String),
    #[error("the question has no words")]
    NoWords,
    #[error("{file} has no function at line {line}: {cause}")]
    NoFunction { file: String, line: u32, cause: String },
}

impl Error {
    pub fn next_step(&self) -> String {
        let step = match self {
            Self::State(state) => return state.next_step().unwrap_or_default(),
            Self::Json(_) | Self::Setting { .. } => "mend that file; nothing was changed",
            Self::NoCache => "set HOME or XDG_CACHE_HOME to an absolute path",
            Self::Download { .. } => {
                "run this again to go on where it stopped, set HF_ENDPOINT to a mirror, or use \
                 --from with a folder that has the model"
            }
            Self::NotPinned(_) | Self::NotInFolder(_) => {
                "`interlinked semantic models --json` lists the revision, and each file with its hash"
            }
            Self::Load(_) => "run `interlinked semantic install`",
            Self::Io { .. } => "check its permissions, and that the disk has room",
            Self::Scope(_) => "check that `git status` works here",
            Self::Home => "run this in your repository, or name that with -C",
            Self::Committed(_) => "remove it with `git rm`; each checkout makes its own index",
            Self::NoWords => "say what the code does, or find symbols with `interlinked search`",
            Self::NoFunction { .. } => {
                "name a line inside a Rust, TypeScript, JavaScript, Python or Go function"
            }
        };
        step.into()
    }

    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}
