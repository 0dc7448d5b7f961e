//! What a rewind wants each file to be.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::capture::Survey;
use crate::disk::{Disk, Found};
use crate::filters::Filter;
use crate::git::{self, Difference, Entry};
use crate::import::{Durability, Import};
use crate::memory::Memory;
use crate::record::Details;
use crate::worktree::Worktree;
use crate::{Checkpoint, Error, Reason, Skipped, Store, TreePath, ignored};

/// Files to write and to delete. Making one changes no file.
pub struct Plan<'a> {
    pub(crate) worktree: &'a Worktree<'a>,
    /// `None` deletes.
    pub(crate) edits: BTreeMap<TreePath, Option<Wanted>>,
    /// What it would write, had the checkpoint held it.
    pub(crate) unheld: Vec<Skipped>,
}

pub(crate) struct Wanted {
    pub content: Content,
    /// Git's: a file, an executable or a symlink.
    pub mode: u32,
    pub permissions: Option<u32>,
}

pub(crate) enum Content {
    Blob(String),
    Bytes(Vec<u8>),
}

impl<'a> Plan<'a> {
    /// An empty one, to fill file by file. Its methods take absolute paths.
    pub fn new(store: &'a Store<'a>) -> Self {
        Self { worktree: &store.worktree, edits: BTreeMap::new(), unheld: Vec::new() }
    }

    pub fn write_with_permissions(
        &mut self,
        file: &Path,
        bytes: Vec<u8>,
        bits: u32,
    ) -> Result<(), Error> {
        let mode = if bits & 0o100 != 0 { git::EXECUTABLE } else { git::FILE };
        self.set(
            file,
            Some(Wanted { content: Content::Bytes(bytes), mode, permissions: Some(bits) }),
        )
    }

    pub fn symlink(&mut self, file: &Path, target: Vec<u8>) -> Result<(), Error> {
        let content = Content::Bytes(target);
        self.set(file, Some(Wanted { content, mode: git::SYMLINK, permissions: None }))
    }

    pub fn delete(&mut self, file: &Path) -> Result<(), Error> {
        self.set(file, None)
    }

    fn set(&mut self, file: &Path, wanted: Option<Wanted>) -> Result<(), Error> {
        self.edits.insert(self.name(file)?, wanted);
        Ok(())
    }

    /// By its spelling where that is enough, since a folder on the way may now be a symlink.
    fn name(&self, file: &Path) -> Result<TreePath, Error> {
        let spelled = file.strip_prefix(&self.worktree.repository.top).ok();
        let spelled = spelled.filter(|path| path.iter().all(|part| part != ".."));
        let name = spelled.map(TreePath::from).or_else(|| self.worktree.locate(file));
        name.ok_or_else(|| Error::Outside(file.into()))
    }

    /// The way back to a checkpoint, for what is at or below `only`, or with none, for everything.
    pub fn back_to(
        store: &'a Store<'a>,
        checkpoint: &Checkpoint,
        only: &[PathBuf],
    ) -> Result<Self, Error> {
        let (mut plan, worktree) = (Self::new(store), &store.worktree);
        let (tree, details) = (store.tree(checkpoint)?, store.details(checkpoint)?);
        let only = plan.selection(checkpoint, &tree, only)?;
        let is_selected = |path: &TreePath| only.is_empty() || path.is_within(&only);
        let skipped: BTreeSet<_> = checkpoint.skipped.iter().map(|one| one.path.clone()).collect();
        let is_covered = |path: &TreePath| {
            // The nearest decides, since a file can be captured inside a skipped repository.
            let is_named = |at: &&Path| skipped.contains(*at) || details.whole.contains(*at);
            let nearest = path.ancestors().find(is_named);
            is_selected(path)
                && nearest.map_or(path.starts_with(&details.root), |at| !skipped.contains(at))
        };
        // An ignored file is not in the tree, but it was there.
        let was_absent = |path: &TreePath| {
            is_covered(path)
                && (path.is_within(&details.whole) || !path.is_within(&details.ignored))
        };

        let (present, present_skipped) = present(worktree, details.whole.clone())?;
        // A file that is too large or secret now is missing from `present`, so it shows below
        // if the checkpoint has it. If not, the rewind would delete it, and must name it.
        let strays = present_skipped.into_iter().filter(was_absent);
        plan.edits.extend(strays.map(|path| (path, None)));
        let differences = worktree.diff(&present, &tree)?;
        let has_new_rules = differences.iter().any(|one| one.path.ends_with(ignored::RULES));
        for Difference { path, new, .. } in differences {
            if new.is_some() && is_covered(&path) || was_absent(&path) {
                plan.edits.insert(path, new.map(Wanted::from));
            }
        }
        if has_new_rules {
            plan.spare_ignored(&tree, &details)?;
        }
        plan.check_out(checkpoint, &tree, &details)?;
        plan.add_permissions(details.permissions.iter().filter(|(path, _)| is_covered(path)));
        if worktree.repository.line(["config", "--bool", "core.fileMode"]) == Some("false".into()) {
            plan.keep_modes();
        }

        let is_missed = |one: &&Skipped| {
            let is_wanted = is_selected(&one.path) || only.iter().any(|p| p.starts_with(&one.path));
            is_wanted && (one.reason != Reason::NestedRepository || !only.is_empty())
        };
        plan.unheld = checkpoint.skipped.iter().filter(is_missed).cloned().collect();
        Ok(plan)
    }

    /// A path that names nothing, then or now, is most likely a typing mistake.
    fn selection(
        &self,
        checkpoint: &Checkpoint,
        tree: &str,
        only: &[PathBuf],
    ) -> Result<BTreeSet<TreePath>, Error> {
        let select = |file: &PathBuf| {
            let path = self.name(file)?;
            let is_known = file.symlink_metadata().is_ok()
                || checkpoint.skipped.iter().any(|skipped| skipped.path.starts_with(&path))
                || self.worktree.entry(tree, &path)?.is_some();
            let unknown = || Error::NoMatch { id: checkpoint.id.clone(), path: path.to_path_buf() };
            is_known.then(|| path.clone()).ok_or_else(unknown)
        };
        only.iter().map(select).collect()
    }

    /// Had the checkpoint's rules stayed, git would not have shown us these files at all.
    fn spare_ignored(&mut self, tree: &str, details: &Details) -> Result<(), Error> {
        let deleted = self.edits.iter().filter(|(_, wanted)| wanted.is_none());
        let unseen = deleted.map(|(path, _)| path).filter(|path| !path.is_within(&details.whole));
        let ignored = self.worktree.ignored_in(tree, unseen)?;
        self.edits.retain(|path, _| !ignored.contains(path));
        Ok(())
    }

    /// Converts the files that are held as `git add` left them: all those of a stash, and the
    /// clean ones of a filter that loses nothing.
    fn check_out(&mut self, from: &Checkpoint, tree: &str, details: &Details) -> Result<(), Error> {
        let filters = self.worktree.filters(self.edits.keys().map(|path| &**path), Some(tree))?;
        for (path, wanted) in &mut self.edits {
            let Some(Wanted { content, mode: git::FILE | git::EXECUTABLE, .. }) = wanted else {
                continue;
            };
            let is_raw = filters.get(path).is_none_or(|filter| *filter == Filter::Lossy)
                || details.changed.contains(path)
                || path.is_within(&details.whole);
            if let Content::Blob(id) = content
                && (from.imported.is_some() || !is_raw)
            {
                *content = Content::Bytes(self.worktree.checked_out(tree, path, id)?);
            }
        }
        Ok(())
    }

    /// Where git does not watch the executable bit, the one in a commit says nothing of a file.
    fn keep_modes(&mut self) {
        let mut disk = Disk::new(self.worktree);
        for (path, wanted) in &mut self.edits {
            if let Some(Wanted { mode, permissions: None, .. }) = wanted
                && let Found::File(stamp) = disk.look(path)
                && ![*mode, stamp.git_mode()].contains(&git::SYMLINK)
            {
                *mode = stamp.git_mode();
            }
        }
    }

    /// Also for files that differ in nothing else.
    fn add_permissions<'p>(&mut self, recorded: impl Iterator<Item = &'p (TreePath, u32)>) {
        let mut disk = Disk::new(self.worktree);
        for (path, bits) in recorded {
            let permissions = Some(*bits);
            if let Some(edit) = self.edits.get_mut(path) {
                edit.iter_mut().for_each(|wanted| wanted.permissions = permissions);
            } else if let Found::File(stamp) = disk.look(path)
                && stamp.permissions() != permissions
                && let Ok(bytes) = disk.read(path, &stamp)
            {
                let (content, mode) = (Content::Bytes(bytes), stamp.git_mode());
                self.edits.insert(path.clone(), Some(Wanted { content, mode, permissions }));
            }
        }
    }
}

impl From<Entry> for Wanted {
    fn from(Entry { mode, id }: Entry) -> Self {
        Self { content: Content::Blob(id), mode, permissions: None }
    }
}

/// The work tree as a git tree that no ref keeps, and the paths that it lacks.
pub(crate) fn present(
    worktree: &Worktree,
    whole: BTreeSet<TreePath>,
) -> Result<(String, Vec<TreePath>), Error> {
    let survey = Survey::of(worktree, whole)?;
    let import = Import::start(worktree, Durability::Usual)?;
    let (capture, trees) = survey.capture(worktree, &Memory::load(worktree), import)?;
    trees.finish()?;
    Ok((capture.tree, capture.overlay.skipped.into_keys().collect()))
}
