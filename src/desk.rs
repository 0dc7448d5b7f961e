//! What the commands for tasks and messages share.

use clap::builder::{PossibleValuesParser, RangedI64ValueParser, TypedValueParser};
use interlinked_desk::Desk;
use interlinked_project::Project;
use interlinked_store::{Error as Refusal, MAX_PAGE};

use crate::advice::Advise;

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
