use std::fmt;
use std::process::ExitCode;

use interlinked_desk::Desk;
use interlinked_store::{Priority, Status, TaskPage, TaskQuery};
use serde::Serialize;

use super::view::{Details, headline};
use crate::advice::Advise;
use crate::flags::{one_of, page_size};
use crate::ui::{Ui, columns};

/// List tasks: the unfinished by priority, then the latest completed
#[derive(Debug, Default, PartialEq, clap::Args)]
#[group(id = "list")]
pub struct Args {
    /// Only tasks in this state
    #[arg(long, value_parser = one_of::<Status>(Status::WORDS))]
    status: Option<Status>,
    /// Only this agent's
    #[arg(long, value_name = "NAME")]
    assignee: Option<String>,
    /// Only tasks of this priority
    #[arg(long, value_parser = one_of::<Priority>(Priority::WORDS))]
    priority: Option<Priority>,
    /// How many to show, up to 1000 [default: 50]
    #[arg(long, value_name = "COUNT", value_parser = page_size())]
    limit: Option<u32>,
    /// Print one brief line for each, with no heading
    #[arg(long)]
    short: bool,
    /// Print each as `tasks show` does
    #[arg(long, conflicts_with = "short")]
    full: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    page: TaskPage,
    #[serde(skip)]
    args: Args,
}

impl Args {
    pub fn run(self, desk: &Desk, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let Self { status, priority, limit, .. } = self;
        let query = TaskQuery { status, priority, limit, assignee_name: self.assignee.clone() };
        let page = desk.tasks(&query).advise()?;
        ui.report(&Report { page, args: self })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { page: TaskPage { tasks, has_more }, args } = self;
        let is_filtered =
            args.status.is_some() || args.assignee.is_some() || args.priority.is_some();
        if args.short {
            return tasks.iter().try_for_each(|task| writeln!(f, "{}", headline(task)));
        } else if tasks.is_empty() && is_filtered {
            writeln!(f, "No task matches.")?;
        } else if tasks.is_empty() {
            writeln!(f, "There are no tasks. To add one, run: interlinked tasks create <title>")?;
        } else if args.full {
            let details: Vec<_> = tasks.iter().map(|task| Details(task).to_string()).collect();
            f.write_str(&details.join("\n"))?;
        } else {
            let rows = tasks.iter().map(|task| {
                let assignee = task.assignee_name.as_deref().unwrap_or("-");
                let id = task.id.to_string();
                [&id, task.status.as_str(), task.priority.as_str(), assignee, &task.title]
                    .map(String::from)
            });
            let heading = ["ID", "STATUS", "PRIORITY", "ASSIGNEE", "TITLE"].map(String::from);
            f.write_str(&columns([heading].into_iter().chain(rows)))?;
        }
        if *has_more {
            writeln!(f, "There are more; raise --limit, or filter.")?;
        }
        Ok(())
    }
}
