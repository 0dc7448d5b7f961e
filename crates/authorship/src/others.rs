//! What a session should know of the other sessions' changes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use interlinked_checkpoint::TreePath;

use crate::note::Note;
use crate::record::{self, Record, Shelf};
use crate::session::Session;
use crate::state::{Digest, State, look};

/// How one session left each file that it changed.
pub struct Footprint(BTreeMap<TreePath, State>);

impl Session<'_> {
    pub fn footprint(&self, session: &str) -> Footprint {
        self.settle_others(|_| true);
        let changes = self.record.entries(session).into_iter().flatten().flat_map(|it| it.changes);
        Footprint(changes.map(|change| (change.name, change.after)).collect())
    }

    /// Whether that session's last change to the file is neither committed nor left behind by a
    /// fresh start. Someone else may have changed the file since.
    pub fn is_unsaved(&self, footprint: &Footprint, file: &Path) -> bool {
        let Some(name) = self.name(file) else { return false };
        let Some(Some(left)) = footprint.0.get(&name) else { return false };
        let git = &mut self.git.borrow_mut();
        !git.committed(&name).flatten().is_some_and(|blob| blob.is(&left.digest))
            && !self.record.is_own(&self.event.session, &name, git)
    }

    /// The session that made the file what it is, if this one last saw it otherwise.
    pub fn changed_by(&self, file: &Path) -> Option<String> {
        let (record, session) = (self.record, &self.event.session);
        let name = record.name(file)?;
        let last_seen: Digest = record::load(&record.glimpse(session, &name))?;
        let now = look(file).state.filter(|now| now.digest != last_seen)?;
        self.settle_others(|note| note.overlaps(&name));
        record.last_author(&name, &now).filter(|author| author != session)
    }

    /// Notes that the session has been told what [`Self::changed_by`] found.
    pub fn catch_up(&self, file: &Path) {
        if let Some((name, now)) = self.record.name(file).zip(look(file).state) {
            self.record.mark_glimpsed(&self.event.session, &name, &now.digest);
        }
    }

    /// A client may report the end of a call late, or never.
    fn settle_others(&self, is_chosen: impl Fn(&Note) -> bool) {
        if self.record.has_begun() {
            let session = &self.event.session;
            let _ =
                self.record.locked(|it| it.settle(|it| it.session != *session && is_chosen(it)));
        }
    }
}

impl Record<'_> {
    /// Notes the content that the session last read any of, or changed.
    pub(crate) fn mark_glimpsed(&self, session: &str, name: &TreePath, content: &Digest) {
        let slot = self.glimpse(session, name);
        let _ = record::open(&slot).and_then(|file| record::save(&file, content));
    }

    fn glimpse(&self, session: &str, name: &TreePath) -> PathBuf {
        self.slot(Shelf::Seen, &[session.as_bytes(), name.as_os_str().as_encoded_bytes()])
    }
}
