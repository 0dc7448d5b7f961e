//! One module for each command, with its arguments, its help and its body.

use std::process::ExitCode;

use clap::Subcommand;
use interlinked_project::Project;

use crate::ui::Ui;

#[derive(Debug, Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        match self {}
    }
}
