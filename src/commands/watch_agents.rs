use std::collections::BTreeSet;
use std::fmt;
use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use interlinked_desk::Desk;
use interlinked_project::Project;
use interlinked_store::{Message, Task, TaskCounts};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::logs::{inert_json, local_time};
use super::{inbox, tasks};
use crate::desk::{self, Advise};
use crate::ui::Ui;

/// Print messages, changes to tasks, and agents coming and going, until interrupted
///
/// It marks nothing as read. With --json, each event is one line.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// How often to look, from 0.1 to 3600
    #[arg(long, default_value = "2", value_name = "SECONDS", value_parser = seconds)]
    interval: Duration,
    /// Print only the summary line, whenever it changes
    #[arg(long)]
    short: bool,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event<'a> {
    Summary(&'a Summary),
    Task { task: &'a Task },
    Message { message: &'a Message },
    AgentJoined { name: &'a str },
    AgentLeft { name: &'a str },
}

#[derive(PartialEq, Serialize)]
struct Summary {
    agent_name: String,
    unread_count: i64,
    tasks: TaskCounts,
    /// The active ones.
    agents: BTreeSet<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let (desk, me) = desk::open(project)?;
        let mut cursor = desk.store(async |store| store.cursor().await).advise()?;
        let mut before = Summary::of(&desk, &me).advise()?;
        print(ui, Event::Summary(&before))?;
        while ui.has_reader() {
            thread::sleep(self.interval);
            let now = Summary::of(&desk, &me).advise()?;
            if !self.short {
                let changes = desk.store(async |store| store.changes(cursor).await).advise()?;
                let joined = now.agents.difference(&before.agents);
                let left = before.agents.difference(&now.agents);
                (joined.map(|name| Event::AgentJoined { name }))
                    .chain(changes.tasks.iter().map(|task| Event::Task { task }))
                    .chain(changes.messages.iter().map(|message| Event::Message { message }))
                    .chain(left.map(|name| Event::AgentLeft { name }))
                    .try_for_each(|event| print(ui, event))?;
                cursor = changes.cursor;
            } else if now != before {
                print(ui, Event::Summary(&now))?;
            }
            before = now;
        }
        Ok(ExitCode::SUCCESS)
    }
}

impl Summary {
    fn of(desk: &Desk, name: &str) -> interlinked_desk::Result<Self> {
        desk.settle()?;
        let active = desk.agents()?.into_iter().filter(interlinked_coordination::Agent::is_active);
        Ok(Self {
            agent_name: name.into(),
            unread_count: desk.store(async |store| store.unread_count(name).await)?,
            tasks: desk.store(async |store| store.task_counts().await)?,
            agents: active.map(|agent| agent.name).collect(),
        })
    }
}

fn print(ui: &mut Ui, event: Event) -> anyhow::Result<()> {
    Ok(ui.print(match ui.json {
        true => inert_json(&serde_json::to_string(&event)?),
        false => format!("{}  {event}", local_time(Timestamp::now(), &TimeZone::system())),
    })?)
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds =
        text.trim_end_matches('s').parse().ok().filter(|seconds| (0.1..=3600.0).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds from 0.1 to 3600")
}

impl fmt::Display for Event<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Summary(Summary { agent_name, unread_count, tasks, agents }) => {
                let TaskCounts { open, in_progress, completed } = tasks;
                let names: Vec<_> = agents.iter().map(String::as_str).collect();
                let names = if names.is_empty() { "none".into() } else { names.join(", ") };
                write!(
                    f,
                    "tasks: {open} open, {in_progress} in progress, {completed} completed; "
                )?;
                write!(f, "unread for {agent_name}: {unread_count}; agents: {names}")
            }
            Self::Task { task } => write!(f, "task {}", tasks::headline(task)),
            Self::Message { message } => write!(f, "message {}", inbox::headline(message)),
            Self::AgentJoined { name } => write!(f, "agent {name} is active"),
            Self::AgentLeft { name } => write!(f, "agent {name} is gone"),
        }
    }
}
