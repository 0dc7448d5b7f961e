//! Placeholders for text that only the running shell knows.
//!
//! A hole is one character from Unicode's last private-use plane, which indexes a table of where
//! the text came from. So arguments, variables and piped output are all plain strings, and a hole
//! keeps its meaning through concatenation, option parsing, pipes and a second `sh -c`. Wildcards
//! that the shell would expand have characters of their own in the same plane.

use std::borrow::Cow;
use std::path::PathBuf;

use interlinked_model::{Target, glob};

const PLANE: u32 = 0x10_0000;
pub const STAR: char = '\u{10_0000}';
const QUESTION: char = '\u{10_0001}';
const BRACKET: char = '\u{10_0002}';
/// A hole of which nothing is known.
pub const UNKNOWN: char = '\u{10_0003}';
const FIRST: u32 = UNKNOWN as u32 + 1;

#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    Unknown,
    /// Digits or the like: never empty, and never a path of its own.
    Number,
    /// `$TMPDIR`, which the agent's shell may have though we did not inherit it.
    TempDir,
    /// One of these texts, by which branch ran.
    OneOf(Vec<String>),
    /// The names of these files.
    Names(Target),
    /// What these files hold.
    Contents(Target),
    /// What a program that we do not follow prints, given these paths.
    Processed(Vec<String>),
    /// The value of a variable that is named like a secret.
    Secret,
    /// The environment's variables with one of `matching` in their names, after `sourced` were read.
    Environment {
        matching: Vec<String>,
        sourced: Vec<PathBuf>,
    },
    Download,
    /// The uncommitted changes, as `git diff` prints them.
    Patch,
    /// The ids of all processes, or of all that have one of these bare program names.
    Processes(Vec<String>),
    /// Every container, pod, branch or key that a listing gives.
    Listing,
    /// The branches whose commits another one has.
    Merged,
    /// The files of a commit, as `git archive` packs them.
    Committed,
}

#[derive(Debug)]
pub struct Hole {
    /// How to name it to a person, such as `$DIR`.
    pub shown: String,
    pub origin: Origin,
}

#[derive(Debug, Default)]
pub struct Holes(Vec<Hole>);

impl Holes {
    /// `None` when the plane is full.
    pub fn add(&mut self, hole: Hole) -> Option<char> {
        let c = char::from_u32(FIRST + u32::try_from(self.0.len()).ok()?)?;
        self.0.push(hole);
        Some(c)
    }

    pub fn get(&self, c: char) -> Option<&Hole> {
        self.0.get(u32::from(c).checked_sub(FIRST)? as usize)
    }

    pub fn within<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a Hole> {
        text.chars().filter_map(|c| self.get(c))
    }

    /// The hole that is all of `text`, white space aside.
    pub fn only(&self, text: &str) -> Option<&Hole> {
        self.get(text.trim().parse().ok()?)
    }

    /// `text` for a person to read.
    pub fn show(&self, text: &str) -> String {
        let mut shown = String::with_capacity(text.len());
        for c in text.chars().map(plain_char) {
            match self.get(c) {
                Some(hole) => shown += &hole.shown,
                None => shown.push(if c == UNKNOWN { '…' } else { c }),
            }
        }
        shown
    }
}

pub fn is_hole(c: char) -> bool {
    c >= UNKNOWN
}

pub fn is_known(text: &str) -> bool {
    !text.contains(is_hole)
}

pub fn has_wildcard(text: &str) -> bool {
    text.contains([STAR, QUESTION, BRACKET])
}

/// A command's own characters from our plane become unknown text, so that they forge nothing.
/// Bash drops NULs.
pub fn sanitize(text: &str) -> Cow<'_, str> {
    if !text.contains(|c| c == '\0' || u32::from(c) >= PLANE) {
        return text.into();
    }
    let safe = |c: char| if u32::from(c) >= PLANE { UNKNOWN } else { c };
    text.chars().filter(|c| *c != '\0').map(safe).collect()
}

/// Marks `c` as a wildcard that the shell expands, if it is one.
pub fn activate(c: char) -> char {
    match c {
        '*' => STAR,
        '?' => QUESTION,
        '[' => BRACKET,
        _ => c,
    }
}

/// `text` with all its wildcards marked, for a program that expands them itself.
pub fn live(text: &str) -> String {
    text.chars().map(activate).collect()
}

fn plain_char(c: char) -> char {
    match c {
        STAR => '*',
        QUESTION => '?',
        BRACKET => '[',
        _ => c,
    }
}

/// `text` with its wildcards as they were typed, which is what a program gets when none match.
pub fn plain(text: &str) -> String {
    text.chars().map(plain_char).collect()
}

/// `text` as a [`glob`] pattern, in which a hole matches anything.
pub fn pattern(text: &str) -> String {
    let mut pattern = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '*' | '?' | '[' | '\\' => pattern += &glob::escape(c.encode_utf8(&mut [0; 4])),
            _ if !is_hole(c) => pattern.push(plain_char(c)),
            _ if pattern.ends_with('*') => {}
            _ => pattern.push('*'),
        }
    }
    pattern
}

/// `text` as a pattern for a program that expands wildcards itself, quoted or not.
pub fn loose_pattern(text: &str) -> String {
    plain(text).replace(is_hole, "*")
}
