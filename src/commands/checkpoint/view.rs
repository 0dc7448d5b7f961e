//! How checkpoints and their files are shown, as text and as JSON.

use std::fmt;

use interlinked_checkpoint::{
    Action, Change, Checkpoint, Saved, SavedKind, Skipped, Store, TreePath, Trigger,
};
use interlinked_model::text::{printable, shell_quote};
use jiff::Timestamp;
use serde::Serialize;

use crate::advice::Advise;
use crate::ui::{columns, local_time};

/// Of a longer list of files, the rest are only counted.
const MAX_LISTED: usize = 200;

#[derive(Serialize)]
pub struct Summary {
    pub id: String,
    pub timestamp: Timestamp,
    pub trigger: Trigger,
    pub message: String,
    pub session_id: Option<String>,
    pub agent: Option<String>,
    pub base_commit: Option<String>,
    pub branch: Option<String>,
    pub changed: usize,
    pub restorable: bool,
    pub archived: bool,
}

#[derive(Serialize)]
pub struct Detail {
    #[serde(flatten)]
    pub summary: Summary,
    #[serde(rename = "ref")]
    pub reference: Option<String>,
    pub files_changed: Vec<TreePath>,
    pub skipped: Vec<Skipped>,
    pub recover: Vec<Recovery>,
}

/// Something that `rewind` leaves alone, and the git command that brings it back.
#[derive(Serialize)]
pub struct Recovery {
    what: String,
    command: String,
}

impl Summary {
    pub fn of(store: &Store, checkpoint: &Checkpoint) -> Self {
        Self {
            id: checkpoint.id.clone(),
            timestamp: checkpoint.timestamp,
            trigger: checkpoint.trigger,
            message: checkpoint.message.clone(),
            session_id: checkpoint.session.clone(),
            agent: checkpoint.agent.clone(),
            base_commit: checkpoint.base_commit.clone(),
            branch: checkpoint.branch.clone(),
            changed: checkpoint.changed,
            restorable: store.is_restorable(checkpoint),
            archived: checkpoint.is_archived,
        }
    }

    pub fn time(&self) -> String {
        local_time(self.timestamp)
    }
}

impl Detail {
    pub fn of(store: &Store, checkpoint: &Checkpoint) -> anyhow::Result<Self> {
        Ok(Self {
            summary: Summary::of(store, checkpoint),
            reference: checkpoint.reference(),
            files_changed: store.files_changed(checkpoint).advise()?,
            skipped: checkpoint.skipped.clone(),
            recover: Recovery::all(checkpoint),
        })
    }
}

impl Recovery {
    pub fn all(checkpoint: &Checkpoint) -> Vec<Self> {
        let index = checkpoint.staged_tree().map(|tree| Self {
            what: "what was staged".into(),
            command: format!("git read-tree --reset {}", shell_quote(&tree)),
        });
        index.into_iter().chain(checkpoint.saved.iter().map(Self::of)).collect()
    }

    fn of(Saved { kind, name, commit }: &Saved) -> Self {
        let (what, command) = match kind {
            SavedKind::Branch => ("a branch", "branch"),
            SavedKind::Stash => ("a stash entry", "stash store -m"),
        };
        Self { what: what.into(), command: format!("git {command} {} {commit}", shell_quote(name)) }
    }
}

pub fn write_changes(f: &mut fmt::Formatter<'_>, changes: &[Change]) -> fmt::Result {
    let row = |change: &Change| {
        let verb = match change.action {
            Action::Create => "create",
            Action::Modify => "modify",
            Action::Delete => "delete",
        };
        [verb.into(), change.path.to_string()]
    };
    write_rows(f, changes.iter().map(row))
}

pub fn write_skipped(f: &mut fmt::Formatter<'_>, title: &str, files: &[Skipped]) -> fmt::Result {
    write_section(f, title, files.iter().map(|one| [one.path.to_string(), one.reason.to_string()]))
}

pub fn write_recoveries(f: &mut fmt::Formatter<'_>, all: &[Recovery]) -> fmt::Result {
    let rows = all.iter().map(|one| [one.what.clone(), one.command.clone()]);
    write_section(f, "A rewind restores only files. Git can also bring back", rows)
}

/// Nothing, if there are no rows.
pub fn write_section<const N: usize>(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    rows: impl ExactSizeIterator<Item = [String; N]>,
) -> fmt::Result {
    if rows.len() > 0 {
        writeln!(f, "{}:", printable(title))?;
    }
    write_rows(f, rows)
}

fn write_rows<const N: usize>(
    f: &mut fmt::Formatter<'_>,
    rows: impl ExactSizeIterator<Item = [String; N]>,
) -> fmt::Result {
    let rest = rows.len().saturating_sub(MAX_LISTED);
    columns(rows.take(MAX_LISTED)).lines().try_for_each(|line| writeln!(f, "  {line}"))?;
    if rest > 0 {
        writeln!(f, "  and {rest} more, which --json lists")?;
    }
    Ok(())
}
