//! Keeps the record small.

use std::cmp::Reverse;
use std::fs;
use std::time::{Duration, SystemTime};

use interlinked_slate as slate;

use crate::record::{Record, Shelf};

const HOUR: Duration = Duration::from_secs(60 * 60);
/// How long each shelf keeps a file after its last use.
const HOURS: [(Shelf, u32); 5] = [
    (Shelf::Claims, 14 * 24),
    (Shelf::Content, 14 * 24),
    (Shelf::Journals, 14 * 24),
    (Shelf::Reading, 12),
    (Shelf::Seen, 3 * 24),
];
/// Of each shelf, the newest files up to these limits stay.
const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 20_000;

impl Record<'_> {
    /// Removes what is too old or too much. It looks at most once an hour.
    pub fn expire(&self, now: SystemTime) {
        let age = |time| now.duration_since(time).unwrap_or_default();
        let stamp = self.dir.join("expired");
        let last = stamp.metadata().and_then(|stamp| stamp.modified());
        if !self.dir.exists() || last.is_ok_and(|last| last <= now && age(last) < HOUR) {
            return;
        }
        let _ = slate::open(&stamp).and_then(|stamp| stamp.set_modified(now));

        for (shelf, hours) in HOURS {
            let describe = |entry: fs::DirEntry| {
                let file = entry.metadata().ok()?;
                Some((Reverse(file.modified().ok()?), file.len(), entry.path()))
            };
            let entries = fs::read_dir(self.shelf(shelf)).into_iter().flatten().flatten();
            let mut files: Vec<_> = entries.filter_map(describe).collect();
            files.sort();
            let mut bytes = 0;
            for (count, (Reverse(used), size, path)) in files.into_iter().enumerate() {
                bytes += size;
                if age(used) > HOUR * hours || bytes > MAX_BYTES || count >= MAX_FILES {
                    let _ = fs::remove_file(path);
                }
            }
        }
    }
}
