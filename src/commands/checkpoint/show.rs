use std::fmt;

use interlinked_checkpoint::Store;

use super::view::{self, Detail};
use crate::advice::Advise;
use crate::ui::{Ui, columns};

/// Show what a checkpoint holds, and what it does not
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Its id, or the start of it
    id: String,
}

impl Args {
    pub fn run(self, store: &Store, ui: &mut Ui) -> anyhow::Result<()> {
        ui.report(&Detail::of(store, &store.find(&self.id).advise()?)?)
    }
}

impl fmt::Display for Detail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let summary = &self.summary;
        let facts = [
            ("Checkpoint", Some(summary.id.clone())),
            ("Message", Some(summary.message.clone()).filter(|message| !message.is_empty())),
            ("Taken", Some(format!("{} ({})", summary.time(), summary.trigger))),
            ("Agent", summary.agent.clone()),
            ("Session", summary.session_id.clone()),
            ("Branch", summary.branch.clone()),
            ("Commit", summary.base_commit.clone()),
            ("Ref", self.reference.clone()),
        ];
        f.write_str(&columns(
            facts.iter().filter_map(|(name, fact)| Some([name, fact.as_deref()?])),
        ))?;
        if !summary.restorable {
            writeln!(f, "Git no longer has its files.")?;
        }
        view::write_section(
            f,
            "Changed",
            self.files_changed.iter().map(|path| [path.to_string()]),
        )?;
        view::write_skipped(f, "Not in it", &self.skipped)?;
        view::write_recoveries(f, &self.recover)
    }
}
