//! What one checkpoint leaves for the next, so that an unchanged file is not read again.

use std::collections::BTreeMap;
use std::path::Path;

use interlinked_project::files;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::disk::Stamp;
use crate::git::Entry;
use crate::worktree::Worktree;
use crate::{Checkpoint, Error, TreePath};

const FILE: &str = "latest.v1.json";

/// A cache. Without it, a checkpoint only takes longer.
#[derive(Default, Serialize, Deserialize)]
pub struct Memory {
    pub latest: Option<Checkpoint>,
    /// Equal for two checkpoints that hold the same.
    pub digest: String,
    /// Sorted. The latest checkpoint's ref keeps all their blobs.
    files: Vec<(TreePath, Read)>,
}

/// A file as it was read.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Read {
    pub entry: Entry,
    pub stamp: Stamp,
    /// It was old enough for a later write to change its stamp.
    pub is_settled: bool,
}

impl Memory {
    /// Empty once its checkpoint is gone, since git may then have dropped the blobs.
    pub fn load(worktree: &Worktree) -> Self {
        let is_kept = |memory: &Self| {
            let reference = memory.latest.as_ref().and_then(Checkpoint::reference);
            reference.is_some_and(|reference| worktree.has_ref(&reference))
        };
        load(&worktree.own_file(FILE)).filter(is_kept).unwrap_or_default()
    }

    pub fn recall(&self, path: &TreePath) -> Option<&Read> {
        let at = self.files.binary_search_by(|(known, _)| known.cmp(path)).ok()?;
        Some(&self.files[at].1)
    }

    pub fn save(
        worktree: &Worktree,
        latest: &Checkpoint,
        digest: String,
        files: BTreeMap<TreePath, Read>,
    ) {
        let (latest, files) = (Some(latest.clone()), files.into_iter().collect());
        let _ = save(&worktree.own_file(FILE), &Self { latest, digest, files });
    }
}

/// `None` when the cache is missing or damaged.
pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&files::read_optional(path).ok()??).ok()
}

pub fn save(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    files::write_private(path, &json(value)).map_err(Error::writing(path))
}

pub fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("our records have only strings for keys")
}
