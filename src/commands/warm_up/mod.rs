mod run;

use std::fmt::{self, Display};
use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_config::edit::Operation;
use interlinked_config::{Config, Family};
use interlinked_project::Project;
use serde::Serialize;

use crate::settings::{personal, warn_of_inert, write};
use crate::ui::{Hint, Ui};

const SWITCH: &str = "warm_up";
const COMMANDS: &str = "warm_up_commands";

/// Updates QMD's index, and starts its search server unless that is running.
const QMD: [&str; 2] =
    ["qmd update", "qmd status | grep -q 'MCP:.*running' || qmd mcp --http --daemon"];

/// Run commands in the background when a session starts
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Switch it on, for you in this project, and add any commands given
    On {
        /// Lines of shell, each quoted as one argument
        commands: Vec<String>,
        /// Add the commands for this tool
        #[arg(long, value_parser = ["qmd"])]
        preset: Option<String>,
    },
    /// Switch it off, and end a command that is running. The commands are kept
    Off,
    /// What a hook runs
    #[command(hide = true)]
    Run,
}

#[derive(Serialize)]
struct Report<'a> {
    enabled: bool,
    commands: Vec<&'a str>,
    /// Where failures are written, if there have been any.
    log: Option<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        match self.command {
            Some(Command::On { mut commands, preset }) => {
                if commands.iter().any(|command| command.trim().is_empty()) {
                    return Err(anyhow!("a command is blank")).hint("give a line of shell");
                }
                commands.extend(preset.into_iter().flat_map(|_| QMD.map(String::from)));
                if commands.is_empty() && Config::load(project).texts(COMMANDS).is_empty() {
                    return Err(anyhow!("there is nothing to run"))
                        .hint("give a command, or --preset qmd");
                }
                let switch = personal(SWITCH, Operation::Switch(true));
                write(project, &[switch, personal(COMMANDS, Operation::Add(commands))])?;
            }
            Some(Command::Off) => {
                drop(write(project, &[personal(SWITCH, Operation::Switch(false))])?)
            }
            Some(Command::Run) => run::all(project)?,
            None => {}
        }
        let config = Config::load(project);
        warn_of_inert(ui, &config, &[Family::Config], SWITCH);
        let commands = config.texts(COMMANDS);
        let log =
            Some(run::log(project)).filter(|log| log.exists()).map(|log| project.display(&log));
        ui.report(&Report { enabled: config.flag(SWITCH) && !commands.is_empty(), commands, log })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Warm-up is {}.", if self.enabled { "on" } else { "off" })?;
        self.commands.iter().try_for_each(|command| writeln!(f, "  {command}"))?;
        self.log.iter().try_for_each(|log| writeln!(f, "Failures are in {log}."))
    }
}
