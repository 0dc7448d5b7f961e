mod capabilities;
mod conformance;
mod mode;
mod test;

use std::process::ExitCode;

use clap::Subcommand;
use interlinked_project::Project;

use crate::ui::Ui;

/// Inspect and tune what runs inside the hooks
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Test(test::Args),
    Mode(mode::Args),
    Conformance(conformance::Args),
    Capabilities(capabilities::Args),
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Test(args) => args.run(project, ui),
            Command::Mode(args) => args.run(project, ui),
            Command::Conformance(args) => args.run(project, ui),
            Command::Capabilities(args) => args.run(project, ui),
        }
    }
}
