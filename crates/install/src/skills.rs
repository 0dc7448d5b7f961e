//! The pages that tell an agent how to read a refusal and use the commands.
//!
//! A copy ends with the hash of the text above it. That is how any release knows an unedited copy
//! from any other release, with no record kept elsewhere.

use std::collections::BTreeSet;
use std::path::PathBuf;

use interlinked_clients::{CLAUDE, Client};
use interlinked_model::text::sha256_hex;
use interlinked_project::{Project, files};

use crate::health::Check;

/// Claude Code reads only its own folder, and most other clients do not read that one.
const CLAUDE_FOLDER: &str = ".claude/skills";
const SHARED_FOLDER: &str = ".agents/skills";
pub(crate) const FOLDERS: [&str; 2] = [CLAUDE_FOLDER, SHARED_FOLDER];

/// The TypeScript tool's, each after `interlinked-`. None of ours may take such a name.
const OBSOLETE: &str =
    "coordination cowork harness observability quality-gates semantic-index setup verify";

const STAMP: &str = "\n<!-- Written by interlinked, which leaves an edited copy alone. ";

#[derive(Debug)]
pub struct Skill {
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! skills {
    ($($name:literal),*) => {
        [$(Skill { name: $name, text: include_str!(concat!("../skills/", $name, ".md")) }),*]
    };
}

pub static SKILLS: [Skill; 5] = skills![
    "interlinked-guard",
    "interlinked-undo",
    "interlinked-record",
    "interlinked-checks",
    "interlinked-team"
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Absent,
    Current,
    /// Another release's, and unedited.
    Outdated,
    /// Edited, committed, someone else's or unreadable. We never touch it.
    Theirs,
}

pub(crate) fn folder(client: &Client) -> &'static str {
    if *client == CLAUDE { CLAUDE_FOLDER } else { SHARED_FOLDER }
}

/// `text` as it is installed.
pub fn stamped(text: &str) -> String {
    format!("{text}{STAMP}{} -->\n", &sha256_hex(text.as_bytes())[..16])
}

/// The copies that are outdated or missing. Where there is none at all, they were not asked for.
pub fn stale(project: &Project, clients: impl Iterator<Item = &'static Client>) -> Vec<PathBuf> {
    let folders: BTreeSet<_> = clients.map(folder).collect();
    let of_folder = |folder| {
        SKILLS.iter().map(move |skill| (skill.path(project, folder), skill.state(project, folder)))
    };
    let mut copies: Vec<_> = folders.into_iter().flat_map(of_folder).collect();
    let is_wanted =
        copies.iter().any(|(_, state)| matches!(state, State::Current | State::Outdated));
    copies.retain(|(_, state)| is_wanted && matches!(state, State::Absent | State::Outdated));
    copies.into_iter().map(|(path, _)| path).collect()
}

/// Nothing shows whether someone has edited these, so deleting them is left to the person.
pub fn obsolete(project: &Project) -> Option<Check> {
    let of_folder =
        |folder| OBSOLETE.split(' ').map(move |it| format!("{folder}/interlinked-{it}"));
    let mut found: Vec<_> = FOLDERS.into_iter().flat_map(of_folder).collect();
    found.retain(|skill| project.root.join(skill).join("SKILL.md").exists());
    let message = "the TypeScript tool's skills tell agents of commands that are gone";
    let fix = format!("delete {}", found.join(", "));
    (!found.is_empty()).then(|| Check::warn("old-skills", message, fix))
}

impl Skill {
    pub(crate) fn path(&self, project: &Project, folder: &str) -> PathBuf {
        project.root.join(folder).join(self.name).join("SKILL.md")
    }

    pub(crate) fn state(&self, project: &Project, folder: &str) -> State {
        let path = self.path(project, folder);
        if project.is_tracked(&files::resolve(&path)) || project.is_led_outside(&path) {
            return State::Theirs;
        }
        let copy = match files::read_optional(&path) {
            Ok(None) => return State::Absent,
            Ok(Some(bytes)) => String::from_utf8(bytes).unwrap_or_default(),
            Err(_) => return State::Theirs,
        };
        match copy.rsplit_once(STAMP).map(|(text, _)| text).filter(|text| stamped(text) == copy) {
            Some(text) if text == self.text => State::Current,
            Some(_) => State::Outdated,
            None => State::Theirs,
        }
    }
}
