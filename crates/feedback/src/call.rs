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
    pub extent: Extent,
}

/// Which other changes, of those made while a call ran, count as its work.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    #[default]
    Named,
    Any,
    /// All but what git brought, which git's index holds too.
    BesideGit,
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

/// What a program does to the files, as far as its arguments show.
#[derive(PartialEq, Eq)]
enum Part {
    Reads,
    Writes,
    Restores,
    /// It brings back what the index does not get, so nothing tells that from an edit.
    RestoresUnstaged,
}

impl Call {
    pub fn is_open_ended(&self) -> bool {
        self.extent != Extent::Named
    }
}

impl Extent {
    /// That of a shell line which has these effects and runs these programs.
    pub fn of(effects: &[Effect], commands: &[Vec<String>]) -> Self {
        let parts: Vec<_> = commands.iter().map(|argv| part(argv)).collect();
        let only_shows = |effect: &Effect| match effect {
            Effect::Expose { to, .. } => *to == Audience::Agent,
            _ => matches!(effect, Effect::Doubt | Effect::Git { .. }),
        };
        let is_harmless = !parts.contains(&Part::Writes) && effects.iter().all(only_shows);
        if is_harmless || parts.contains(&Part::RestoresUnstaged) {
            Self::Named
        } else if parts.contains(&Part::Restores) {
            Self::BesideGit
        } else {
            Self::Any
        }
    }
}

fn part(argv: &[String]) -> Part {
    let words: Vec<_> = argv.iter().map(String::as_str).collect();
    let mut rest = match &words[..] {
        ["git", rest @ ..] => rest,
        [program, ..] if is_listed(ONLY_READ, program) => return Part::Reads,
        _ => return Part::Writes,
    };
    while let [option, after @ ..] = rest
        && option.starts_with('-')
    {
        rest = after.get(usize::from(matches!(*option, "-C" | "-c"))..).unwrap_or_default();
    }
    let has = |options: &str| {
        options.split(' ').any(|option| rest.iter().any(|word| gives(word, option)))
    };
    let operands = rest.iter().copied().filter(|word| !word.starts_with('-'));
    match operands.collect::<Vec<_>>()[..] {
        ["checkout" | "switch", _] if has("-b -B -c -C --create") => Part::Reads,
        ["reset", ..] if !has("--hard --keep --merge") => Part::Reads,
        ["restore", ..] if has("-S --staged") && !has("-W --worktree") => Part::Reads,
        ["stash", "list" | "show" | "drop" | "clear", ..] | ["submodule", "status", ..] => {
            Part::Reads
        }
        ["stash", "pop" | "apply" | "branch", ..] => Part::RestoresUnstaged,
        _ if has("--autostash") => Part::RestoresUnstaged,
        ["restore", ..] if has("-s --source") => Part::RestoresUnstaged,
        [command, ..] if is_listed(GIT_RESTORES, command) => Part::Restores,
        [command, ..] if is_listed(GIT_ONLY_READS, command) => Part::Reads,
        _ => Part::Writes,
    }
}

fn gives(word: &str, option: &str) -> bool {
    match word.as_bytes() {
        [b'-', b'-', ..] => word.split('=').next() == Some(option),
        [b'-', letters @ ..] => matches!(option.as_bytes(), [_, one] if letters.contains(one)),
        _ => false,
    }
}
