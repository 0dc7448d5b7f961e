mod find;
mod index;
mod models;

use std::process::ExitCode;

use clap::Subcommand;
use interlinked_project::Project;
use interlinked_semantic::{Error, Settings};

use crate::ui::{Hint, Ui};

/// Find functions by what they do, with a model that runs on this machine
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// List the models, and which are installed
    Models,
    Install(models::Install),
    Index(index::Args),
    /// Say whether the index and its model are ready, and what to do if not
    Status,
    Search(find::Search),
    Similar(find::Similar),
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let Err(error) = self.command.run(project, ui) else { return Ok(ExitCode::SUCCESS) };
        match error.downcast_ref().map(Error::next_step) {
            Some(next_step) => Err(error).hint(next_step),
            None => Err(error),
        }
    }
}

impl Command {
    fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<()> {
        let settings = &Settings::load(project)?;
        settings.warnings.iter().for_each(|warning| ui.warn(warning));
        match self {
            Self::Models => models::list(project, settings, ui),
            Self::Install(args) => args.run(project, settings, ui),
            Self::Index(args) => args.run(project, settings, ui),
            Self::Status => index::status(project, settings, ui),
            Self::Search(args) => args.run(project, settings, ui),
            Self::Similar(args) => args.run(project, settings, ui),
        }
    }
}
