//! Turns the work tree into git trees: HEAD's, overlaid with each file that may differ from it.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::{panic, thread};

use interlinked_secrets::disk::is_secret;
use jiff::{SignedDuration, Timestamp};

use crate::disk::{Disk, Found, Stamp};
use crate::git::Entry;
use crate::import::{Import, Trees};
use crate::memory::{Memory, Read};
use crate::status::Status;
use crate::tracked::Tracked;
use crate::worktree::Worktree;
use crate::{Error, Reason, TreePath};

/// The coarsest clock of a file system in use, FAT's.
const TICK: SignedDuration = SignedDuration::from_secs(2);

/// Which files to read. Making it is most of a checkpoint's cost, and needs no lock.
pub struct Survey {
    pub status: Status,
    /// Files and folders to capture whether or not git ignores them.
    pub whole: BTreeSet<TreePath>,
    tracked: Tracked,
}

/// How the work tree differs from HEAD's tree.
#[derive(Default)]
pub struct Overlay {
    pub files: BTreeMap<TreePath, Read>,
    pub skipped: BTreeMap<TreePath, Reason>,
    /// The size of the files that the latest checkpoint does not have.
    pub bytes: u64,
    removed: BTreeSet<TreePath>,
}

pub struct Capture {
    pub overlay: Overlay,
    /// The id of the tree of files.
    pub tree: String,
    /// The ids of the trees that hold the index and the sides of its conflicts.
    pub staged: Vec<Option<String>>,
}

impl Survey {
    pub fn of(worktree: &Worktree, whole: BTreeSet<TreePath>) -> Result<Self, Error> {
        let (status, tracked) = thread::scope(|scope| {
            let tracked = scope.spawn(|| Tracked::read(worktree));
            let status = Status::read(worktree, &whole);
            (status, tracked.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
        });
        Ok(Self { status: status?, tracked: tracked?, whole })
    }

    /// The objects exist once the [`Trees`] are finished.
    pub fn capture(
        &self,
        worktree: &Worktree,
        memory: &Memory,
        mut import: Import,
    ) -> Result<(Capture, Trees), Error> {
        let mut overlay = self.overlay(worktree, memory, &mut import)?;
        let head = self.status.head.as_deref().map(|head| import.tree_of(head));
        let head = head.transpose()?.flatten();
        let mut trees = import.into_trees()?;
        let empty = trees.root()?;

        // HEAD's version of a skipped file would pass for what was there.
        let unheld = overlay.skipped.iter().filter(|(_, why)| **why != Reason::NestedRepository);
        let removed = overlay.removed.iter().chain(unheld.map(|(path, _)| path));
        let files = overlay.files.iter().map(|(path, read)| (path, Some(&read.entry)));
        let edits = removed.map(|path| (path, None)).chain(files);
        let tree = trees.folder("files", head.as_deref(), edits)?.unwrap_or(empty);

        // Git already has a staged secret, but our ref would keep it after it is unstaged.
        let (index, unmerged) = (&self.status.staged, &self.status.unmerged);
        let added = index.iter().filter(|(_, entry)| entry.is_some()).map(|(path, _)| path);
        let secrets: BTreeSet<_> = added.filter(|p| is_secret(&worktree.absolute(p))).collect();
        overlay.skipped.extend(secrets.iter().map(|&path| (path.clone(), Reason::Secret)));
        let is_fit = |path: &TreePath| !secrets.contains(path) && !worktree.is_off_limits(path);
        let edits = index.iter().filter(|(path, _)| is_fit(path)).map(|(p, e)| (p, e.as_ref()));
        let mut staged = vec![trees.folder("index", head.as_deref(), edits)?];
        for side in (0..3).filter(|_| !unmerged.is_empty()) {
            let edits = unmerged.iter().map(|(path, sides)| (path, sides[side].as_ref()));
            staged.push(trees.folder(&format!("conflicts/{}", side + 1), None, edits)?);
        }
        Ok((Capture { overlay, tree, staged }, trees))
    }

    fn overlay(
        &self,
        worktree: &Worktree,
        memory: &Memory,
        import: &mut Import,
    ) -> Result<Overlay, Error> {
        let settled_before = (Timestamp::now() - TICK).as_second();
        let mut disk = Disk::new(worktree);
        let (mut overlay, files) = self.sort_out(worktree, &mut disk);
        let (mut sent, mut room) = (Vec::new(), worktree.limits.total_bytes);
        for (path, stamp) in files {
            let known = memory.recall(&path);
            if let Some(known) = known.filter(|known| known.is_settled && known.stamp == stamp) {
                overlay.files.insert(path, known.clone());
                continue;
            }
            let read =
                if stamp.size > room { Err(Reason::Oversized) } else { disk.read(&path, &stamp) };
            match read {
                Ok(bytes) => {
                    import.blob(&bytes)?;
                    room = room.saturating_sub(stamp.size);
                    sent.push((path, stamp, known));
                }
                Err(reason) => drop(overlay.skipped.insert(path, reason)),
            }
        }
        for ((path, stamp, known), id) in sent.into_iter().zip(import.take_ids()?) {
            if known.is_none_or(|known| known.entry.id != id) {
                overlay.bytes += stamp.size;
            }
            let entry = Entry { mode: stamp.git_mode(), id };
            let is_settled = stamp.changed.0 < settled_before;
            overlay.files.insert(path, Read { entry, stamp, is_settled });
        }
        Ok(overlay)
    }

    /// An overlay of all but the files, and the files that are left to read.
    fn sort_out(&self, worktree: &Worktree, disk: &mut Disk) -> (Overlay, Vec<(TreePath, Stamp)>) {
        let (mut overlay, mut files, mut seen) = (Overlay::default(), Vec::new(), HashSet::new());
        let submodules: BTreeSet<_> = self.tracked.submodules.iter().cloned().collect();
        for (path, found) in self.candidates(worktree, disk) {
            if worktree.is_off_limits(&path) || !seen.insert(path.clone()) {
                continue;
            }
            match found {
                Found::Unfit(reason) => drop(overlay.skipped.insert(path, reason)),
                Found::File(stamp) => files.push((path, stamp)),
                // That of a submodule which was never cloned.
                Found::Folder if submodules.contains(&path) => {}
                // A folder has replaced a tracked file, and status lists what is in it.
                Found::Folder | Found::Nothing => drop(overlay.removed.insert(path)),
            }
        }
        (overlay, files)
    }

    /// What is at risk comes first, in case the room runs out.
    fn candidates(&self, worktree: &Worktree, disk: &mut Disk) -> Vec<(TreePath, Found)> {
        let mut found: Vec<_> = self.whole.iter().flat_map(|path| disk.walk(path)).collect();
        let hidden = self.tracked.doubtful.iter().chain(&self.tracked.submodules);
        let hidden = hidden.filter(|path| path.starts_with(&worktree.root));
        let listed = self.status.changed.iter().chain(hidden);
        found.extend(listed.map(|path| (path.clone(), disk.look(path))));
        let unreadable = self.status.unreadable.iter().cloned();
        found.extend(unreadable.map(|folder| (folder, Found::Unfit(Reason::Unreadable))));
        found
    }
}
