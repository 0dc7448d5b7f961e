//! What is stored about a checkpoint. Its ref points to a tree, which `git log --all` passes over:
//!
//! ```text
//! checkpoint.json   the Checkpoint, small enough to read for every line of a list
//! details.json      the Details, which only a rewind reads
//! files/            the work tree, byte for byte
//! index/            what was staged
//! conflicts/1..3/   the sides of each unmerged file
//! ```

use std::collections::BTreeSet;
use std::fmt;

use interlinked_model::AtRisk;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::TreePath;

/// Later releases may add fields, but change the meaning of none without raising this.
pub(crate) const VERSION: u32 = 1;
pub(crate) const RECORD: &str = "checkpoint.json";
pub(crate) const DETAILS: &str = "details.json";

pub(crate) const CURRENT_REFS: &str = "refs/interlinked/checkpoints";
pub(crate) const ARCHIVED_REFS: &str = "refs/interlinked/archive";
/// Only a ref to a commit keeps that commit, so each [`Saved`] one has its own.
pub(crate) const SAVED_REFS: &str = "refs/interlinked/saved";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Checkpoint {
    pub version: u32,
    /// Twelve hex digits.
    pub id: String,
    pub timestamp: Timestamp,
    pub trigger: Trigger,
    pub message: String,
    #[serde(rename = "session_id")]
    pub session: Option<String>,
    pub agent: Option<String>,
    /// HEAD at the time; `None` before the first commit.
    pub base_commit: Option<String>,
    pub branch: Option<String>,
    /// The name of the linked worktree in which it was taken.
    pub worktree: Option<String>,
    /// The id of the git tree with its files.
    pub tree: String,
    /// How many files were changed, staged or untracked.
    pub changed: usize,
    /// How many of those were staged.
    pub staged: usize,
    /// The size of the files that the checkpoint before it did not have.
    pub bytes: u64,
    pub skipped: Vec<Skipped>,
    pub saved: Vec<Saved>,
    #[serde(skip)]
    pub is_archived: bool,
    #[serde(skip)]
    pub(crate) imported: Option<Imported>,
    /// The part of its request that it answers for.
    #[serde(skip)]
    pub(crate) held: AtRisk,
}

/// What stands in for a tree in an entry of the TypeScript tool's ledger.
#[derive(Debug, Clone)]
pub(crate) struct Imported {
    pub stash: Option<String>,
    pub files_changed: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    #[default]
    Manual,
    Prompt,
    Stop,
    BeforeCall,
    BeforeRewind,
    SessionStart,
    SessionEnd,
    TaskComplete,
    Periodic,
    /// From a later release.
    #[serde(other)]
    Other,
}

/// A file that was there, and that the checkpoint does not hold.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    pub path: TreePath,
    pub reason: Reason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    Secret,
    Oversized,
    Unreadable,
    NestedRepository,
    /// A socket, FIFO or device.
    Special,
    /// Someone wrote to it between a rewind's preview and its turn.
    Changed,
    /// A file that a rewind keeps is in its way.
    Blocked,
    /// From a later release.
    #[serde(other)]
    Other,
}

/// A branch or stash entry that was at risk.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Saved {
    pub kind: SavedKind,
    /// The branch's name, or the stash entry's message.
    pub name: String,
    pub commit: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SavedKind {
    Branch,
    Stash,
}

/// What a tree cannot say. Above all, where a file's absence from it means that there was none.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Details {
    /// The project's root, which may lie below the top of the work tree.
    pub root: TreePath,
    /// What `git status` listed.
    pub changed: BTreeSet<TreePath>,
    /// Files and folders that were captured whole, whether ignored or not.
    pub whole: BTreeSet<TreePath>,
    pub ignored: BTreeSet<TreePath>,
    /// Git knows only whether a file is executable.
    pub permissions: Vec<(TreePath, u32)>,
}

impl Checkpoint {
    /// Whether all of this can be restored. Only the checkpoint that [`take`](crate::take)
    /// returned can say yes, and only for what its request named.
    pub fn holds(&self, at_risk: &AtRisk) -> bool {
        let files: BTreeSet<_> = self.held.files.iter().collect();
        at_risk.files.iter().all(|file| files.contains(file))
            && at_risk.branches.iter().all(|branch| self.held.branches.contains(branch))
            && (self.held.stashes || !at_risk.stashes)
    }

    /// Its ref; `None` for one of the TypeScript tool's.
    pub fn reference(&self) -> Option<String> {
        let folder = if self.is_archived { ARCHIVED_REFS } else { CURRENT_REFS };
        self.imported.is_none().then(|| format!("{folder}/{}", self.id))
    }

    /// Git's name for the tree of what was staged, if anything was.
    pub fn staged_tree(&self) -> Option<String> {
        match &self.imported {
            Some(imported) => imported.stash.as_ref().map(|stash| format!("{stash}^2")),
            None => self.reference().filter(|_| self.staged > 0).map(|name| name + ":index"),
        }
    }

    pub(crate) fn saved_refs(&self) -> impl Iterator<Item = (String, &str)> {
        let named = |(at, saved)| (format!("{SAVED_REFS}/{}-{at}", self.id), saved);
        self.saved.iter().map(|saved| saved.commit.as_str()).enumerate().map(named)
    }
}

impl Trigger {
    /// Whether its checkpoints expire.
    pub fn is_automatic(self) -> bool {
        !matches!(self, Self::Manual | Self::Other)
    }

    /// Whether a person asked for the checkpoint or the rewind, and will be given its id.
    pub(crate) fn is_asked_for(self) -> bool {
        matches!(self, Self::Manual | Self::BeforeRewind)
    }
}

impl fmt::Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Manual => "manual",
            Self::Prompt => "prompt",
            Self::Stop => "stop",
            Self::BeforeCall => "before call",
            Self::BeforeRewind => "before rewind",
            Self::SessionStart => "session start",
            Self::SessionEnd => "session end",
            Self::TaskComplete => "task complete",
            Self::Periodic => "periodic",
            Self::Other => "other",
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Secret => "a secret file",
            Self::Oversized => "too large",
            Self::Unreadable => "unreadable",
            Self::NestedRepository => "a repository of its own",
            Self::Special => "not a regular file",
            Self::Changed => "changed since the preview",
            Self::Blocked => "a file that is kept is in its way",
            Self::Other => "not held",
        })
    }
}
