mod coverage;
mod evidence;
mod functions;
mod gates;
mod warm;

use std::process::ExitCode;

use anyhow::anyhow;
use clap::Subcommand;
use interlinked_project::Project;

use crate::ui::{Hint, Ui};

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
        if self.command.is_some() && self.functions != functions::Args::default() {
            return Err(anyhow!("flags go after the subcommand"))
                .hint("write it as in `metrics functions --limit 10`");
        }
        ui.working("Measuring");
        match self.command.unwrap_or(Command::Functions(self.functions)) {
            Command::Evidence(args) => args.run(project, ui),
            Command::Coverage(args) => args.run(project, ui),
            Command::Gates(args) => args.run(project, ui),
            Command::Functions(args) => args.run(project, ui),
        }
    }
}
