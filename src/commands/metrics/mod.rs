mod coverage;
mod evidence;
mod functions;
mod gates;
mod warm;

use std::process::ExitCode;

use clap::Subcommand;
use interlinked_project::Project;

use crate::ui::Ui;

/// Measure the project's code; alone, it lists the hardest functions
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    functions: functions::Args,
}

#[derive(Debug, Subcommand)]
enum Command {
    Functions(functions::Args),
    Gates(gates::Args),
    Evidence(evidence::Args),
    Coverage(coverage::Args),
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        match self.command.unwrap_or(Command::Functions(self.functions)) {
            Command::Evidence(args) => args.run(project, ui),
            Command::Coverage(args) => args.run(project, ui),
            Command::Gates(args) => args.run(project, ui),
            Command::Functions(args) => args.run(project, ui),
        }
    }
}
