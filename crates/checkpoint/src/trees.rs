//! The work tree as a git tree that no ref holds, for noticing what changes in it. Git may drop
//! such a tree whenever it collects garbage.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use interlinked_project::Project;
use jiff::Timestamp;

use crate::git::{self, Entry, Objects, text};
use crate::memory::Memory;
use crate::worktree::Worktree;
use crate::{Checkpoint, Error, plan, store};

pub struct Trees<'a> {
    worktree: Worktree<'a>,
    objects: Objects,
}

/// A plain file that differs between two trees.
pub struct Altered {
    /// Absolute.
    pub path: PathBuf,
    /// The id of what the first tree holds there.
    pub blob: Option<String>,
}

impl<'a> Trees<'a> {
    pub fn of(project: &'a Project) -> Result<Self, Error> {
        let worktree = Worktree::of(project)?;
        Ok(Self { objects: Objects::open(&worktree)?, worktree })
    }

    /// The files as they are, less those that a checkpoint would skip.
    pub fn present(&self) -> Result<String, Error> {
        Ok(plan::present(&self.worktree, BTreeSet::new())?.0)
    }

    /// That of the latest checkpoint which was taken after `start`, and by `end`.
    pub fn checkpoint_between(
        &self,
        start: Timestamp,
        end: Timestamp,
    ) -> Result<Option<String>, Error> {
        let candidates = match Memory::load(&self.worktree).latest {
            Some(latest) if latest.timestamp > end => store::read_all(&self.worktree)?,
            latest => Vec::from_iter(latest),
        };
        let fits = |it: &Checkpoint| {
            start < it.timestamp && it.timestamp <= end && it.worktree == self.worktree.name()
        };
        Ok(candidates.into_iter().find(fits).map(|checkpoint| checkpoint.tree))
    }

    /// HEAD's, or before the first commit, the empty one.
    pub fn committed(&self) -> Result<String, Error> {
        match self.worktree.resolve("HEAD^{tree}") {
            Some(tree) => Ok(tree),
            None => self.worktree.empty_tree(),
        }
    }

    pub fn compare(&self, from: &str, to: &str) -> Result<Vec<Altered>, Error> {
        let differences = if from == to { Vec::new() } else { self.worktree.diff(from, to)? };
        let is_link =
            |entry: &Option<Entry>| entry.as_ref().is_some_and(|it| it.mode == git::SYMLINK);
        let plain = differences.into_iter().filter(|it| !is_link(&it.old) && !is_link(&it.new));
        let altered = |it: git::Difference| Altered {
            path: self.worktree.absolute(&it.path),
            blob: it.old.map(|entry| entry.id),
        };
        Ok(plain.map(altered).collect())
    }

    /// `None` once git has dropped it.
    pub fn read(&mut self, blob: &str) -> Result<Option<Vec<u8>>, Error> {
        self.objects.read(blob)
    }

    /// What git's index holds for the file at this absolute path.
    pub fn staged(&mut self, path: &Path) -> Result<Option<Vec<u8>>, Error> {
        self.at_stage(0, path)
    }

    pub fn is_unmerged(&mut self, path: &Path) -> Result<bool, Error> {
        Ok(self.at_stage(2, path)?.is_some() || self.at_stage(3, path)?.is_some())
    }

    fn at_stage(&mut self, stage: u8, path: &Path) -> Result<Option<Vec<u8>>, Error> {
        let name = path.strip_prefix(&self.worktree.repository.top).ok().and_then(Path::to_str);
        // Git takes one name a line.
        match name.filter(|name| !name.contains('\n')) {
            Some(name) => self.objects.read(&format!(":{stage}:{name}")),
            None => Ok(None),
        }
    }
}

impl Worktree<'_> {
    pub(crate) fn empty_tree(&self) -> Result<String, Error> {
        let command = self.git(["hash-object", "-t", "tree", "--stdin"]);
        Ok(text(git::run(command, b"")?.stdout.trim_ascii()))
    }
}
