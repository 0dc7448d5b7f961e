use std::cmp::Reverse;
use std::path::Path;

use interlinked_project::Project;
use serde::Serialize;

use crate::git::{self, Action, Difference, Entry, Objects, text};
use crate::import::Durability;
use crate::ledger::Ledger;
use crate::record::{ARCHIVED_REFS, CURRENT_REFS, DETAILS, Details, RECORD, VERSION};
use crate::worktree::Worktree;
use crate::{Checkpoint, Error, TreePath};

/// A project's checkpoints: ours, and those in the TypeScript tool's ledger.
pub struct Store<'a> {
    pub(crate) worktree: Worktree<'a>,
    ledger: Ledger,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Change {
    pub path: TreePath,
    pub action: Action,
}

impl<'a> Store<'a> {
    /// Fails if the TypeScript tool's ledger is there and malformed.
    pub fn open(project: &'a Project) -> Result<Self, Error> {
        Ok(Self { worktree: Worktree::of(project)?, ledger: Ledger::load(project)? })
    }

    /// Those of this worktree, newest first, archived or not.
    pub fn list(&self) -> Result<Vec<Checkpoint>, Error> {
        let (mut all, here) = (read_all(&self.worktree)?, self.worktree.name());
        all.retain(|checkpoint| checkpoint.worktree == here);
        all.extend(self.ledger.checkpoints());
        all.sort_by_key(|checkpoint| Reverse(checkpoint.timestamp));
        Ok(all)
    }

    /// By its id or the start of it, from any worktree.
    pub fn find(&self, id: &str) -> Result<Checkpoint, Error> {
        let is_hex = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit());
        let start = id.to_ascii_lowercase();
        let mut found = if is_hex { read(&self.worktree, &start)? } else { Vec::new() };
        let is_meant =
            |entry: &Checkpoint| entry.id == id || is_hex && entry.id.starts_with(&start);
        found.extend(self.ledger.checkpoints().filter(is_meant));
        match (found.pop(), found.is_empty()) {
            (Some(checkpoint), true) => Ok(checkpoint),
            (Some(_), false) => Err(Error::Ambiguous(id.into())),
            (None, _) => Err(Error::Unknown(id.into())),
        }
    }

    /// Ours always are. The TypeScript tool's are until git drops their stash commit.
    pub fn is_restorable(&self, checkpoint: &Checkpoint) -> bool {
        let imported = checkpoint.imported.as_ref();
        imported.is_none_or(|imported| imported.commit(&self.worktree, checkpoint).is_some())
    }

    /// The files in which it differs from the commit that it was taken on.
    pub fn files_changed(&self, checkpoint: &Checkpoint) -> Result<Vec<TreePath>, Error> {
        if let Some(imported) = &checkpoint.imported {
            return Ok(imported.files_changed.iter().map(|name| Path::new(name).into()).collect());
        }
        Ok(self.details(checkpoint)?.changed.into_iter().collect())
    }

    /// What happened to files on the way from one to the other. What either skipped is unknown.
    pub fn compare(&self, from: &Checkpoint, to: &Checkpoint) -> Result<Vec<Change>, Error> {
        let known = self.differences(Some(from), to)?.into_iter();
        Ok(known.map(|known| Change { path: known.path, action: known.action }).collect())
    }

    /// Shows `visit` the first `most` of those with their bytes before and after, and returns how
    /// many there are. With no `from`, it starts at the commit that `to` was taken on.
    pub fn compare_contents(
        &self,
        from: Option<&Checkpoint>,
        to: &Checkpoint,
        most: usize,
        mut visit: impl FnMut(Change, [Vec<u8>; 2]),
    ) -> Result<usize, Error> {
        let (known, mut objects) = (self.differences(from, to)?, Objects::open(&self.worktree)?);
        let total = known.len();
        let mut read = |entry: Option<Entry>| entry.map_or(Ok(None), |it| objects.read(&it.id));
        for Difference { path, action, old, new } in known.into_iter().take(most) {
            visit(Change { path, action }, [read(old)?, read(new)?].map(Option::unwrap_or_default));
        }
        Ok(total)
    }

    fn differences(
        &self,
        from: Option<&Checkpoint>,
        to: &Checkpoint,
    ) -> Result<Vec<Difference>, Error> {
        let start = match (from, &to.base_commit) {
            (Some(from), _) => self.tree(from)?,
            (None, Some(commit)) => {
                self.worktree.resolve(commit).ok_or_else(|| Error::Gone(to.id.clone()))?
            }
            (None, None) => self.worktree.empty_tree()?,
        };
        let skipped = from.into_iter().chain([to]).flat_map(|checkpoint| &checkpoint.skipped);
        let skipped = skipped.map(|one| one.path.clone()).collect();
        let mut differences = self.worktree.diff(&start, &self.tree(to)?)?;
        differences.retain(|difference| !difference.path.is_within(&skipped));
        Ok(differences)
    }

    /// The bytes that it holds of the file at an absolute path.
    pub fn read(&self, checkpoint: &Checkpoint, file: &Path) -> Result<Option<Vec<u8>>, Error> {
        let path = self.worktree.locate(file).ok_or_else(|| Error::Outside(file.into()))?;
        match self.worktree.entry(&self.tree(checkpoint)?, &path)? {
            Some(entry) if ![git::FOLDER, git::SUBMODULE].contains(&entry.mode) => {
                Objects::open(&self.worktree)?.read(&entry.id)
            }
            _ => Ok(None),
        }
    }

    /// Git frees their space when it next collects garbage.
    pub fn remove(&self, checkpoints: &[Checkpoint]) -> Result<(), Error> {
        let _lock = self.worktree.lock()?;
        delete_refs(&self.worktree, checkpoints)?;
        self.ledger.remove(checkpoints)
    }

    /// Marks them as archived. They restore as before.
    pub fn archive(&self, checkpoints: &[Checkpoint]) -> Result<(), Error> {
        let _lock = self.worktree.lock()?;
        // Another command may have moved or removed one since it was listed.
        let is_current = |one: &&Checkpoint| {
            !one.is_archived && one.reference().is_some_and(|name| self.worktree.has_ref(&name))
        };
        let ours = checkpoints.iter().filter(is_current);
        let moves = ours.map(|Checkpoint { id, .. }| {
            format!("update {ARCHIVED_REFS}/{id} {CURRENT_REFS}/{id}\ndelete {CURRENT_REFS}/{id}\n")
        });
        self.worktree.update_refs(Durability::Synced.setting(), &moves.collect::<String>())?;
        self.ledger.archive(checkpoints)
    }

    /// The id of the git tree with its files.
    pub fn tree(&self, checkpoint: &Checkpoint) -> Result<String, Error> {
        match &checkpoint.imported {
            Some(imported) => imported.tree(&self.worktree, checkpoint),
            None => Ok(checkpoint.tree.clone()),
        }
    }

    pub(crate) fn details(&self, checkpoint: &Checkpoint) -> Result<Details, Error> {
        let Some(reference) = checkpoint.reference() else {
            return Ok(Details { root: self.worktree.root.clone(), ..Details::default() });
        };
        let bytes = Objects::open(&self.worktree)?.read(&format!("{reference}:{DETAILS}"))?;
        let details = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok());
        details.ok_or_else(|| Error::Gone(checkpoint.id.clone()))
    }
}

/// Ours, of every worktree, newest first.
pub(crate) fn read_all(worktree: &Worktree) -> Result<Vec<Checkpoint>, Error> {
    read(worktree, "")
}

/// A ref that we cannot read, as from a later release, is neither listed nor ever removed.
fn read(worktree: &Worktree, id_start: &str) -> Result<Vec<Checkpoint>, Error> {
    let [current, archived] = [CURRENT_REFS, ARCHIVED_REFS].map(|at| format!("{at}/{id_start}*"));
    let list = worktree.git(["for-each-ref", "--format=%(refname)", &current, &archived]);
    let references = text(&git::run(list, b"")?.stdout);
    let (mut objects, mut checkpoints) = (Objects::open(worktree)?, Vec::new());
    for reference in references.lines() {
        let bytes = objects.read(&format!("{reference}:{RECORD}"))?.unwrap_or_default();
        let Ok(mut checkpoint) = serde_json::from_slice::<Checkpoint>(&bytes) else { continue };
        checkpoint.is_archived = reference.starts_with(ARCHIVED_REFS);
        if checkpoint.version == VERSION && checkpoint.reference().as_deref() == Some(reference) {
            checkpoints.push(checkpoint);
        }
    }
    checkpoints.sort_by_key(|checkpoint| Reverse(checkpoint.timestamp));
    Ok(checkpoints)
}

pub(crate) fn delete_refs(worktree: &Worktree, checkpoints: &[Checkpoint]) -> Result<(), Error> {
    let names = checkpoints.iter().flat_map(|checkpoint| {
        checkpoint.saved_refs().map(|(name, _)| name).chain(checkpoint.reference())
    });
    match names.map(|name| format!("delete {name}\n")).collect::<String>().as_str() {
        "" => Ok(()),
        lines => worktree.update_refs(Durability::Usual.setting(), lines),
    }
}
