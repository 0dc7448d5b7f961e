//! One module for each command, with its arguments, its help and its body.

mod disable;
mod doctor;
mod enable;
mod install_hooks;
mod logs;
mod status;
mod uninstall_hooks;

use std::process::ExitCode;

use clap::Subcommand;
use interlinked_project::Project;

use crate::ui::Ui;

#[derive(Debug, Subcommand)]
pub enum Command {
    Enable(enable::Args),
    Disable(disable::Args),
    Doctor(doctor::Args),
    InstallHooks(install_hooks::Args),
    UninstallHooks(uninstall_hooks::Args),
    Logs(logs::Args),
    Status(status::Args),
}

impl Command {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        match self {
            Self::Enable(args) => args.run(project, ui),
            Self::Disable(args) => args.run(project, ui),
            Self::Doctor(args) => args.run(project, ui),
            Self::InstallHooks(args) => args.run(project, ui),
            Self::UninstallHooks(args) => args.run(project, ui),
            Self::Logs(args) => args.run(project, ui),
            Self::Status(args) => args.run(project, ui),
        }
    }
}
