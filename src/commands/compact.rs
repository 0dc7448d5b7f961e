use std::fmt::{self, Display};
use std::process::ExitCode;

use anyhow::Context;
use interlinked_config::Config;
use interlinked_evidence::Log;
use interlinked_project::Project;
use interlinked_rotation::{Error, Policy, Rotation, Skip, preview, rotate};
use serde::Serialize;

use crate::record::lock;
use crate::ui::{Hint, Ui, size};

/// Move the older part of the logs into gzip archives. Nothing is lost
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only show what would be archived
    #[arg(long)]
    dry_run: bool,
    /// Keep this many MiB of each log's end uncompressed
    #[arg(long, alias = "keep-recent-mb", default_value = "2", value_name = "MIB", value_parser = mebibytes)]
    keep_live_mb: u64,
    /// Also archive rows that the server does not have yet. They are sent from the archive
    #[arg(long)]
    all: bool,
}

#[derive(Serialize)]
pub struct Report {
    pub dry_run: bool,
    pub logs: Vec<Rotation>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let config = Config::load(project);
        let waits_for_sync = !self.all && config.syncs();
        let policy = Policy { threshold_bytes: 0, keep_bytes: self.keep_live_mb, waits_for_sync };
        ui.working("Archiving");
        let report = compact(project, &config, policy, self.dry_run, ui)?;
        ui.report(&report)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn mebibytes(text: &str) -> Result<u64, &'static str> {
    let count = text.parse::<f64>().ok().filter(|count| count.is_finite() && *count >= 0.0);
    count.map(|count| (count * f64::from(1 << 20)) as u64).ok_or("give a number such as 2 or 0.5")
}

/// Rotates each log that `policy` finds due.
pub fn compact(
    project: &Project,
    config: &Config,
    policy: Policy,
    dry_run: bool,
    ui: &mut Ui,
) -> anyhow::Result<Report> {
    let mut logs = Vec::from(Log::all(&config.data_dir));
    logs.retain(|log| log.size() > 0);
    let lock = logs.first().filter(|_| !dry_run).map(|log| lock(project, log, ui)).transpose()?;
    let one = |log: &Log| {
        let done = match &lock {
            Some(lock) => rotate(log, policy, lock),
            None => preview(log, policy),
        };
        let hint = match done {
            Err(Error::Manifest(_)) => "move it aside, and it is rebuilt from the archives",
            Err(Error::Cursor(_)) => "to archive regardless, run: interlinked compact --all",
            _ => "no row was lost; remove the cause and run this again",
        };
        done.with_context(|| format!("cannot compact {}", project.display(log.path()))).hint(hint)
    };
    Ok(Report { dry_run, logs: logs.iter().map(one).collect::<Result<_, _>>()? })
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.logs.is_empty() {
            return writeln!(f, "Nothing is recorded here.");
        }
        let (settled, moved, stays) = match self.dry_run {
            true => ("would settle", "would move", "would stay"),
            false => ("settled", "moved", "stay"),
        };
        for done in &self.logs {
            let (log, live) = (done.log, size(done.live_after_bytes));
            if done.recovered {
                writeln!(f, "{log}: {settled} a rotation that was interrupted")?;
            }
            let why = match done.reason {
                None => {
                    let (rows, text) = (done.archived_records, size(done.archived_bytes));
                    let (file, packed) = (done.segment.as_deref(), size(done.gz_bytes));
                    let archive = format!("archive/{} ({packed})", file.unwrap_or_default());
                    writeln!(
                        f,
                        "{log}: {moved} {rows} rows ({text}) to {archive}; {live} {stays} live"
                    )?;
                    continue;
                }
                Some(Skip::Empty) => "it is empty",
                Some(Skip::BelowThreshold) => "it is below the size at which it is rotated",
                Some(Skip::AllRecent) => "all of it is within the end that stays live",
                Some(Skip::NotSynced) => {
                    "the server does not have its older rows yet (`compact --all` does not wait)"
                }
            };
            writeln!(f, "{log}: nothing to archive in {live}; {why}")?;
        }
        Ok(())
    }
}
