//! The next step for each error of the crates below, wherever a command meets it.

use interlinked_store::Error as Refusal;

use crate::ui::hinted;

pub const RESTART: &str = "interlinked harness restart";

pub trait Advise<T> {
    /// Adds the next step that goes with the error.
    fn advise(self) -> anyhow::Result<T>;
}

impl<T, E: Advice> Advise<T> for Result<T, E> {
    fn advise(self) -> anyhow::Result<T> {
        self.map_err(|error| {
            let next_step = error.advice();
            hinted(error, next_step)
        })
    }
}

trait Advice: Into<anyhow::Error> {
    fn advice(&self) -> String;
}

/// For the errors that know their own next step.
macro_rules! own_advice {
    ($($error:ty),*) => {$(
        impl Advice for $error {
            fn advice(&self) -> String {
                self.next_step().to_string()
            }
        }
    )*};
}

own_advice!(
    interlinked_conformance::Error,
    interlinked_install::Error,
    interlinked_obligations::Error,
    interlinked_remote::Error,
    interlinked_verify::FloorError
);

impl Advice for interlinked_checkpoint::Error {
    fn advice(&self) -> String {
        let step = match self {
            Self::NoRepository(_) => "run `git init` first",
            Self::Home => "run this in a project's folder",
            Self::Unknown(_) | Self::Gone(_) => "choose one from `interlinked checkpoint list`",
            Self::Ambiguous(_) => "give more of its id",
            Self::Outside(_) | Self::NoMatch { .. } => {
                "give paths in the project, from the current folder and without wildcards"
            }
            Self::Ledger { .. } => "nothing was changed; repair the file, or move it aside",
            Self::Write { .. } => "check that git's folder is writable and the disk has room",
            Self::Git(_) | Self::MissingObject(_) => {
                "`git status` and `git fsck` may say what is wrong"
            }
        };
        step.into()
    }
}

impl Advice for interlinked_daemon::Error {
    fn advice(&self) -> String {
        let step = match self {
            Self::Zombie(_) => RESTART,
            Self::Foreign => {
                "end that program; the TypeScript tool's stops with its `harness stop`"
            }
            Self::Stuck(_) => "it is waiting on a disk; try again when that answers",
            _ => "mend that and start it again; the guard works without the daemon",
        };
        step.into()
    }
}

impl Advice for interlinked_desk::Error {
    fn advice(&self) -> String {
        let step = match self {
            Self::Team(error) => error.next_step(),
            Self::NoProject => "run it in your repository, or name that with -C",
            Self::Refused(Refusal::NoSuchTask(_)) => "`interlinked tasks list` shows them",
            Self::Refused(Refusal::Claimed { .. } | Refusal::Assigned { .. }) => {
                "leave it to that agent; if it is gone, `interlinked tasks release --force <id>` frees it"
            }
            Self::Refused(Refusal::ClaimedByCaller { .. }) => {
                "go on if you claimed it or were handed it; if not, one who shares your name has it"
            }
            Self::Refused(Refusal::Completed(_)) => "create a new task for what is left to do",
            Self::Refused(Refusal::TooNew(_)) => "upgrade interlinked; the store was left as it is",
            Self::Refused(_) => "nothing was changed; correct it and try again",
            Self::Authorship(_) => "leave out --include-files",
            Self::File { cause, .. }
                if cause.contains("malformed") || cause.contains("not a database") =>
            {
                "move the damaged file aside, and the next command starts an empty store"
            }
            Self::File { .. } => {
                "make sure that it can be written; from a sandbox that keeps .git read-only, use the \
            tools of `interlinked mcp serve`"
            }
        };
        step.into()
    }
}

/// Only `serve` meets these bare. From the store of tasks and messages they come as the desk's.
impl Advice for Refusal {
    fn advice(&self) -> String {
        let step = match self {
            Self::NoSuch("workspace", _) => "`interlinked serve workspace list` shows them",
            Self::NoSuch("login", _) => "`interlinked serve token list` shows them",
            Self::NoSuch(..) => "`interlinked serve user list` shows who is where",
            Self::Exists(..) => {
                "choose another name, or change it with `user password` or `user join`"
            }
            Self::Database(_) => "check the database, and try again",
            _ => "correct it and try again",
        };
        step.into()
    }
}
