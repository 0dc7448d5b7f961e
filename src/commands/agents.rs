use std::fmt;
use std::process::ExitCode;

use anyhow::Context;
use interlinked_coordination::{Agent, Board, Status};
use interlinked_project::Project;
use interlinked_store::Presence;
use jiff::Timestamp;
use serde::Serialize;

use crate::ui::{Hint, Ui, columns, lapse};

/// List the agents at work in this checkout, by the names that `send` takes
///
/// An agent is active from its first hook until its session ends, its process is gone, or it has
/// been silent for 15 minutes. With a server attached, the team's active agents follow.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Also show the last few that are no longer active
    #[arg(long)]
    all: bool,
}

#[derive(Serialize)]
struct Report {
    agents: Vec<Row>,
    teammates: Vec<interlinked_store::Agent>,
    #[serde(skip)]
    now: Timestamp,
}

#[derive(Serialize)]
struct Row {
    name: String,
    client: String,
    session: String,
    subagent: Option<String>,
    status: Status,
    since: Timestamp,
    last_seen: Timestamp,
    pid: Option<u32>,
    /// Whether it started this command.
    is_caller: bool,
    reserved: Vec<String>,
    waiting_messages: usize,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let (board, now) = (board(project)?, Timestamp::now());
        let mut agents = board.agents(now).hint(UNUSABLE)?;
        agents.retain(|agent| self.all || agent.is_active());
        let (leases, caller) = (board.leases(now)?, board.caller(&project.env, now)?);
        let row = |agent: Agent| {
            let held = leases.iter().filter(|lease| lease.holder.is(&(&agent).into()));
            Row {
                reserved: held.map(|lease| lease.path.clone()).collect(),
                waiting_messages: board.waiting(&agent.name).len(),
                is_caller: caller.as_ref().is_some_and(|caller| caller.id == agent.id),
                pid: agent.pid(),
                name: agent.name,
                client: agent.id.client,
                session: agent.id.session,
                subagent: agent.id.subagent,
                status: agent.status,
                since: agent.since,
                last_seen: agent.last_seen,
            }
        };
        let teammates = interlinked_desk::teammates(project).unwrap_or_else(|error| {
            ui.warn(format_args!("{error}; the team's agents are left out"));
            Vec::new()
        });
        ui.report(&Report { agents: agents.into_iter().map(row).collect(), teammates, now })?;
        Ok(ExitCode::SUCCESS)
    }
}

pub const UNUSABLE: &str =
    "check that you may read and write it; a client's sandbox may close .git to its commands";

pub fn board(project: &Project) -> anyhow::Result<Board> {
    let board = Board::of(project).context("there is no repository or home to keep agents in");
    board.hint("run this in a git repository, or set HOME")
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.agents.is_empty() && self.teammates.is_empty() {
            return f.write_str("No agent is active.");
        }
        let heading = ["NAME", "CLIENT", "STATUS", "LAST SEEN", "MAIL", "HOLDS"].map(String::from);
        let rows = self.agents.iter().map(|agent| {
            [
                agent.name.clone() + if agent.is_caller { " (you)" } else { "" },
                agent.client.clone(),
                agent.status.to_string(),
                lapse(agent.last_seen, self.now) + " ago",
                agent.waiting_messages.to_string(),
                match &agent.reserved[..] {
                    [first, _, _, _, ..] => {
                        format!("{first} and {} more", agent.reserved.len() - 1)
                    }
                    few => few.join(", "),
                },
            ]
        });
        let teammates = self.teammates.iter().map(|agent| {
            let Presence { client, machine, status } = agent.presence.clone();
            [
                format!("{} on {}", agent.name, machine.as_deref().unwrap_or("the server")),
                client.unwrap_or("-".into()),
                status.unwrap_or_default(),
                lapse(agent.last_active_ts, self.now) + " ago",
                String::new(),
                String::new(),
            ]
        });
        f.write_str(&columns([heading].into_iter().chain(rows).chain(teammates)))
    }
}
