use std::fmt;
use std::process::ExitCode;

use clap::{Subcommand, value_parser};
use interlinked_model::text::shorten;
use interlinked_project::Project;
use interlinked_protocol::{Recent, RecentEvent};
use serde::Serialize;

use crate::advice::Advise;
use crate::server;
use crate::ui::{Ui, columns, local_time};

/// Look at the team's activity on the server
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// The latest events of the whole workspace
    Recent {
        /// How many to show, up to 200
        #[arg(long, value_name = "COUNT", default_value_t = 20, value_parser = value_parser!(u32).range(1..=200))]
        limit: u32,
    },
}

#[derive(Serialize)]
struct Report(Recent);

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let Action::Recent { limit } = self.action;
        ui.report(&Report(server::attached(project)?.recent(limit).advise()?))?;
        Ok(ExitCode::SUCCESS)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.events.is_empty() {
            return f.write_str("The server has no activity for this workspace.");
        }
        let row = |event: &RecentEvent| {
            let RecentEvent { user, agent_name, event_type, tool_name, decision, .. } = event;
            let time = event.created_at.map(local_time);
            [&time, user, agent_name, event_type, tool_name, decision, &event.tool_input_summary]
                .map(|cell| shorten(cell.as_deref().unwrap_or("-"), 60).into_owned())
        };
        let heading = ["TIME", "USER", "AGENT", "EVENT", "TOOL", "VERDICT", "SUMMARY"];
        let rows = self.0.events.iter().rev().map(row);
        f.write_str(&columns([heading.map(String::from)].into_iter().chain(rows)))
    }
}
