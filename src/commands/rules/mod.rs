pub mod catalogue;
mod history;
mod list;
mod replay;
mod show;
mod switch;

use std::process::ExitCode;

use clap::Subcommand;
use interlinked_config::Config;
use interlinked_project::Project;
use jiff::Timestamp;

use crate::ui::Ui;

/// List, switch and try out the guard's rules
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    List(list::Args),
    Show(show::Args),
    /// Switch rules off
    Disable(switch::Args),
    /// Switch rules on again
    Enable(switch::Args),
    Replay(replay::Args),
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        match self.command.unwrap_or(Command::List(list::Args {})) {
            Command::List(args) => args.run(project, ui),
            Command::Show(args) => args.run(project, ui),
            Command::Disable(args) => args.disable(project, ui),
            Command::Enable(args) => args.enable(project, ui),
            Command::Replay(args) => args.run(project, ui),
        }
    }
}

/// Warns of what is wrong in the files that hold rules.
fn warn_of_problems(ui: &mut Ui, project: &Project, config: &Config, now: Timestamp) {
    let problems = catalogue::problems(project, config, now);
    problems.iter().filter(|p| p.source.contains("-rules.")).for_each(|problem| ui.warn(problem));
}
