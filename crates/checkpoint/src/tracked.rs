//! The tracked files that `git status` calls clean though their bytes may not be their blob's.
//!
//! Line-end conversion always changes a file's size, and a filter is named by an attribute, so
//! finding them reads no file. It still takes several times as long as `git status`, so the
//! answer for each index entry is remembered. This runs beside `git status`, and takes less time.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};

use interlinked_project::files;
use interlinked_project::git::{Index, IndexEntry};

use crate::filters::Filter;
use crate::git::{self, fields, text};
use crate::worktree::Worktree;
use crate::{Error, TreePath};

/// A cache: sorted fingerprints of index entries, whose lowest bit says whether it is converted.
const KNOWN: &str = "converted.v1";

#[derive(Default)]
pub struct Tracked {
    /// Converted, or marked assume-unchanged or skip-worktree.
    pub doubtful: Vec<TreePath>,
    pub submodules: Vec<TreePath>,
}

/// An index entry that we have not seen before.
struct Stranger {
    fingerprint: u64,
    path: TreePath,
    id: String,
    size: u32,
}

impl Tracked {
    pub fn read(worktree: &Worktree) -> Result<Self, Error> {
        let file = worktree.own_file(KNOWN);
        let known = files::read_optional(&file).ok().flatten().unwrap_or_default();
        let known = known.as_chunks().0;
        let is_sparse = worktree.repository.git_dir.join("info/sparse-checkout").exists();

        let (mut tracked, mut seen, mut strangers) = (Self::default(), Vec::new(), Vec::new());
        for_each_entry(worktree, |entry| {
            let path = || TreePath::from_git(&entry.path);
            if entry.mode == git::SUBMODULE {
                tracked.submodules.push(path());
            } else if entry.unwatched {
                // In a sparse checkout, a file that is not there has not been deleted.
                let is_there = || worktree.absolute(&path()).symlink_metadata().is_ok();
                if entry.mode != git::FOLDER && (!is_sparse || is_there()) {
                    tracked.doubtful.push(path());
                }
            } else if entry.mode != git::SYMLINK {
                let fingerprint = fingerprint(entry);
                match known.binary_search_by_key(&fingerprint, |k| u64::from_le_bytes(*k) & !1) {
                    Ok(at) => {
                        let answer = u64::from_le_bytes(known[at]);
                        tracked.doubtful.extend((answer & 1 == 1).then(path));
                        seen.push(answer);
                    }
                    Err(_) => strangers.push(Stranger::new(fingerprint, entry)),
                }
            }
        })?;

        if !strangers.is_empty() {
            for (stranger, is_converted) in strangers.iter().zip(converted(worktree, &strangers)?) {
                tracked.doubtful.extend(is_converted.then(|| stranger.path.clone()));
                seen.push(stranger.fingerprint | u64::from(is_converted));
            }
            seen.sort_unstable();
            let bytes: Vec<u8> = seen.into_iter().flat_map(u64::to_le_bytes).collect();
            let _ = files::write_private(&file, &bytes);
        }
        Ok(tracked)
    }
}

impl Stranger {
    fn new(fingerprint: u64, entry: &IndexEntry) -> Self {
        let id = entry.id.iter().fold(String::new(), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        });
        Self { fingerprint, path: TreePath::from_git(&entry.path), id, size: entry.size }
    }
}

/// The hasher may change between releases of Rust, which only makes every entry a stranger once.
fn fingerprint(entry: &IndexEntry) -> u64 {
    let mut hasher = DefaultHasher::new();
    (&entry.path, &entry.id, entry.size, entry.mtime).hash(&mut hasher);
    hasher.finish() & !1
}

fn converted(worktree: &Worktree, strangers: &[Stranger]) -> Result<Vec<bool>, Error> {
    let filters = worktree.filters(strangers.iter().map(|stranger| &*stranger.path), None)?;
    let ids: String = strangers.iter().flat_map(|stranger| [&stranger.id, "\n"]).collect();
    let command = worktree.git(["cat-file", "--buffer", "--batch-check=%(objectsize)"]);
    let sizes = text(&git::run(command, ids.as_bytes())?.stdout);
    let mut sizes = sizes.lines().map(|size| size.parse().ok().map(|size: u64| size as u32));
    let is_converted = |stranger: &Stranger| {
        let is_resized = sizes.next().flatten() != Some(stranger.size);
        filters.get(&stranger.path).map_or(is_resized, |filter| *filter == Filter::Lossy)
    };
    Ok(strangers.iter().map(is_converted).collect())
}

fn for_each_entry(worktree: &Worktree, mut visit: impl FnMut(&IndexEntry)) -> Result<(), Error> {
    if let Some(mut index) = Index::open(worktree.repository) {
        while let Some(entry) = index.next_entry().map_err(|_| Error::unexpected(b"bad index"))? {
            visit(entry);
        }
        return Ok(());
    }
    // Only git reads a split index, and it does not tell the sizes that it recorded.
    let output = git::run(worktree.git(["ls-files", "-z", "-v", "--stage"]), b"")?.stdout;
    for record in git::records(&output) {
        let [tag, mode, id, rest] = fields(record)?;
        let path = rest.get(2..).unwrap_or_default();
        let file = worktree.absolute(&TreePath::from_git(path)).symlink_metadata();
        let byte = |hex: &[u8]| u8::from_str_radix(&text(hex), 16).ok();
        visit(&IndexEntry {
            path: path.into(),
            mode: u32::from_str_radix(&text(mode), 8).map_err(|_| Error::unexpected(record))?,
            id: id.chunks(2).filter_map(byte).collect(),
            size: file.map_or(0, |file| file.len() as u32),
            mtime: (0, 0),
            unwatched: tag == b"S" || tag.iter().all(u8::is_ascii_lowercase),
        });
    }
    Ok(())
}
