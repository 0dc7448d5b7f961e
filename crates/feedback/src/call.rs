//! What a finished call may have changed.

use std::collections::BTreeMap;

use interlinked_model::text::is_listed;
use interlinked_model::{Audience, Effect};
use serde::{Deserialize, Serialize};

/// Programs that change no file unless their effects say so.
const ONLY_READ: &str = ": [ [[ basename cat cd cmp cut date df diff dirname du echo env false fd \
    file find grep head jq less ls nl printf ps pwd readlink realpath rg sed sleep sort stat tail \
    test tr tree true type uniq wc which";
const GIT_ONLY_READS: &str =
    "add blame branch diff fetch grep log ls-files push remote rev-parse show status tag";
/// What these put into files, someone wrote earlier, so it is no edit of the agent's.
const GIT_RESTORES: &str =
    "checkout cherry-pick merge pull rebase reset restore revert stash submodule switch";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    pub id: Option<String>,
    /// Those that it is known to have changed, from the project's root.
    pub files: BTreeMap<String, Before>,
    /// Whether whatever else changed while it ran counts as its work.
    pub is_open_ended: bool,
}

/// What a file held before a call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Before {
    Unknown,
    Absent,
    /// The digest under which authorship keeps it.
    Kept(String),
}

/// Whether a shell line with these effects, which ran these programs, may have edited files that
/// the guard could not name.
pub fn is_open_ended(effects: &[Effect], commands: &[Vec<String>]) -> bool {
    let is_git = |argv: &[String], list| git_command(argv).is_some_and(|it| is_listed(list, it));
    let only_reads = |argv: &Vec<String>| {
        is_git(argv, GIT_ONLY_READS) || argv.first().is_some_and(|it| is_listed(ONLY_READ, it))
    };
    let only_shows = |effect: &Effect| match effect {
        Effect::Expose { to, .. } => *to == Audience::Agent,
        _ => matches!(effect, Effect::Doubt | Effect::Git { .. }),
    };
    let is_harmless = commands.iter().all(only_reads) && effects.iter().all(only_shows);
    !is_harmless && !commands.iter().any(|argv| is_git(argv, GIT_RESTORES))
}

fn git_command(argv: &[String]) -> Option<&str> {
    let mut words = argv.iter().map(String::as_str);
    words.next().filter(|program| *program == "git")?;
    loop {
        match words.next()? {
            "-C" | "-c" => words.next()?,
            option if option.starts_with('-') => option,
            command => return Some(command),
        };
    }
}
