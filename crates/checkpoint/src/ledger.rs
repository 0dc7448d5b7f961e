//! The TypeScript tool's `checkpoints.json`, whose entries point at stash commits.

use std::path::PathBuf;

use interlinked_project::{Project, files};
use interlinked_secrets::redact;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::import::{Durability, Import};
use crate::record::Imported;
use crate::worktree::Worktree;
use crate::{Checkpoint, Error, Trigger};

pub struct Ledger {
    path: PathBuf,
    /// Each as it is written, so that fields we do not know survive, and as we read it.
    entries: Vec<(Value, Checkpoint)>,
}

#[derive(Deserialize)]
struct Entry {
    id: String,
    timestamp: Timestamp,
    base_commit: String,
    message: String,
    trigger: Trigger,
    files_changed: Vec<String>,
    session_id: Option<String>,
    agent: Option<String>,
    stash_ref: Option<String>,
    #[serde(default)]
    metadata: Value,
}

impl Ledger {
    /// A missing ledger is an empty one. A malformed one never is.
    pub fn load(project: &Project) -> Result<Self, Error> {
        let path = project.config_dir.join("checkpoints.json");
        let fault = |cause: String| Error::Ledger { path: path.clone(), cause };
        let bytes = files::read_optional(&path).map_err(|cause| fault(cause.to_string()))?;
        let bytes = bytes.as_deref().unwrap_or(b"[]");
        let values: Vec<Value> =
            serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes))
                .map_err(|cause| fault(cause.to_string()))?;
        let read = |(at, value): (usize, Value)| match Entry::deserialize(&value) {
            Ok(entry) => Ok((value, entry.into())),
            Err(cause) => Err(fault(format!("entry {}: {cause}", at + 1))),
        };
        let entries = values.into_iter().enumerate().map(read).collect::<Result<_, _>>()?;
        Ok(Self { path, entries })
    }

    pub fn checkpoints(&self) -> impl Iterator<Item = Checkpoint> {
        self.entries.iter().map(|(_, checkpoint)| checkpoint.clone())
    }

    pub fn remove(&self, chosen: &[Checkpoint]) -> Result<(), Error> {
        self.rewrite(chosen, |_| None)
    }

    pub fn archive(&self, chosen: &[Checkpoint]) -> Result<(), Error> {
        self.rewrite(chosen, |mut entry| {
            if !entry["metadata"].is_object() {
                entry["metadata"] = json!({});
            }
            entry["metadata"]["archived"] = true.into();
            Some(entry)
        })
    }

    fn rewrite(
        &self,
        chosen: &[Checkpoint],
        edit: fn(Value) -> Option<Value>,
    ) -> Result<(), Error> {
        let is_chosen = |entry: &Checkpoint| chosen.iter().any(|one| one.id == entry.id);
        if !self.entries.iter().any(|(_, entry)| is_chosen(entry)) {
            return Ok(());
        }
        let edited = self.entries.iter().filter_map(|(value, entry)| {
            if is_chosen(entry) { edit(value.clone()) } else { Some(value.clone()) }
        });
        let text = format!("{:#}\n", edited.collect::<Value>());
        files::write_preserving(&self.path, text.as_bytes()).map_err(Error::writing(&self.path))
    }
}

impl From<Entry> for Checkpoint {
    fn from(entry: Entry) -> Self {
        Self {
            id: entry.id,
            timestamp: entry.timestamp,
            trigger: entry.trigger,
            message: redact(&entry.message).into(),
            session: entry.session_id,
            agent: entry.agent,
            base_commit: Some(entry.base_commit),
            changed: entry.files_changed.len(),
            is_archived: entry.metadata["archived"] == true,
            imported: Some(Imported { stash: entry.stash_ref, files_changed: entry.files_changed }),
            ..Self::default()
        }
    }
}

impl Imported {
    /// The commit with its tracked files, if git still has it. A clean tree made no stash.
    pub fn commit(&self, worktree: &Worktree, checkpoint: &Checkpoint) -> Option<String> {
        let base = checkpoint.base_commit.as_ref().filter(|_| self.files_changed.is_empty());
        // A name such as `stash@{0}` has long since come to mean something else.
        let is_id = |name: &&String| name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let id = self.stash.as_ref().or(base).filter(is_id)?;
        worktree.resolve(&format!("{id}^{{tree}}")).and(worktree.resolve(id))
    }

    /// One tree with the tracked files and those of the stash's third parent, the untracked ones.
    pub fn tree(&self, worktree: &Worktree, checkpoint: &Checkpoint) -> Result<String, Error> {
        let gone = || Error::Gone(checkpoint.id.clone());
        let commit = self.commit(worktree, checkpoint).ok_or_else(gone)?;
        let untracked = self.stash.as_ref().and_then(|_| worktree.resolve(&format!("{commit}^3")));
        let untracked = untracked.map(|parent| worktree.entries(&parent).map_err(|_| gone()));
        let untracked = untracked.transpose()?.unwrap_or_default();

        let mut import = Import::start(worktree, Durability::Usual)?;
        let tracked = import.tree_of(&commit)?;
        let mut trees = import.into_trees()?;
        let empty = trees.root()?;
        let edits = untracked.iter().map(|(path, entry)| (path, Some(entry)));
        let tree = trees.folder("files", tracked.as_deref(), edits)?;
        trees.finish()?;
        Ok(tree.unwrap_or(empty))
    }
}
