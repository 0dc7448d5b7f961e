//! What every kind of rewind shares: show, ask, take a checkpoint, restore, report.

use std::fmt;
use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_checkpoint::{Change, Checkpoint, Preview, Skipped, TreePath};
use interlinked_model::text::printable;
use interlinked_project::Project;
use serde::Serialize;

use super::session::Remainder;
use crate::advice::Advise;
use crate::commands::checkpoint::agent_name;
use crate::commands::checkpoint::view::{self, Recovery};
use crate::ui::{Hint, Ui, count};

#[derive(Debug, Clone, Copy, clap::Args)]
pub struct Consent {
    /// Do not ask first
    #[arg(short, long, alias = "force", short_alias = 'f')]
    pub yes: bool,
    /// Only show what would change
    #[arg(long)]
    pub dry_run: bool,
}

/// Where a rewind leads.
#[derive(Default, Serialize)]
pub struct Goal {
    /// Follows "the rewind": "to 0123456789ab", or "of session s-1".
    #[serde(skip)]
    pub phrase: String,
    /// Lines that come before a preview.
    #[serde(skip)]
    pub origin: Vec<String>,
    /// The checkpoint's.
    pub id: Option<String>,
    pub recover: Vec<Recovery>,
    #[serde(flatten)]
    pub session: Option<Remainder>,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    goal: Goal,
    dry_run: bool,
    /// The checkpoint that undoes this rewind, once it is done.
    safety_checkpoint: Option<String>,
    changes: Vec<Change>,
    kept: Vec<Skipped>,
    not_held: Vec<Skipped>,
    failed: Vec<Failure>,
}

#[derive(Serialize)]
struct Failure {
    path: TreePath,
    error: String,
}

pub fn perform(
    project: &Project,
    ui: &mut Ui,
    goal: Goal,
    preview: Preview,
    consent: Consent,
) -> anyhow::Result<ExitCode> {
    let mut report = Report::of(goal, &preview, consent.dry_run);
    if !consent.dry_run && !report.changes.is_empty() {
        if !consent.yes {
            report.ask(ui)?;
        }
        report.apply(project, preview)?;
    }
    ui.report(&report)?;
    Ok(report.exit_code())
}

impl Goal {
    pub fn checkpoint(checkpoint: &Checkpoint) -> Self {
        let (id, recover) = (&checkpoint.id, Recovery::all(checkpoint));
        Self { phrase: format!("to {id}"), id: Some(id.clone()), recover, ..Self::default() }
    }
}

impl Report {
    pub fn of(goal: Goal, preview: &Preview, dry_run: bool) -> Self {
        Self {
            goal,
            dry_run,
            safety_checkpoint: None,
            changes: preview.changes(),
            kept: preview.kept.clone(),
            not_held: preview.unheld.clone(),
            failed: Vec::new(),
        }
    }

    fn ask(&self, ui: &mut Ui) -> anyhow::Result<()> {
        if !ui.json {
            ui.print(self)?;
        }
        if !ui.can_ask() {
            return Err(anyhow!("nothing was changed, because there is no terminal to ask on"))
                .hint("add --yes to rewind, or --dry-run to only look");
        }
        ui.confirm("Rewind?")
    }

    pub fn apply(&mut self, project: &Project, preview: Preview) -> anyhow::Result<()> {
        let message = format!("before the rewind {}", self.goal.phrase);
        let outcome = preview.apply(&message, agent_name(project)).advise()?;
        let failed = outcome.failed.into_iter();
        self.failed = failed.map(|(path, e)| Failure { path, error: e.to_string() }).collect();
        self.safety_checkpoint = Some(outcome.safety.id);
        (self.changes, self.kept) = (outcome.changes, outcome.kept);
        Ok(())
    }

    pub fn exit_code(&self) -> ExitCode {
        if self.failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (phrase, files) = (printable(&self.goal.phrase), count(self.changes.len(), "file"));
        if self.safety_checkpoint.is_none() {
            self.goal.origin.iter().try_for_each(|line| writeln!(f, "{}", printable(line)))?;
        }
        match &self.safety_checkpoint {
            _ if self.changes.is_empty() => writeln!(f, "The rewind {phrase} changes no file.")?,
            None => writeln!(f, "The rewind {phrase} would change {files}:")?,
            Some(_) => writeln!(f, "The rewind {phrase} changed {files}:")?,
        }
        view::write_changes(f, &self.changes)?;
        view::write_skipped(f, "Left as they are", &self.kept)?;
        view::write_skipped(f, "Not in the checkpoint", &self.not_held)?;
        let failed = self.failed.iter().map(|one| [one.path.to_string(), one.error.clone()]);
        view::write_section(f, "Failed", failed)?;
        view::write_recoveries(f, &self.goal.recover)?;
        self.goal.session.iter().try_for_each(|session| session.fmt(f))?;
        self.safety_checkpoint
            .iter()
            .try_for_each(|id| writeln!(f, "To undo: interlinked rewind {id}"))
    }
}
