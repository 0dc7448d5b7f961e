//! What the record can tell others: what has just changed, and how each file came to be.

use std::collections::BTreeMap;
use std::path::PathBuf;

use interlinked_model::Changed;
use jiff::Timestamp;

use crate::journal::Change;
use crate::note::Note;
use crate::record::Record;
use crate::state::State;

/// One session's change to one file.
pub struct Revision {
    pub session: String,
    pub at: Timestamp,
    /// Whether the change was the session's alone.
    pub is_sure: bool,
    /// Where the file was before, if it was moved.
    pub moved_from: Option<PathBuf>,
    before: State,
    after: State,
}

/// What one call changed, as this process has just confirmed.
pub struct Confirmed {
    pub client: String,
    pub session: String,
    pub subagent: Option<String>,
    pub tool: String,
    pub call_id: Option<String>,
    /// Each file, and unless it is new, the digest of what it held, for [`Record::content`].
    pub files: Vec<(PathBuf, Option<String>)>,
}

impl Record<'_> {
    /// Sets `changes` aside for [`Record::take_confirmed`].
    pub(crate) fn list_confirmed(&self, note: &Note, changes: &[Change]) {
        let file = |change: &Change| {
            (self.path(&change.name), change.before.as_ref().map(|it| it.digest.as_str().into()))
        };
        self.confirmed.borrow_mut().push(Confirmed {
            client: note.client.clone(),
            session: note.session.clone(),
            subagent: note.subagent.clone(),
            tool: note.tool.clone(),
            call_id: note.call_id.clone(),
            files: changes.iter().map(file).collect(),
        });
    }

    /// Of any session, whatever the tool.
    pub fn take_confirmed(&self) -> Vec<Confirmed> {
        self.confirmed.take()
    }

    /// Sets `changes` aside for [`Record::take_changed`].
    pub(crate) fn announce(&self, note: &Note, changes: &[Change]) {
        for is_sure in [true, false] {
            let chosen = changes.iter().filter(|change| change.is_sure == is_sure);
            let files: Vec<_> = chosen.map(|change| self.path(&change.name)).collect();
            self.changed.borrow_mut().extend((!files.is_empty()).then(|| Changed {
                client: note.client.clone(),
                session: note.session.clone(),
                subagent: note.subagent.clone(),
                tool: note.tool.clone(),
                call_id: note.call_id.clone(),
                files,
                is_sure,
            }));
        }
    }

    /// What this process has confirmed, of any session, that no event names: the work of shell
    /// commands, and of calls that reported no end. The record expires, so the log should know.
    pub fn take_changed(&self) -> Vec<Changed> {
        self.changed.take()
    }

    /// The changes to each file that have not expired, oldest first.
    pub fn revisions(&self) -> BTreeMap<PathBuf, Vec<Revision>> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        let sessions = self.sessions();
        for entry in sessions.iter().flat_map(|session| self.entries(session).unwrap_or_default()) {
            for Change { name, before, after, moved_from, is_sure } in entry.changes {
                files.entry(self.path(&name)).or_default().push(Revision {
                    session: entry.session.clone(),
                    at: entry.at,
                    is_sure,
                    moved_from: moved_from.map(|name| self.path(&name)),
                    before,
                    after,
                });
            }
        }
        files.values_mut().for_each(|revisions| revisions.sort_by_key(|revision| revision.at));
        files
    }

    /// The file before and after, where an absent one is empty. `None` if either was not kept.
    pub fn contents(&self, revision: &Revision) -> Option<[Vec<u8>; 2]> {
        let content = |state: &State| match state {
            Some(version) => self.kept(&version.digest),
            None => Some(Vec::new()),
        };
        Some([content(&revision.before)?, content(&revision.after)?])
    }
}
