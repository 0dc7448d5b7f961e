//! `interlinked data`: the whole record, through one reader and one set of filter flags.

mod audit;
mod catalog;
mod checks;
mod configure;
mod files;
mod filters;
mod health;
mod hits;
mod index;
mod investigate;
mod lab;
mod maintain;
mod recurrence_inventory;
mod scan;
mod schema;
mod search;
mod sessions;
mod show;
mod status;
mod suggestions;
mod usage;

use std::process::ExitCode;

use clap::Subcommand;
use interlinked_project::Project;

use self::filters::Filters;
use crate::ui::Ui;

/// Search, sum up and look after everything that was recorded
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Box<Command>,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    Search(search::Args),
    Scan(scan::Args),
    Show(show::Args),
    Catalog(catalog::Args),
    Health(health::Args),
    Status(status::Args),
    Index(index::Args),
    Investigate(investigate::Args),
    Sessions(sessions::Args),
    Files(files::Args),
    Checks(checks::Args),
    Suggestions(suggestions::Args),
    Schema(schema::Args),
    RecurrenceInventory(recurrence_inventory::Args),
    Lab(lab::Args),
    Usage(usage::Args),
    Configure(configure::Args),
    Maintain(maintain::Args),
    Audit(audit::Args),
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        ui.working("Working on the record");
        match *self.command {
            Command::Search(args) => args.run(project, ui),
            Command::Scan(args) => args.run(project, ui),
            Command::Show(args) => args.run(project, ui),
            Command::Catalog(args) => args.run(project, ui),
            Command::Health(args) => args.run(project, ui),
            Command::Status(args) => args.run(project, ui),
            Command::Index(args) => args.run(project, ui),
            Command::Investigate(args) => args.run(project, ui),
            Command::Sessions(args) => args.run(project, ui),
            Command::Files(args) => args.run(project, ui),
            Command::Checks(args) => args.run(project, ui),
            Command::Suggestions(args) => args.run(project, ui),
            Command::Schema(args) => args.run(project, ui),
            Command::RecurrenceInventory(args) => args.run(project, ui),
            Command::Lab(args) => args.run(project, ui),
            Command::Usage(args) => args.run(project, ui),
            Command::Configure(args) => args.run(project, ui),
            Command::Maintain(args) => args.run(project, ui),
            Command::Audit(args) => args.run(project, ui),
        }
    }
}
