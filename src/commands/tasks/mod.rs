//! `interlinked tasks`: a list of work from which each piece is taken once.

mod list;
mod view;

use std::process::ExitCode;

use clap::Subcommand;
use interlinked_project::Project;
use interlinked_store::{NewTask, Priority, Status};

use self::view::Report;
pub use self::view::headline;
use crate::advice::Advise;
use crate::desk;
use crate::flags::one_of;
use crate::ui::{Hint, Ui};
use anyhow::anyhow;

/// Share out work among the agents here; alone, it lists the tasks
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    list: list::Args,
}

#[derive(Debug, Subcommand)]
enum Command {
    List(list::Args),
    /// Add a task
    Create(Create),
    /// Show a task with its description
    Show {
        /// Its number, as `tasks list` shows it
        id: i64,
    },
    /// Take a task; of all who try, one succeeds and the others exit 1
    Claim {
        /// Its number, as `tasks list` shows it
        id: i64,
    },
    /// Mark a task as done
    Complete(Change),
    /// Open a task to everyone again
    Release(Change),
}

#[derive(Debug, clap::Args)]
struct Create {
    /// One line
    title: String,
    /// What the title leaves out
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    description: Option<String>,
    /// The only agent that may claim it
    #[arg(long, value_name = "NAME")]
    assignee: Option<String>,
    /// Its place in the list
    #[arg(long, default_value_t, value_parser = one_of::<Priority>(Priority::WORDS))]
    priority: Priority,
}

#[derive(Debug, clap::Args)]
struct Change {
    /// Its number, as `tasks list` shows it
    id: i64,
    /// Even if it is another agent's
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let command = match self.command {
            Some(_) if self.list != list::Args::default() => {
                return Err(anyhow!("flags go after the subcommand"))
                    .hint("write it as in `tasks list --status open`");
            }
            command => command.unwrap_or(Command::List(self.list)),
        };
        let (desk, me) = desk::open(project)?;
        let (verb, task) = match command {
            Command::List(args) => return args.run(&desk, ui),
            Command::Create(Create { title, description, assignee, priority }) => {
                let new = NewTask { title, description, assignee_name: assignee, priority };
                (Some("Created"), desk.create_task(&me, &new))
            }
            Command::Show { id } => (None, desk.task(id)),
            Command::Claim { id } => {
                (Some("Claimed"), desk.move_task(&me, id, Status::InProgress, false))
            }
            Command::Complete(Change { id, force }) => {
                (Some("Completed"), desk.move_task(&me, id, Status::Completed, force))
            }
            Command::Release(Change { id, force }) => {
                (Some("Released"), desk.move_task(&me, id, Status::Open, force))
            }
        };
        ui.report(&Report { task: task.advise()?, verb })?;
        Ok(ExitCode::SUCCESS)
    }
}
