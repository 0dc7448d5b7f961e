//! What an install did, and what is left for the person to do.

use std::fmt::{self, Display};
use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_config::Command;
use interlinked_install::Outcome;
use interlinked_install::health::{self, Check, Status};
use interlinked_model::text::printable;
use interlinked_project::{Project, files};
use serde::Serialize;

use crate::ui::{Hint, Ui, count};

#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(skip)]
    pub(super) project: &'a Project,
    /// Whether no check failed.
    pub(super) ok: bool,
    pub(super) dry_run: bool,
    pub(super) clients: Vec<Outcome>,
    /// The folders that hold our skills.
    pub(super) skills: Vec<&'static str>,
    pub(super) checks: Vec<Check>,
    /// What the settings have the hooks run, if any hook is new.
    pub(super) commands: Vec<Command>,
    pub(super) lapsed: &'static [&'static str],
    /// The runners that stay with the TypeScript tool.
    pub(super) unsupported: Vec<String>,
    pub(super) diff: Option<String>,
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.diff.as_deref().unwrap_or_default())?;
        self.clients.iter().try_for_each(|client| self.client(client, f))?;
        if !self.skills.is_empty() {
            writeln!(f, "Skills for the agents: {}", self.skills.join(", "))?;
        }
        if !self.commands.is_empty() {
            writeln!(f, "\nThe settings have the hooks run these. Remove any that are not yours:")?;
        }
        for Command { source, key, line } in &self.commands {
            writeln!(f, "  - {key} in {source}: {}", printable(line))?;
        }
        if !self.lapsed.is_empty() {
            writeln!(f, "\nThis replaces the TypeScript tool's hooks. These protections lapse:")?;
            self.lapsed.iter().try_for_each(|protection| writeln!(f, "  - {protection}"))?;
        }
        if !self.unsupported.is_empty() {
            writeln!(f, "\nThe TypeScript tool's hooks stay for: {}", self.unsupported.join(", "))?;
        }
        let is_left = |c: &&Check| c.status != Status::Pass && c.name != health::SELF_TEST;
        for (at, check) in self.checks.iter().filter(is_left).enumerate() {
            if at == 0 {
                writeln!(f, "\nStill to do:")?;
            }
            writeln!(f, "  - {}: {}", check.message, check.fix.as_deref().unwrap_or_default())?;
        }
        if self.dry_run {
            writeln!(f, "Dry run: nothing was written.")?;
        }
        Ok(())
    }
}

impl Report<'_> {
    /// Prints the report, and fails if a check did. The `excused` checks find what the command
    /// has promised to leave as it is, so they only warn.
    pub fn conclude(&self, excused: &[&str], ui: &mut Ui) -> anyhow::Result<ExitCode> {
        ui.report(self)?;
        self.verdict(excused, ui)
    }

    /// As `conclude`, for a report that has been printed.
    pub fn verdict(&self, excused: &[&str], ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let failed = self.checks.iter().filter(|check| check.status == Status::Fail);
        let (excused, fatal): (Vec<_>, Vec<_>) = failed.partition(|c| excused.contains(&c.name));
        excused.iter().for_each(|check| ui.warn(format_args!("not guarded: {}", check.message)));
        let Some(check) = fatal.first() else { return Ok(ExitCode::SUCCESS) };
        Err(anyhow!("the hooks are installed, but {}", check.message))
            .hint(check.fix.clone().unwrap_or_default())
    }

    fn client(&self, client: &Outcome, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Outcome { title, events, scope, .. } = client;
        let file = self.project.display(&client.settings_path);
        let state = match (client.changed, self.dry_run) {
            (false, _) => "unchanged",
            (true, true) => "to install",
            (true, false) => "installed",
        };
        let hooks = count(*events, "hook");
        writeln!(f, "{title}: {hooks} {state} in {file} ({scope} scope)")?;
        let target = files::resolve(&client.settings_path);
        if client.settings_path.starts_with(&self.project.root) && target != client.settings_path {
            writeln!(f, "  a symlink leads from there to {}", self.project.display(&target))?;
        }
        for path in &client.removed_from {
            writeln!(f, "  moved from {}", self.project.display(path))?;
        }
        write_leftovers(self.project, client, f)?;
        if let Some(path) = &client.repaired {
            writeln!(f, "  `[features] hooks` set to true in {}", self.project.display(path))?;
        }
        if client.is_tracked {
            writeln!(f, "  git tracks that file; use `--scope project` for entries to commit")?;
        }
        let checks = self.checks.iter().filter(|check| check.client == Some(client.runner));
        let is_inert = checks.clone().any(|check| check.status == Status::Fail);
        for check in checks.filter(|check| check.name == health::SELF_TEST) {
            writeln!(f, "  self-test: {}", check.message)?;
        }
        if is_inert {
            writeln!(f, "  NOT GUARDED")?;
        }
        Ok(())
    }
}

/// Says what would have been removed, and why it stays.
pub fn write_leftovers(
    project: &Project,
    client: &Outcome,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let title = client.title;
    for path in &client.left_edited {
        writeln!(f, "{title}: {} has been edited, so it stays", project.display(path))?;
    }
    if !client.left_for.is_empty() {
        let others: Vec<_> = client.left_for.iter().map(|path| project.display(path)).collect();
        writeln!(f, "{title}: the hooks in your home stay, for {}", others.join(", "))?;
    }
    Ok(())
}
