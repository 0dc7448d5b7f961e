//! Carries out a [`Plan`]. Whatever it deletes or overwrites is in a checkpoint on disk first,
//! and each file changes in one step, so a rewind that is killed at any point has lost nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::io::ErrorKind::{CrossesDevices, NotFound};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use interlinked_project::files::TEMP_PREFIX;

use crate::disk::{Disk, Found, Stamp};
use crate::git::{self, Objects};
use crate::plan::{Content, Wanted};
use crate::take::take_in;
use crate::worktree::Worktree;
use crate::{Action, Change, Checkpoint, Error, Plan, Reason, Request, Skipped, TreePath, Trigger};

/// What a plan would do to the work tree as it is now.
pub struct Preview<'a> {
    /// Files that it leaves as they are, because no checkpoint could hold them.
    pub kept: Vec<Skipped>,
    /// Files that it cannot bring back, because the checkpoint skipped them.
    pub unheld: Vec<Skipped>,
    worktree: &'a Worktree<'a>,
    steps: BTreeMap<TreePath, Step>,
}

#[derive(Debug)]
pub struct Outcome {
    /// The state before. Rewinding to it undoes the rewind.
    pub safety: Checkpoint,
    pub changes: Vec<Change>,
    pub kept: Vec<Skipped>,
    pub failed: Vec<(TreePath, io::Error)>,
}

struct Step {
    /// The file that is there now.
    present: Option<Stamp>,
    wanted: Option<Wanted>,
}

impl<'a> Plan<'a> {
    pub fn preview(self) -> Result<Preview<'a>, Error> {
        let Self { worktree, mut edits, unheld } = self;
        let mut preview = Preview { kept: Vec::new(), unheld, worktree, steps: BTreeMap::new() };
        let (mut disk, mut objects) = (Disk::new(worktree), Objects::open(worktree)?);
        edits.retain(|path, _| !worktree.is_off_limits(path));
        let folded = |path: &TreePath| path.to_string().to_lowercase();
        let deleted = edits.iter().filter(|(_, wanted)| wanted.is_none());
        let deleted: BTreeMap<_, _> = deleted.map(|(p, _)| (folded(p), disk.look(p))).collect();
        for (path, wanted) in edits {
            // Better to find out now than halfway that git has lost an object.
            let bytes = wanted.as_ref().map(|wanted| wanted.bytes(&mut objects)).transpose()?;
            let present = match disk.look(&path) {
                Found::Unfit(reason) => Err(reason),
                // Where the file system ignores case, this is another name of a file that goes.
                found @ Found::File(_)
                    if wanted.is_some() && deleted.get(&folded(&path)) == Some(&found) =>
                {
                    Ok(None)
                }
                Found::File(stamp) => match (disk.read(&path, &stamp), &wanted) {
                    (Ok(now), Some(w)) if Some(&now) == bytes.as_ref() && w.suits(stamp) => {
                        continue;
                    }
                    (read, _) => read.map(|_| Some(stamp)),
                },
                Found::Nothing | Found::Folder if wanted.is_none() => continue,
                Found::Nothing | Found::Folder => preview.make_way(&mut disk, &path).map(|()| None),
            };
            match present {
                Ok(present) => drop(preview.steps.insert(path, Step { present, wanted })),
                Err(reason) => preview.kept.push(Skipped { path, reason }),
            }
        }
        Ok(preview)
    }
}

impl Preview<'_> {
    pub fn changes(&self) -> Vec<Change> {
        self.steps.iter().map(|(path, step)| step.change(path)).collect()
    }

    /// Takes the safety checkpoint, with this message, and then changes the files.
    pub fn apply(self, message: &str, agent: Option<String>) -> Result<Outcome, Error> {
        let Self { worktree, steps, kept, .. } = self;
        let (trigger, message) = (Trigger::BeforeRewind, message.into());
        let request = Request { trigger, message, agent, ..Request::default() };
        let safety = take_in(worktree, &request, steps.keys().cloned().collect())?;
        let unheld: BTreeMap<_, _> =
            safety.skipped.iter().map(|one| (one.path.clone(), one.reason)).collect();
        let mut outcome = Outcome { safety, changes: Vec::new(), kept, failed: Vec::new() };

        let mut objects = Objects::open(worktree)?;
        let (deletions, writes): (Vec<_>, Vec<_>) =
            steps.iter().partition(|(_, step)| step.wanted.is_none());
        for (path, step) in deletions.into_iter().chain(writes) {
            let bytes =
                step.wanted.as_ref().map(|wanted| wanted.bytes(&mut objects)).transpose()?;
            let unheld = step.present.and(unheld.get(path).copied());
            if let Some(reason) = unheld.or_else(|| step.objection(worktree, path)) {
                outcome.kept.push(Skipped { path: path.clone(), reason });
                continue;
            }
            let done = match step.wanted.as_ref().zip(bytes) {
                Some((wanted, bytes)) => write(worktree, path, &bytes, wanted, step.present),
                None => fs::remove_file(worktree.absolute(path)),
            };
            match done {
                Ok(()) => outcome.changes.push(step.change(path)),
                Err(cause) => outcome.failed.push((path.clone(), cause)),
            }
        }
        outcome.changes.sort_by(|a, b| a.path.cmp(&b.path));
        remove_emptied_folders(worktree, &outcome.changes);
        Ok(outcome)
    }

    /// Plans to delete the file where `path` needs a folder, or the files in a folder at `path`.
    fn make_way(&mut self, disk: &mut Disk, path: &TreePath) -> Result<(), Reason> {
        let obstacle = disk.obstacle(path).unwrap_or_else(|| path.clone());
        let mut deletions = Vec::new();
        for (path, found) in disk.walk(&obstacle) {
            match found {
                Found::Nothing => {}
                Found::File(stamp)
                    if !self.worktree.is_off_limits(&path) && disk.read(&path, &stamp).is_ok() =>
                {
                    deletions.push((path, Step { present: Some(stamp), wanted: None }));
                }
                _ => return Err(Reason::Blocked),
            }
        }
        self.steps.extend(deletions);
        Ok(())
    }
}

impl Step {
    fn change(&self, path: &TreePath) -> Change {
        let action = match (self.present, &self.wanted) {
            (_, None) => Action::Delete,
            (None, Some(_)) => Action::Create,
            (Some(_), Some(_)) => Action::Modify,
        };
        Change { path: path.clone(), action }
    }

    /// A file that is as the preview saw it was so for the safety checkpoint too.
    fn objection(&self, worktree: &Worktree, path: &TreePath) -> Option<Reason> {
        let mut disk = Disk::new(worktree);
        match (disk.look(path), self.present) {
            _ if disk.obstacle(path).is_some() => Some(Reason::Blocked),
            (Found::File(now), Some(then)) if now.has_content_of(&then) => None,
            (Found::Nothing, None) => None,
            (Found::Folder, None) => (!disk.walk(path).is_empty()).then_some(Reason::Blocked),
            _ => Some(Reason::Changed),
        }
    }
}

impl Wanted {
    fn bytes(&self, objects: &mut Objects) -> Result<Vec<u8>, Error> {
        match &self.content {
            Content::Bytes(bytes) => Ok(bytes.clone()),
            Content::Blob(id) => objects.read(id)?.ok_or_else(|| Error::MissingObject(id.clone())),
        }
    }

    fn suits(&self, stamp: Stamp) -> bool {
        stamp.git_mode() == self.mode
            && self.permissions.is_none_or(|bits| stamp.mode & 0o777 == bits)
    }

    /// Where none were recorded, those of the file it replaces, made executable or not.
    fn permissions_over(&self, present: Option<Stamp>) -> Option<u32> {
        self.permissions.or_else(|| {
            let (bits, mode) = (present?.permissions()?, present?.git_mode());
            Some(match self.mode {
                same if same == mode => bits,
                git::EXECUTABLE => bits | (bits & 0o444) >> 2,
                _ => bits & 0o666,
            })
        })
    }
}

fn write(
    worktree: &Worktree,
    path: &TreePath,
    bytes: &[u8],
    wanted: &Wanted,
    present: Option<Stamp>,
) -> io::Result<()> {
    let file = worktree.absolute(path);
    let folder = file.parent().unwrap_or(&file);
    fs::create_dir_all(folder)?;
    if file.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        remove_empty_tree(&file)?;
    }
    let place = |staging: &Path| {
        let mut builder = tempfile::Builder::new();
        builder.prefix(TEMP_PREFIX);
        if wanted.mode == git::SYMLINK {
            let link = builder.make_in(staging, |link| symlink(OsStr::from_bytes(bytes), link))?;
            return Ok(link.persist(&file)?);
        }
        let before_umask = if wanted.mode == git::EXECUTABLE { 0o777 } else { 0o666 };
        let mut temp =
            builder.permissions(Permissions::from_mode(before_umask)).tempfile_in(staging)?;
        temp.write_all(bytes)?;
        if let Some(bits) = wanted.permissions_over(present) {
            temp.as_file().set_permissions(Permissions::from_mode(bits))?;
        }
        temp.persist(&file).map(drop).map_err(io::Error::from)
    };
    // Staged in git's folder, a half-written file is never left in the work tree.
    match place(&worktree.own_file("")) {
        Err(error) if matches!(error.kind(), CrossesDevices | NotFound) => place(folder),
        placed => placed,
    }
}

/// Fails rather than remove a file.
fn remove_empty_tree(folder: &Path) -> io::Result<()> {
    for child in fs::read_dir(folder)? {
        let child = child?;
        if child.file_type()?.is_dir() {
            remove_empty_tree(&child.path())?;
        }
    }
    fs::remove_dir(folder)
}

/// As git does, since a tree cannot say that a folder was there empty.
fn remove_emptied_folders(worktree: &Worktree, changes: &[Change]) {
    let deleted = changes.iter().filter(|change| change.action == Action::Delete);
    let folders: BTreeSet<_> = deleted.flat_map(|one| one.path.ancestors().skip(1)).collect();
    let mut disk = Disk::new(worktree);
    for folder in folders.into_iter().rev().filter(|folder| !worktree.root.starts_with(folder)) {
        if disk.look(folder) == Found::Folder {
            let _ = fs::remove_dir(worktree.absolute(folder));
        }
    }
}
