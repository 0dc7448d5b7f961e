//! The calls that have begun and not ended, of all sessions. Their file is also the record's lock.
//!
//! A note that is still here proves little: Codex reports no end for a failed patch or for
//! `apply_patch` through the shell, and no client does for a call that was refused. So without an
//! end, a file counts as changed by the call only if it holds what the call said that it would.

use std::io;

use interlinked_model::{Event, EventKind};
use interlinked_slate::Slate;
use jiff::SignedDuration;

use crate::confirm::{Ending, confirm, give_up};
use crate::note::Note;
use crate::record::Record;

const MAX_OPEN: usize = 16;
/// How long the notes of a session that crashed cast doubt on other sessions' changes.
const LIFETIME: SignedDuration = SignedDuration::from_hours(12);
const FILE: &str = "open.json";

pub struct OpenCalls<'a> {
    record: &'a Record<'a>,
    notes: Vec<Note>,
    is_changed: bool,
    /// Why a journal did not take an entry.
    failure: Option<io::Error>,
}

impl Record<'_> {
    /// Runs `work` under the lock, and saves what it did to the notes. If a journal took no entry
    /// they stay as they were, so that the change is confirmed later.
    pub(crate) fn locked<T>(&self, work: impl FnOnce(&mut OpenCalls) -> T) -> io::Result<T> {
        let slate = Slate::lock(&self.dir.join(FILE))?;
        let notes = slate.value().unwrap_or_default();
        let mut calls = OpenCalls { record: self, notes, is_changed: false, failure: None };
        let result = work(&mut calls);
        match calls.failure {
            Some(error) => Err(error),
            None if calls.is_changed => slate.save(&calls.notes).map(|()| result),
            None => Ok(result),
        }
    }

    /// Whether any call has been noted. Until then there is nothing to lock or look up.
    pub(crate) fn has_begun(&self) -> bool {
        self.dir.join(FILE).exists()
    }
}

impl OpenCalls<'_> {
    pub fn begin(&mut self, note: Note) {
        let is_stale = |open: &Note| note.at.duration_since(open.at) > LIFETIME;
        self.abandon(|open| {
            is_stale(open) || open.session == note.session && open.call == note.call
        });
        self.settle(|open| note.roots.iter().any(|root| open.overlaps(root)));
        if self.notes.len() >= MAX_OPEN {
            // The session with the most notes is the one whose calls do not end.
            let count = |of: &&Note| self.notes.iter().filter(|n| n.session == of.session).count();
            let oldest = self.notes.iter().rev().max_by_key(count);
            let key = oldest.map(|note| (note.session.clone(), note.call.clone()));
            let (session, call) = key.unwrap_or_default();
            self.abandon(|open| open.session == session && open.call == call);
        }
        self.notes.push(note);
        self.is_changed = true;
    }

    pub fn end(&mut self, event: &Event) {
        let ending = if event.kind == EventKind::ToolFailed { Ending::Failed } else { Ending::Ran };
        if let Some(mut note) = self.remove(|note| note.is_of(event)) {
            let confirmed = confirm(self.record, &mut note, ending, &mut self.notes);
            self.heed(confirmed);
        }
    }

    /// Closes the calls whose end will never be reported.
    pub fn abandon(&mut self, is_over: impl Fn(&Note) -> bool) {
        while let Some(note) = self.remove(&is_over) {
            let closed = give_up(self.record, note, &mut self.notes);
            self.heed(closed);
        }
    }

    /// Confirms what has visibly happened so far in the chosen calls, and leaves them open.
    pub fn settle(&mut self, is_chosen: impl Fn(&Note) -> bool) {
        for at in 0..self.notes.len() {
            if is_chosen(&self.notes[at]) {
                let mut note = self.notes.remove(at);
                let confirmed =
                    confirm(self.record, &mut note, Ending::Unreported, &mut self.notes);
                self.is_changed |= self.heed(confirmed) == Some(true);
                self.notes.insert(at, note);
            }
        }
    }

    fn heed<T>(&mut self, result: io::Result<T>) -> Option<T> {
        result.map_err(|error| self.failure = Some(error)).ok()
    }

    fn remove(&mut self, is_chosen: impl Fn(&Note) -> bool) -> Option<Note> {
        let at = self.notes.iter().position(is_chosen)?;
        self.is_changed = true;
        Some(self.notes.remove(at))
    }
}
