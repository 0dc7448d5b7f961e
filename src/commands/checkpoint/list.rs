use std::fmt;

use interlinked_checkpoint::{Checkpoint, Store};
use interlinked_model::text::shorten;
use serde::Serialize;

use super::view::Summary;
use crate::advice::Advise;
use crate::flags::since;
use crate::ui::{Ui, columns};

const DEFAULT_LIMIT: usize = 20;

/// List this worktree's checkpoints, newest first
#[derive(Debug, Default, clap::Args)]
pub struct Args {
    /// Only this agent's
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// Only those newer than this: 90m, 1.5h, 2d or a date
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// How many to show [default: 20, and all with --json]
    #[arg(long, value_name = "COUNT")]
    limit: Option<usize>,
    /// The archived ones instead
    #[arg(long)]
    archived: bool,
}

#[derive(Serialize)]
#[serde(transparent)]
pub struct Table {
    checkpoints: Vec<Summary>,
    #[serde(skip)]
    older: usize,
}

impl Args {
    pub fn run(self, store: &Store, ui: &mut Ui) -> anyhow::Result<()> {
        let since = since(self.since.as_deref())?;
        let mut found = store.list().advise()?;
        found.retain(|one| {
            one.is_archived == self.archived
                && (self.agent.is_none() || one.agent == self.agent)
                && since.is_none_or(|since| one.timestamp >= since)
        });
        let limit = self.limit.unwrap_or(if ui.json { usize::MAX } else { DEFAULT_LIMIT });
        let (shown, older) = found.split_at(limit.min(found.len()));
        ui.report(&Table { older: older.len(), ..Table::of(store, shown) })
    }
}

impl Table {
    pub fn of(store: &Store, checkpoints: &[Checkpoint]) -> Self {
        let checkpoints = checkpoints.iter().map(|one| Summary::of(store, one)).collect();
        Self { checkpoints, older: 0 }
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.checkpoints.is_empty() && self.older == 0 {
            return writeln!(f, "No checkpoints.");
        }
        let row = |one: &Summary| {
            let changed = if one.restorable { one.changed.to_string() } else { "gone".into() };
            let (agent, message) =
                (one.agent.clone().unwrap_or_default(), shorten(&one.message, 60));
            [one.id.clone(), one.time(), one.trigger.to_string(), agent, changed, message.into()]
        };
        let head = ["ID", "TAKEN", "TRIGGER", "AGENT", "FILES", "MESSAGE"].map(String::from);
        f.write_str(&columns([head].into_iter().chain(self.checkpoints.iter().map(row))))?;
        if self.older > 0 {
            writeln!(f, "{} more; --limit shows them.", self.older)?;
        }
        Ok(())
    }
}
