use std::fmt;

use interlinked_checkpoint::{Change, Store};
use serde::Serialize;

use super::view;
use crate::advice::Advise;
use crate::ui::Ui;

/// List the files that differ between two checkpoints
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The earlier one's id, or the start of it
    from: String,
    /// The later one's
    to: String,
}

#[derive(Serialize)]
struct Report {
    from: String,
    to: String,
    changes: Vec<Change>,
    /// The git command that shows the lines.
    diff: String,
}

impl Args {
    pub fn run(self, store: &Store, ui: &mut Ui) -> anyhow::Result<()> {
        let (from, to) = (store.find(&self.from).advise()?, store.find(&self.to).advise()?);
        let changes = store.compare(&from, &to).advise()?;
        let diff =
            format!("git diff {} {}", store.tree(&from).advise()?, store.tree(&to).advise()?);
        ui.report(&Report { from: from.id, to: to.id, changes, diff })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { from, to, changes, diff } = self;
        if changes.is_empty() {
            return writeln!(f, "{from} and {to} hold the same files.");
        }
        writeln!(f, "From {from} to {to}:")?;
        view::write_changes(f, changes)?;
        writeln!(f, "To see the lines: {diff}")
    }
}
