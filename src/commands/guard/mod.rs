mod check;

use std::fmt::{self, Display};
use std::process::ExitCode;

use anyhow::Context;
use interlinked_config::Config;
use interlinked_config::edit::Operation;
use interlinked_install::git_hook::{GitHook, PRE_COMMIT, PRE_PUSH};
use interlinked_project::Project;
use serde::Serialize;

use crate::advice::Advise;
use crate::settings::{personal, write};
use crate::ui::{Hint, Ui, columns};

const MODE: &str = "guard_mode";

/// Have git check commits and pushes for files that another agent has reserved
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Add the check to git's pre-commit hook. What is there keeps running
    Install {
        /// What to do about a reserved file [default: as before, else warn]
        #[arg(long, value_parser = ["warn", "block"])]
        mode: Option<String>,
        /// Add it to the pre-push hook too
        #[arg(long)]
        pre_push: bool,
    },
    Check(check::Args),
    /// Show the mode, and which hooks have the check
    Status,
    /// Take the check out of git's hooks
    Uninstall,
}

#[derive(Serialize)]
struct Report {
    mode: String,
    hooks: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: &'static str,
    installed: bool,
    path: String,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Check(args) => return args.run(project, ui),
            Command::Install { mode, pre_push } => install(project, mode, pre_push, ui)?,
            Command::Uninstall => {
                hooks(project)?.iter().try_for_each(|hook| hook.uninstall().map(drop)).advise()?;
            }
            Command::Status => {}
        }
        let row = |hook: &GitHook| Row {
            name: hook.name,
            installed: hook.is_installed(),
            path: project.display(&hook.path),
        };
        ui.report(&Report {
            mode: mode(project),
            hooks: hooks(project)?.iter().map(row).collect(),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

fn install(
    project: &Project,
    given: Option<String>,
    pre_push: bool,
    ui: &mut Ui,
) -> anyhow::Result<()> {
    let mut hooks = hooks(project)?;
    hooks.retain(|hook| pre_push || hook.name == PRE_COMMIT);
    let new: Vec<_> = hooks.iter().filter(|hook| !hook.is_installed()).collect();
    let program = std::env::current_exe()?;
    let added = hooks.iter().try_for_each(|hook| hook.install(project, &program)).advise();
    if let Err(error) = added.and_then(|()| set_mode(project, given)) {
        new.iter().for_each(|hook| drop(hook.uninstall()));
        return Err(error);
    }
    for hook in hooks.iter().filter(|hook| project.is_committed(&hook.path)) {
        ui.warn(format_args!("git tracks {}, which now has changes", project.display(&hook.path)));
    }
    Ok(())
}

fn set_mode(project: &Project, given: Option<String>) -> anyhow::Result<()> {
    let mode = given.or_else(|| (mode(project) == "off").then(|| "warn".into()));
    let change = mode.map(|mode| personal(MODE, Operation::Set(mode)));
    write(project, change.as_slice()).map(drop)
}

fn hooks(project: &Project) -> anyhow::Result<Vec<GitHook>> {
    let hooks: Option<_> =
        [PRE_COMMIT, PRE_PUSH].map(|name| GitHook::find(project, name)).into_iter().collect();
    hooks.context("git finds no repository here").hint("run it in one, or name one with -C")
}

fn mode(project: &Project) -> String {
    Config::load(project).text(MODE).unwrap_or_default().into()
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = |row: &Row| if row.installed { "installed" } else { "not installed" };
        let rows = self.hooks.iter().map(|row| [row.name, state(row), &row.path]);
        f.write_str(&columns([["mode", &self.mode, ""]].into_iter().chain(rows)))
    }
}
