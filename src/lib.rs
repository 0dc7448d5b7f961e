//! The `interlinked` command line: everything except answering hooks.
//!
//! [`main`] parses the arguments and runs one of `commands`, which prints through `ui`. This is a
//! library only so that tests can walk the tree of commands that [`help`] builds.

mod advice;
mod chores;
mod commands;
mod desk;
mod flags;
pub mod help;
mod installer;
mod ledger;
mod profile;
mod record;
mod server;
mod settings;
mod ui;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::{FromArgMatches, Parser};
use interlinked_project::{Environment, Project};

use crate::ui::{Hint, Ui};

/// Stops AI coding agents from losing your work, and records what they did.
#[derive(Debug, Parser)]
#[command(version, max_term_width = 100)]
struct Cli {
    /// Run as if started in this folder
    #[arg(short = 'C', global = true, value_name = "FOLDER", display_order = 900)]
    folder: Option<PathBuf>,

    /// Print the result, or the error, as JSON
    #[arg(long, global = true, display_order = 900)]
    json: bool,

    #[command(subcommand)]
    command: Option<commands::Command>,
}

pub fn main() -> ExitCode {
    match parse() {
        Ok(cli) => {
            let mut ui = Ui::new(cli.json);
            run(cli, &mut ui).unwrap_or_else(|error| ui.fail(&error))
        }
        Err(error) => {
            let mut flags = std::env::args_os().take_while(|word| word != "--");
            Ui::new(flags.any(|word| word == "--json")).explain_usage(&error)
        }
    }
}

/// Only the command that was named is built, since building all takes longer than a search. Help,
/// aliases and suggestions need the others too.
fn parse() -> Result<Cli, clap::Error> {
    Cli::try_parse().or_else(|_| Cli::from_arg_matches(&help::command().try_get_matches()?))
}

fn run(cli: Cli, ui: &mut Ui) -> anyhow::Result<ExitCode> {
    if let Some(folder) = &cli.folder {
        std::env::set_current_dir(folder)
            .with_context(|| format!("cannot enter {}", folder.display()))
            .hint("give -C a folder in your repository")?;
    }
    let start = std::env::current_dir()
        .context("cannot find the current folder")
        .hint("change to a folder that exists, or name one with -C")?;
    let project = Project::discover(&start, Environment::of_process());
    match cli.command.or_else(|| commands::Command::unnamed(&project, ui)) {
        Some(command) => command.run(&project, ui),
        None => {
            ui.print(help::command().render_help())?;
            Ok(ExitCode::SUCCESS)
        }
    }
}
