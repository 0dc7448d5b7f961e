use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::sync::Once;

use interlinked_checkpoint::TreePath;
use interlinked_guard::{History, Judgement};
use interlinked_model::{Event, EventKind};

use crate::committed::Git;
use crate::note::Note;
use crate::record::Record;
use crate::state::{Version, look};

/// The record, as one event of one session sees it. A subagent is part of its parent's session.
pub struct Session<'a> {
    pub(crate) record: &'a Record<'a>,
    pub(crate) event: &'a Event,
    pub(crate) git: RefCell<Git<'a>>,
    settled: Once,
}

impl<'a> Session<'a> {
    /// `None` for an event that names no session, since all such would count as one.
    pub fn new(record: &'a Record, event: &'a Event) -> Option<Self> {
        let git = RefCell::new(Git::new(record.repository));
        (!event.session.is_empty()).then(|| Self { record, event, git, settled: Once::new() })
    }

    /// Notes how the call's files stand. `is_asked` says that it waits for a person's leave.
    pub fn begin(&self, judgement: &Judgement, is_asked: bool) -> io::Result<()> {
        if let Some(note) = Note::take(self.record, self.event, judgement) {
            self.record.locked(|calls| calls.begin(Note { is_asked, ..note }))?;
        }
        self.record.begin_reading(self.event, &judgement.reads)
    }

    /// Confirms what the call that has just ended changed and showed.
    pub fn end(&self) -> io::Result<()> {
        if self.record.has_begun() {
            self.record.locked(|calls| calls.end(self.event))?;
        }
        self.record.end_reading(self.event, self.event.kind == EventKind::ToolFailed);
        Ok(())
    }

    /// Closes the calls of an agent that has stopped, so that nothing later is put down to them.
    pub fn rest(&self) -> io::Result<()> {
        let Event { session, subagent, kind, .. } = self.event;
        let subagent = subagent.as_ref().map(|subagent| &subagent.id);
        // A subagent in the background outlives its parent's turn.
        let is_over = |note: &Note| {
            note.session == *session
                && (*kind == EventKind::SessionEnd || note.subagent.as_ref() == subagent)
        };
        if self.record.has_begun() {
            self.record.locked(|calls| calls.abandon(is_over))?;
        }
        Ok(())
    }

    /// The file's name, once all that can be confirmed of the session's open calls has been.
    pub(crate) fn name(&self, file: &Path) -> Option<TreePath> {
        self.settled.call_once(|| {
            if self.record.has_begun() {
                let is_ours = |note: &Note| note.session == self.event.session;
                let _ = self.record.locked(|calls| calls.settle(is_ours));
            }
        });
        self.record.name(file)
    }
}

impl History for Session<'_> {
    fn is_own(&self, file: &Path) -> bool {
        let (session, git) = (&self.event.session, &mut self.git.borrow_mut());
        self.name(file).is_some_and(|name| self.record.is_own(session, &name, git))
    }

    fn has_read(&self, file: &Path) -> bool {
        let seen = |(name, now): (TreePath, Version)| {
            self.record.has_seen(&self.event.session, &name, &now.digest)
        };
        self.name(file).zip(look(file).state).is_some_and(seen)
    }
}
