use std::fmt::{self, Display};
use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_config::Config;
use interlinked_evidence::Log;
use interlinked_evidence::upkeep::{self, Settings};
use interlinked_index::{Index, Update};
use interlinked_project::Project;
use interlinked_reader::Budget;
use interlinked_rotation::Policy;
use serde::Serialize;

use super::{configure, index};
use crate::commands::compact::{self, compact};
use crate::record::lock;
use crate::ui::{self, Hint, Ui};

/// Rotate and index the record as `data configure` says. Without --apply, only show the plan
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Carry the plan out
    #[arg(long, alias = "execute")]
    apply: bool,
    /// Rotate the logs that are due, even if auto-compact is off
    #[arg(long)]
    compact: bool,
    /// Index one batch, even if auto-index is off
    #[arg(long)]
    index: bool,
    /// Leave the index alone, even if auto-index is on
    #[arg(long, conflicts_with = "index")]
    no_index: bool,
}

#[derive(Serialize)]
struct Report {
    executed: bool,
    /// Whether the plan includes rotation.
    compact: bool,
    /// Whether it includes indexing.
    index: bool,
    #[serde(flatten)]
    rotations: compact::Report,
    indexed: Option<index::Report>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let config = Config::load(project);
        let report = self.maintain(project, &config, ui);
        if self.apply && project.is_set_up() {
            let _ = upkeep::note(&config.data_dir, report.as_ref().err().map(ui::message));
        }
        ui.report(&report?)?;
        Ok(ExitCode::SUCCESS)
    }

    fn maintain(&self, project: &Project, config: &Config, ui: &mut Ui) -> anyhow::Result<Report> {
        let settings = configure::load(&config.data_dir)?;
        let rotates = self.compact || settings.auto_compact;
        let policy = Policy {
            threshold_bytes: settings.threshold_bytes(),
            keep_bytes: u64::from(settings.keep_live_mb) << 20,
            waits_for_sync: config.syncs(),
        };
        let rotations = match (self.apply, rotates) {
            (true, false) => compact::Report { dry_run: false, logs: Vec::new() },
            _ => compact(project, config, policy, !self.apply, ui)?,
        };
        let index = self.index || settings.auto_index && !self.no_index;
        let is_due = index && self.apply && config.data_dir.is_dir();
        let indexed = is_due.then(|| index_a_batch(project, config, &settings, ui)).transpose()?;
        Ok(Report { executed: self.apply, compact: rotates, index, rotations, indexed })
    }
}

fn index_a_batch(
    project: &Project,
    config: &Config,
    settings: &Settings,
    ui: &mut Ui,
) -> anyhow::Result<index::Report> {
    // Of two sessions that end together, the second then waits instead of finding the index busy.
    let _turn = lock(project, &Log::new(&config.data_dir), ui)?;
    let budget = Budget::new(settings.index_max_mb, settings.index_max_records.into());
    let update = Update { budget: Some(budget), ..Update::default() };
    let report = index::update(project, &Index::new(&config.data_dir), &update, ui)?;
    match report.0.unreadable.first() {
        Some(problem) => Err(anyhow!("{problem}")).hint("the rest is indexed; restore that file"),
        None => Ok(report),
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.compact || !self.executed {
            self.rotations.fmt(f)?;
        }
        if !self.compact {
            writeln!(f, "Rotation is off; to include it, add --compact.")?;
        }
        match &self.indexed {
            Some(indexed) => indexed.fmt(f)?,
            None if !self.index => writeln!(f, "Indexing is off; to include it, add --index.")?,
            None if self.executed => writeln!(f, "There is nothing to index.")?,
            None => writeln!(f, "One batch of what is new would be indexed.")?,
        }
        if !self.executed {
            writeln!(f, "Nothing was changed; to carry this out, add --apply.")?;
        }
        Ok(())
    }
}
