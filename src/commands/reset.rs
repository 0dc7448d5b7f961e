use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use interlinked_checkpoint::{Checkpoint, Store};
use interlinked_clients::CLIENTS;
use interlinked_config::Config;
use interlinked_evidence::Log;
use interlinked_install::Inventory;
use interlinked_project::Project;
use serde::Serialize;

use super::uninstall_hooks::uninstall;
use crate::advice::Advise;
use crate::ui::{Hint, Ui};

/// Remove the hooks, the skills, and all settings that git does not track
///
/// Without --force it only lists what would go. The record and the checkpoints stay unless you
/// add --purge.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Do it
    #[arg(long)]
    force: bool,
    /// Also delete the record and the checkpoints, for good
    #[arg(long)]
    purge: bool,
}

#[derive(Serialize)]
struct Plan {
    /// Whether it was carried out.
    ok: bool,
    purge: bool,
    /// The files that lose our entries.
    hooks: Vec<String>,
    settings: Vec<String>,
    /// These and the checkpoints go only with `purge`.
    evidence: Vec<String>,
    checkpoints: usize,
    /// What stays in any case.
    kept: Vec<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let mut inventory = Inventory::of(project);
        let log = Log::new(&Config::load(project).data_dir);
        if log.path().exists() && !log.path().starts_with(&project.config_dir) {
            inventory.kept.push(log.path().into());
        }
        let rehearsal = uninstall(project, CLIENTS, inventory.settings.clone(), true)?;
        // A reset that leaves the checkpoints alone need not fail over them.
        let checkpoints = match checkpoints(project) {
            Err(_) if !self.purge => Vec::new(),
            listed => listed?,
        };
        let names = |paths: &[PathBuf]| paths.iter().map(|path| project.display(path)).collect();
        let mut plan = Plan {
            ok: false,
            purge: self.purge,
            hooks: names(&rehearsal.files()),
            settings: names(&inventory.settings),
            evidence: names(&inventory.evidence),
            checkpoints: checkpoints.len(),
            kept: names(&inventory.kept),
        };
        if !self.force {
            ui.report(&plan)?;
            let purge = if self.purge { " --purge" } else { "" };
            return Err(anyhow!("nothing was changed"))
                .hint(format!("to go ahead, run: interlinked reset --force{purge}"));
        }

        if !ui.json {
            ui.print(&plan)?;
        }
        if self.purge {
            ui.confirm("Delete the record and the checkpoints for good?")?;
        }
        uninstall(project, CLIENTS, inventory.settings, false)?;
        if self.purge {
            purge(project, &checkpoints)?;
        }
        Inventory::remove_empty_folders(project);
        // With the evidence gone, this takes our folder and its .gitignore too.
        uninstall(project, &[], Vec::new(), false)?;
        plan.ok = true;
        ui.report_as(&plan, || "Done.".into())?;
        Ok(ExitCode::SUCCESS)
    }
}

fn checkpoints(project: &Project) -> anyhow::Result<Vec<Checkpoint>> {
    if project.repository.is_none() {
        return Ok(Vec::new());
    }
    Store::open(project).and_then(|store| store.list()).advise()
}

fn purge(project: &Project, checkpoints: &[Checkpoint]) -> anyhow::Result<()> {
    if !checkpoints.is_empty() {
        Store::open(project).and_then(|store| store.remove(checkpoints)).advise()?;
    }
    // Listed again, since removing checkpoints takes a lock, which is a file.
    Inventory::of(project).evidence.iter().try_for_each(|path| {
        delete(path)
            .with_context(|| format!("cannot delete {}", project.display(path)))
            .hint("check its permissions, and run this again")
    })
}

fn delete(path: &Path) -> std::io::Result<()> {
    if path.symlink_metadata()?.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) }
}

impl Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut evidence = self.evidence.clone();
        evidence
            .extend((self.checkpoints > 0).then(|| format!("checkpoints: {}", self.checkpoints)));
        let fate = if self.purge { "Deletes for good" } else { "Keeps, unless you add --purge" };
        let sections = [
            ("Removes our hooks, and their skills, from", &self.hooks),
            ("Deletes", &self.settings),
            (fate, &evidence),
            ("Keeps, as committed or kept elsewhere", &self.kept),
        ];
        if sections.iter().all(|(_, lines)| lines.is_empty()) {
            return writeln!(f, "Nothing of ours is here.");
        }
        for (heading, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
            writeln!(f, "{heading}:")?;
            lines.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
        }
        Ok(())
    }
}
