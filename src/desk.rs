//! What the commands for tasks and messages share.

use clap::builder::{PossibleValuesParser, RangedI64ValueParser, TypedValueParser};
use interlinked_desk::{Desk, Error};
use interlinked_project::Project;
use interlinked_store::{Error as Refusal, MAX_PAGE};

use crate::ui::Hint;

/// The name of whoever runs a command outside any agent's session.
const TERMINAL: &str = "terminal";

/// The desk, and the name under which this process acts.
pub fn open(project: &Project) -> anyhow::Result<(Desk<'_>, String)> {
    let name = interlinked_desk::caller(project).advise()?;
    let desk = Desk::open(project).advise()?;
    let name = if name.is_some() { name } else { desk.user().advise()? };
    Ok((desk, name.unwrap_or_else(|| TERMINAL.into())))
}

/// A parser that lists an enum's words in the help.
pub fn one_of<T>(words: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = String> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(words).try_map(|word| word.parse::<T>())
}

pub fn page_size() -> RangedI64ValueParser<u32> {
    RangedI64ValueParser::new().range(1..=i64::from(MAX_PAGE))
}

pub trait Advise<T> {
    /// Adds the next step.
    fn advise(self) -> anyhow::Result<T>;
}

impl<T> Advise<T> for Result<T, Error> {
    fn advise(self) -> anyhow::Result<T> {
        let next_step = self.as_ref().err().map_or("", next_step).to_owned();
        self.hint(next_step)
    }
}

impl<T> Advise<T> for interlinked_remote::Result<T> {
    fn advise(self) -> anyhow::Result<T> {
        self.map_err(Error::Team).advise()
    }
}

fn next_step(error: &Error) -> &str {
    match error {
        Error::Team(error) => error.next_step(),
        Error::NoProject => "run it in your repository, or name that with -C",
        Error::Refused(Refusal::NoSuchTask(_)) => "`interlinked tasks list` shows them",
        Error::Refused(Refusal::Claimed { .. } | Refusal::Assigned { .. }) => {
            "leave it to that agent; if it is gone, `interlinked tasks release --force <id>` frees it"
        }
        Error::Refused(Refusal::ClaimedByCaller { .. }) => {
            "go on if you claimed it or were handed it; if not, one who shares your name has it"
        }
        Error::Refused(Refusal::Completed(_)) => "create a new task for what is left to do",
        Error::Refused(Refusal::TooNew(_)) => "upgrade interlinked; the store was left as it is",
        Error::Refused(_) => "nothing was changed; correct it and try again",
        Error::Authorship(_) => "leave out --include-files",
        Error::File { cause, .. }
            if cause.contains("malformed") || cause.contains("not a database") =>
        {
            "move the damaged file aside, and the next command starts an empty store"
        }
        Error::File { .. } => {
            "make sure that it can be written; from a sandbox that keeps .git read-only, use the \
            tools of `interlinked mcp serve`"
        }
    }
}
