use std::io;
use std::path::{Path, PathBuf};

use interlinked_project::json;

use crate::REFRESH;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("HOME is not set to an absolute path")]
    NoHome,
    #[error("the project would be your home folder, {}", .0.display())]
    HomeAsProject(PathBuf),
    #[error("another interlinked command is changing hook settings")]
    Busy,
    #[error("the hook program {} {problem}", path.display())]
    Binary { path: PathBuf, problem: String },
    #[error("{} is corrupt: {problem}", path.display())]
    Manifest { path: PathBuf, problem: String },
    #[error(transparent)]
    Json(#[from] json::Error),
    #[error("cannot use {}: {place} must be {expected}", path.display())]
    Shape { path: PathBuf, place: String, expected: &'static str },
    #[error("cannot turn Codex's hooks on in {}: {problem}", path.display())]
    Features { path: PathBuf, problem: String },
    #[error("{} is behind a committed symlink that leads out of the project", .0.display())]
    CommittedLink(PathBuf),
    #[error("{} has been edited since interlinked wrote it", .0.display())]
    EditedBridge(PathBuf),
    #[error("{} was not written by interlinked", .0.display())]
    ForeignBridge(PathBuf),
    #[error("you already have a status line, in {}", .0.display())]
    ForeignStatusLine(PathBuf),
    #[error("entries in {} would switch off your {events} hooks in {}", usual.display(), other.display())]
    Shadow { usual: PathBuf, other: PathBuf, events: String },
    #[error("cannot {verb} {}: {cause}", path.display())]
    Io { verb: &'static str, path: PathBuf, cause: io::Error },
    #[error("{} changed while interlinked was editing it", .0.display())]
    Raced(PathBuf),
    #[error("{} was not as planned once written ({faults})", path.display())]
    Unverified { path: PathBuf, faults: String },
    #[error("{cause}; then {} could not be put back: {failure}", path.display())]
    Rollback { cause: Box<Error>, path: PathBuf, failure: io::Error },
}

impl Error {
    pub(crate) fn io(verb: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { verb, path: path.to_owned(), cause }
    }

    /// What the person can do about it.
    pub fn next_step(&self) -> String {
        match self {
            Self::ForeignStatusLine(_) => {
                "to have both, pipe your script's input to `interlinked statusline` too".into()
            }
            Self::NoHome => "set HOME and run the command again".into(),
            Self::HomeAsProject(_) => {
                "run it in a repository, or mark a project's own folder with `mkdir .interlinked`"
                    .into()
            }
            Self::Busy | Self::Raced(_) => "nothing was changed; run the command again".into(),
            Self::Binary { .. } => format!(
                "reinstall both programs with `cargo install --locked --force --path .` in \
                 interlinked's source folder, then run the command again, or `{REFRESH}`"
            ),
            Self::Manifest { .. } => "nothing was changed; repair the file, or move it away and \
                run `interlinked enable`, which finds the existing hook entries"
                .into(),
            Self::Json(_) | Self::Shape { .. } | Self::Features { .. } => {
                "nothing was changed; fix the file and run the command again".into()
            }
            Self::CommittedLink(_) => {
                "nothing was changed; remove the link, or create the file yourself".into()
            }
            Self::EditedBridge(_) | Self::ForeignBridge(_) => {
                "nothing was changed; give that file another name and run the command again".into()
            }
            Self::Shadow { .. } => {
                "nothing was changed; keep all your hooks in one of the two, and run it again"
                    .into()
            }
            Self::Io { .. } | Self::Unverified { .. } => {
                "nothing was changed; check the file and its folder, and run it again".into()
            }
            Self::Rollback { .. } => "check that file, then run `interlinked doctor`".into(),
        }
    }
}
