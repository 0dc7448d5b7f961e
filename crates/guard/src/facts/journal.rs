//! Where the command has so far moved, copied and destroyed files.

use std::path::{Path, PathBuf};

/// Each destruction is checked against all entries, so their number is bounded.
const MAX_ENTRIES: usize = 256;

#[derive(Debug, Default)]
pub struct Journal(Vec<Entry>);

#[derive(Debug)]
enum Entry {
    Transfer { from: PathBuf, to: PathBuf, keeps_source: bool },
    Destroy(PathBuf),
}

impl Journal {
    /// Returns false when it is full.
    pub fn transfer(&mut self, from: PathBuf, to: PathBuf, keeps_source: bool) -> bool {
        let has_room = self.0.len() < MAX_ENTRIES;
        self.0.extend(has_room.then_some(Entry::Transfer { from, to, keeps_source }));
        has_room
    }

    /// A destruction matters later only if it takes one of several copies.
    pub fn destroy(&mut self, path: &Path) {
        let overlaps = |other: &Path| other.starts_with(path) || path.starts_with(other);
        if self.transfers().any(|(from, to)| overlaps(from) || overlaps(to)) {
            self.0.push(Entry::Destroy(path.into()));
        }
        if self.0.len() > 2 * MAX_ENTRIES {
            self.forget_copies();
            self.0.retain(|entry| matches!(entry, Entry::Transfer { .. }));
        }
    }

    pub fn forget_copies(&mut self) {
        self.0.retain(|entry| !matches!(entry, Entry::Transfer { keeps_source: true, .. }));
    }

    pub fn transfers(&self) -> impl DoubleEndedIterator<Item = (&Path, &Path)> {
        self.0.iter().filter_map(|entry| match entry {
            Entry::Transfer { from, to, .. } => Some((from.as_path(), to.as_path())),
            Entry::Destroy(_) => None,
        })
    }

    /// The paths on today's disk whose content may by now be at or below `path`.
    pub fn sources(&self, path: &Path) -> Vec<PathBuf> {
        let mut sources = vec![path.to_owned()];
        for (from, to) in self.transfers().rev() {
            let origin = |later: &PathBuf| {
                rebase(later, to, from).or_else(|| to.starts_with(later).then(|| from.into()))
            };
            let earlier: Vec<PathBuf> = sources.iter().filter_map(origin).collect();
            sources.extend(earlier);
            sources.sort();
            sources.dedup();
            sources.truncate(MAX_ENTRIES);
        }
        sources
    }

    /// Whether destroying `path` takes the last copy of what is in `file` today.
    pub fn takes_last_copy(&self, path: &Path, file: &Path) -> bool {
        let mut copies = vec![file.to_owned()];
        for entry in &self.0 {
            let (gone, made) = match entry {
                Entry::Destroy(gone) => (Some(gone), Vec::new()),
                Entry::Transfer { from, to, keeps_source } => {
                    let made =
                        copies.iter().filter_map(|copy| rebase(copy, from, to)).take(8).collect();
                    ((!keeps_source).then_some(from), made)
                }
            };
            copies.retain(|copy| gone.is_none_or(|gone| !copy.starts_with(gone)));
            copies.extend(made);
        }
        !copies.is_empty() && copies.iter().all(|copy| copy.starts_with(path))
    }
}

/// Where `path` would be if `from` were `to`.
pub fn rebase(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    Some(to.iter().chain(path.strip_prefix(from).ok()?).collect())
}
