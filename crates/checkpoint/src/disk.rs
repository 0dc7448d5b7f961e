//! Looks at the work tree as git does: never through a symlink.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use interlinked_secrets::disk::is_secret;
use rustix::fs::{Mode, OFlags};
use serde::{Deserialize, Serialize};

use crate::worktree::Worktree;
use crate::{Reason, TreePath, git};

pub struct Disk<'a> {
    worktree: &'a Worktree<'a>,
    real_folders: HashSet<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Found {
    Nothing,
    /// A regular file or a symlink.
    File(Stamp),
    Folder,
    Unfit(Reason),
}

/// Changes whenever its file does, given a tick of the file system's clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub mode: u32,
    pub size: u64,
    inode: u64,
    modified: (i64, i64),
    pub changed: (i64, i64),
}

impl<'a> Disk<'a> {
    /// It remembers which folders it has seen, so it is for one look at a tree that holds still.
    pub fn new(worktree: &'a Worktree<'a>) -> Self {
        Self { worktree, real_folders: HashSet::new() }
    }

    pub fn look(&mut self, path: &Path) -> Found {
        if self.obstacle(path).is_some() {
            return Found::Nothing;
        }
        let absolute = self.worktree.absolute(path);
        let is_nested = || !path.as_os_str().is_empty() && absolute.join(".git").exists();
        match absolute.symlink_metadata() {
            Ok(found) if found.is_dir() && is_nested() => Found::Unfit(Reason::NestedRepository),
            Ok(found) if found.is_dir() => Found::Folder,
            Ok(found) if found.is_file() || found.is_symlink() => Found::File(Stamp::of(&found)),
            Ok(_) => Found::Unfit(Reason::Special),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Found::Nothing,
            Err(_) => Found::Unfit(Reason::Unreadable),
        }
    }

    /// The file or symlink that stands where `path` needs a folder.
    pub fn obstacle(&mut self, path: &Path) -> Option<TreePath> {
        let folder = path.parent().filter(|folder| !self.real_folders.contains(*folder))?;
        self.obstacle(folder).or_else(|| {
            if !self.worktree.absolute(folder).symlink_metadata().ok()?.is_dir() {
                return Some(folder.into());
            }
            self.real_folders.insert(folder.into());
            None
        })
    }

    /// All at or below `path`, apart from the folders that could be listed.
    pub fn walk(&mut self, path: &TreePath) -> Vec<(TreePath, Found)> {
        let (mut leaves, mut pending) = (Vec::new(), vec![path.clone()]);
        while let Some(path) = pending.pop() {
            match self.look(&path) {
                Found::Folder if !path.ends_with(".git") => match self.children(&path) {
                    Ok(children) => pending.extend(children),
                    Err(_) => leaves.push((path, Found::Unfit(Reason::Unreadable))),
                },
                found => leaves.push((path, found)),
            }
        }
        leaves
    }

    fn children(&self, folder: &TreePath) -> io::Result<Vec<TreePath>> {
        let children = fs::read_dir(self.worktree.absolute(folder))?;
        children.map(|child| Ok(folder.child(&child?.file_name()))).collect()
    }

    /// The bytes of a file or the target of a symlink, if a checkpoint may hold them.
    pub fn read(&self, path: &Path, stamp: &Stamp) -> Result<Vec<u8>, Reason> {
        let (absolute, limit) = (self.worktree.absolute(path), self.worktree.limits.file_bytes);
        if stamp.git_mode() == git::SYMLINK {
            let target = fs::read_link(absolute).map_err(|_| Reason::Unreadable)?;
            return Ok(target.into_os_string().into_vec());
        }
        if is_secret(&absolute) || self.worktree.is_encrypted(path) {
            return Err(Reason::Secret);
        }
        if stamp.size > limit {
            return Err(Reason::Oversized);
        }
        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let mut bytes = Vec::with_capacity(stamp.size as usize);
        let file = rustix::fs::open(absolute, flags, Mode::empty()).map_err(io::Error::from);
        match file.and_then(|f| File::from(f).take(limit.saturating_add(1)).read_to_end(&mut bytes))
        {
            Ok(size) if size as u64 > limit => Err(Reason::Oversized),
            Ok(_) => Ok(bytes),
            Err(_) => Err(Reason::Unreadable),
        }
    }
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        Self {
            mode: metadata.mode(),
            size: metadata.len(),
            inode: metadata.ino(),
            modified: (metadata.mtime(), metadata.mtime_nsec()),
            changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    pub fn git_mode(&self) -> u32 {
        match self.mode & 0o170_000 {
            git::SYMLINK => git::SYMLINK,
            _ if self.mode & 0o100 != 0 => git::EXECUTABLE,
            _ => git::FILE,
        }
    }

    /// `None` for a symlink, whose own mean nothing.
    pub fn permissions(&self) -> Option<u32> {
        (self.git_mode() != git::SYMLINK).then_some(self.mode & 0o777)
    }

    /// Equal but for the time of the last change, which removing another hard link moves too.
    pub fn has_content_of(&self, other: &Self) -> bool {
        *self == Self { changed: self.changed, ..*other }
    }
}
