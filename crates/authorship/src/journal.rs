//! Each session's confirmed changes, a line for each call.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use interlinked_checkpoint::TreePath;
use interlinked_slate as slate;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::record::{Record, Shelf};
use crate::state::State;
use crate::undo::Error;

#[derive(Default, Serialize, Deserialize)]
pub struct Entry {
    pub session: String,
    pub subagent: Option<String>,
    /// When its changes were confirmed.
    #[serde(default)]
    pub at: Timestamp,
    pub changes: Vec<Change>,
    /// Folders that the call may have changed, and that were too large to note.
    pub skipped: Vec<TreePath>,
    /// Files that changed during a call whose end was never reported, and not as it said.
    pub unconfirmed: Vec<TreePath>,
    /// In the entry of a rewind of the session: the files that it changed, as they were before.
    pub rewound: Vec<(TreePath, State)>,
}

#[derive(Serialize, Deserialize)]
pub struct Change {
    pub name: TreePath,
    pub before: State,
    pub after: State,
    /// A file that vanished in the same call, and became this one.
    pub moved_from: Option<TreePath>,
    /// Whether the change was this call's alone.
    pub is_sure: bool,
}

impl Entry {
    /// A writer that was killed leaves the start of its entry before the next one. Its call is
    /// then still open, and gets another entry.
    fn parse(line: &[u8]) -> io::Result<Self> {
        const START: &[u8] = br#"{"session":"#;
        let start = memchr::memmem::rfind(line, START).unwrap_or(0);
        Ok(serde_json::from_slice(&line[start..])?)
    }
}

impl Record<'_> {
    /// Only under the lock.
    pub(crate) fn append(&self, entry: &Entry) -> io::Result<()> {
        let file = slate::open(&self.journal(&entry.session))?;
        let (end, mut line) = (file.metadata()?.len(), serde_json::to_vec(entry)?);
        line.push(b'\n');
        file.write_all_at(&line, end).inspect_err(|_| drop(file.set_len(end)))
    }

    /// Oldest first.
    pub(crate) fn entries(&self, session: &str) -> Result<Vec<Entry>, Error> {
        let path = self.journal(session);
        let read = || {
            let bytes = fs::read(&path)?;
            // What follows the last line end is a write that was cut off.
            let lines = bytes.split_inclusive(|&byte| byte == b'\n');
            lines.filter(|line| line.ends_with(b"\n")).map(Entry::parse).collect::<io::Result<_>>()
        };
        read().map_err(|cause| Error::Read { path: path.clone(), cause })
    }

    /// The files that a session is known to have made, changed or deleted, sorted.
    pub fn changed_by(&self, session: &str) -> Result<BTreeSet<TreePath>, Error> {
        let entries =
            if self.journal(session).exists() { self.entries(session)? } else { Vec::new() };
        Ok(entries.into_iter().flat_map(|entry| entry.changes).map(|change| change.name).collect())
    }

    /// The sessions that have changed something, sorted.
    pub(crate) fn sessions(&self) -> Vec<String> {
        let session = |journal: io::Result<fs::DirEntry>| {
            let mut lines = BufReader::new(File::open(journal.ok()?.path()).ok()?).split(b'\n');
            Entry::parse(&lines.next()?.ok()?).ok().map(|entry| entry.session)
        };
        let journals = fs::read_dir(self.shelf(Shelf::Journals)).into_iter().flatten();
        let mut sessions: Vec<_> = journals.filter_map(session).collect();
        sessions.sort();
        sessions
    }

    pub(crate) fn journal(&self, session: &str) -> PathBuf {
        self.slot(Shelf::Journals, &[session.as_bytes()])
    }
}
