//! Works out the files as they would be without one session, by playing its journal backwards.

mod merge;
mod steps;
mod tree;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::{fmt, io};

use interlinked_checkpoint::TreePath;
use serde::Serialize;

use self::steps::steps;
use self::tree::Tree;
use crate::journal::Entry;
use crate::record::Record;
use crate::state::{Kind, State, look};

#[derive(Debug, Default)]
pub struct Undo {
    /// The session's whole id.
    pub session: String,
    /// What each file is to become. `None` deletes it.
    pub writes: BTreeMap<TreePath, Option<Content>>,
    /// Files in which the session's changes cannot be parted from later ones. While there are any,
    /// `writes` is empty.
    pub conflicts: Vec<TreePath>,
    /// Files and folders in which some of the session's changes stay.
    pub left: BTreeMap<TreePath, Reason>,
    /// How the files in `writes` were found.
    found: Vec<(TreePath, State)>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Content {
    pub kind: Kind,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    NotKept,
    Overlap,
    Unconfirmed,
    TooLarge,
    Gone,
    Rebuilt,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotKept => "no copy of it is kept: it is secret or large, or the copy expired",
            Self::Overlap => "someone else changed it during the same call",
            Self::Unconfirmed => "it changed during a call that never reported its end",
            Self::TooLarge => "too many files to follow",
            Self::Rebuilt => "it is build output that has been made again since",
            Self::Gone => "it has been moved or deleted since",
        })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("no changes are recorded for a session {0}")]
    Unknown(String),
    #[error("several sessions start with {prefix}: {}", sessions.join(", "))]
    Ambiguous { prefix: String, sessions: Vec<String> },
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot merge {}: {cause}", path.display())]
    Merge { path: TreePath, cause: io::Error },
}

impl Record<'_> {
    /// How to take back the session whose id is, or alone starts with, `prefix`.
    pub fn undo(&self, prefix: &str) -> Result<Undo, Error> {
        if !self.has_begun() || prefix.is_empty() {
            return Err(Error::Unknown(prefix.into()));
        }
        let read = self.locked(|calls| {
            calls.settle(|note| note.session.starts_with(prefix));
            let session = self.session_named(prefix)?;
            Ok((self.entries(&session)?, session))
        });
        let (entries, session) =
            read.map_err(|cause| Error::Read { path: self.dir.clone(), cause })??;

        let mut undo = Undo { session, ..Undo::default() };
        let steps = steps(self.outstanding(entries), &mut undo.left);
        let mut tree = Tree::new(self, undo);
        steps.iter().rev().try_for_each(|step| tree.take_back(step))?;
        Ok(tree.finish())
    }

    /// Records that `undo` was carried out, if it was, so that the next one starts from here.
    pub fn conclude(&self, undo: Undo) -> io::Result<()> {
        let is_changed = |(name, found): &(TreePath, State)| look(&self.path(name)).state != *found;
        if undo.found.is_empty() || !undo.found.iter().all(is_changed) {
            return Ok(());
        }
        let entry = Entry { session: undo.session, rewound: undo.found, ..Entry::default() };
        self.locked(|_| self.append(&entry))?
    }

    /// The entries since the last rewind that has not itself been rewound.
    fn outstanding(&self, mut entries: Vec<Entry>) -> Vec<Entry> {
        let stands = |&at: &usize| {
            let is_back = |(name, found): &(TreePath, State)| {
                let mut later = entries[at..].iter().flat_map(|entry| &entry.changes);
                match later.find(|change| change.name == *name) {
                    Some(next) => next.before == *found,
                    None => look(&self.path(name)).state == *found,
                }
            };
            !entries[at].rewound.is_empty() && !entries[at].rewound.iter().any(is_back)
        };
        let start = (0..entries.len()).rfind(stands).unwrap_or(0);
        entries.split_off(start)
    }

    fn session_named(&self, prefix: &str) -> Result<String, Error> {
        if self.journal(prefix).exists() {
            return Ok(prefix.into());
        }
        let mut sessions = self.sessions();
        sessions.retain(|session| session.starts_with(prefix));
        match sessions.len() {
            0 | 1 => sessions.pop().ok_or_else(|| Error::Unknown(prefix.into())),
            _ => Err(Error::Ambiguous { prefix: prefix.into(), sessions }),
        }
    }
}
