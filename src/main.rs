//! The `interlinked` command line: everything except answering hooks.

mod commands;
mod desk;
mod installer;
mod ledger;
mod profile;
mod server;
mod ui;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{CommandFactory, FromArgMatches, Parser};
use interlinked_project::{Environment, Project};

use crate::ui::{Hint, Ui};

/// Stops AI coding agents from losing your work, and records what they did.
#[derive(Debug, Parser)]
#[command(version, max_term_width = 100)]
struct Cli {
    /// Run as if started in this folder
    #[arg(short = 'C', global = true, value_name = "FOLDER")]
    folder: Option<PathBuf>,
    /// Print the result as JSON, and an error as {"error", "details"} on stderr
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<commands::Command>,
}

fn main() -> ExitCode {
    let cli = parse();
    let mut ui = Ui::new(cli.json);
    run(cli, &mut ui).unwrap_or_else(|error| ui.fail(&error))
}

/// Only the command that was named is built, since building all takes longer than a search. Help,
/// aliases and suggestions need the others too.
fn parse() -> Cli {
    let thorough = |_| Cli::from_arg_matches(&whole_cli().get_matches());
    Cli::try_parse().or_else(thorough).unwrap_or_else(|error| error.exit())
}

fn whole_cli() -> clap::Command {
    let mut cli = Cli::command();
    cli.build();
    cli
}

fn run(cli: Cli, ui: &mut Ui) -> anyhow::Result<ExitCode> {
    if let Some(folder) = &cli.folder {
        std::env::set_current_dir(folder)
            .with_context(|| format!("cannot enter {}", folder.display()))
            .hint("give -C a folder in your repository")?;
    }
    let start = std::env::current_dir().context("cannot find the current folder")?;
    let project = Project::discover(&start, Environment::of_process());
    match cli.command.or_else(|| commands::Command::unnamed(&project, ui)) {
        Some(command) => command.run(&project, ui),
        None => {
            ui.print(whole_cli().render_help())?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
