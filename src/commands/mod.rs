//! One module for each command, with its arguments, its help and its body.

mod logs;

use std::process::ExitCode;

use clap::Subcommand;
use interlinked_project::Project;

use crate::ui::Ui;

#[derive(Debug, Subcommand)]
pub enum Command {
    Logs(logs::Args),
}

impl Command {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        match self {
            Self::Logs(args) => args.run(project, ui),
        }
    }
}
