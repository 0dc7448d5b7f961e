use std::fmt;

use interlinked_checkpoint::Store;
use serde::Serialize;

use super::current;
use super::prune::Selection;
use crate::advice::Advise;
use crate::ui::{Ui, count};

/// Take old checkpoints off the list, without removing them
///
/// Without a flag, those older than a week. They still restore, and `list --archived` shows them.
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

#[derive(Serialize)]
struct Report {
    archived: usize,
}

impl Args {
    pub fn run(mut self, store: &Store, ui: &mut Ui) -> anyhow::Result<()> {
        if self.selection.is_empty() {
            self.selection.older_than = Some("1w".into());
        }
        let chosen = self.selection.among(current(store, None)?)?;
        store.archive(&chosen).advise()?;
        ui.report(&Report { archived: chosen.len() })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Archived {}.", count(self.archived, "checkpoint"))
    }
}
