mod capabilities;
mod conformance;
mod coverage;
mod daemon;
mod latency;
mod mode;
mod reap;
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
    Coverage(coverage::Args),
    Latency(latency::Args),
    /// Start the daemon, which does slow work in the background. Exits 78 if it cannot start
    Start(daemon::Start),
    /// Stop the daemon
    Stop,
    /// Stop the daemon, and start it again
    Restart(daemon::Start),
    /// Show whether the daemon is running. Exits 1 if it does not answer
    Status,
    Reap(reap::Args),
    /// Check the edits that hooks have queued. The daemon runs this
    #[command(hide = true)]
    CheckEdits,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        match self.command {
            Command::Test(args) => args.run(project, ui),
            Command::Mode(args) => args.run(project, ui),
            Command::Conformance(args) => args.run(project, ui),
            Command::Capabilities(args) => args.run(project, ui),
            Command::Coverage(args) => args.run(project, ui),
            Command::Latency(args) => args.run(project, ui),
            Command::Start(args) => args.run(project, ui),
            Command::Stop => daemon::stop(project, ui),
            Command::Restart(args) => args.restart(project, ui),
            Command::Status => daemon::status(project, ui),
            Command::CheckEdits => {
                Ok(interlinked_checks::work(project).map(|()| ExitCode::SUCCESS)?)
            }
            Command::Reap(args) => args.run(project, ui),
        }
    }
}
