//! `interlinked cowork`: the guard as a plugin, where no settings file can hold a hook.

mod capabilities;
mod package;
mod report;

use std::process::ExitCode;

use clap::Subcommand;
use interlinked_project::Project;

use crate::ui::Ui;

/// Build the plugin for Claude Cowork, and check what it did there
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Package(package::Args),
    /// Show what the plugin does, and how well each thing is proven
    Capabilities,
    Report(report::Args),
}

impl Args {
    pub fn run(self, _: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Package(args) => args.run(ui),
            Command::Capabilities => capabilities::run(ui),
            Command::Report(args) => args.run(ui),
        }
    }
}
