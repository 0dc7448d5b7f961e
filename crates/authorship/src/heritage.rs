//! Where the content of a call's changes came from.

use interlinked_checkpoint::TreePath;

use crate::journal::Change;
use crate::lineage::Lineage;
use crate::note::Note;
use crate::record::Record;
use crate::state::Version;

pub struct Heritage<'a> {
    record: &'a Record<'a>,
    note: &'a Note,
    sources: Vec<(&'a TreePath, &'a Version)>,
}

impl<'a> Heritage<'a> {
    pub fn new(record: &'a Record, note: &'a Note, changes: &'a [Change]) -> Self {
        let moved = changes.iter().filter(|change| note.sources.has_move && change.after.is_none());
        let moved = moved.filter_map(|change| Some((&change.name, change.before.as_ref()?)));
        let named = note.sources.files.iter().map(|(name, version)| (name, version));
        let mut sources: Vec<_> = moved.chain(named).collect();
        sources.sort_by_key(|(name, _)| *name);
        sources.dedup();
        Self { record, note, sources }
    }

    /// `None` when the file is gone, or nobody's for sure.
    pub fn lineage(&self, change: &Change) -> Option<Lineage> {
        let (name, after) =
            (&change.name, &change.after.as_ref().filter(|_| change.is_sure)?.digest);
        let of = |(name, version)| self.record.lineage(&self.note.session, name, version);
        if let Some(original) = self.original(change) {
            return Some(Lineage::new(name, after, Some(vec![of(original)])));
        }
        if self.note.sources.has_unknown {
            return Some(Lineage::new(name, after, None));
        }
        let earlier = change.before.as_ref().map(|before| of((name, before)));
        Some(match (earlier, self.mixed_in(change).next()) {
            (Some(earlier), None) => earlier.followed_by(after),
            (earlier, _) => {
                let mixed_in = self.mixed_in(change).take(Lineage::MAX_SIZE).map(of);
                Lineage::new(name, after, Some(earlier.into_iter().chain(mixed_in).collect()))
            }
        })
    }

    /// Whether the session knows all that the file now holds.
    pub fn is_seen(&self, change: &Change, is_spelled_out: bool) -> bool {
        let has_seen = |(name, version): (&TreePath, &Version)| {
            self.record.has_seen(&self.note.session, name, &version.digest)
        };
        if let Some(original) = self.original(change) {
            return has_seen(original);
        }
        let earlier = change.before.as_ref().filter(|_| !is_spelled_out);
        !self.note.sources.has_unknown
            && self.mixed_in(change).all(has_seen)
            && earlier.is_none_or(|earlier| has_seen((&change.name, earlier)))
    }

    /// The source of which the file is now a plain copy.
    fn original(&self, change: &Change) -> Option<(&'a TreePath, &'a Version)> {
        let after = &change.after.as_ref()?.digest;
        let copies = self.mixed_in(change).filter(|(_, version)| version.digest == *after);
        copies.max_by_key(|(name, _)| Some(*name) == change.moved_from.as_ref())
    }

    /// The sources that may have gone into the file.
    fn mixed_in(&self, change: &Change) -> impl Iterator<Item = (&'a TreePath, &'a Version)> {
        self.sources.iter().copied().filter(|(name, _)| **name != change.name)
    }
}
