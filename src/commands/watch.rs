use std::collections::BTreeSet;
use std::process::ExitCode;
use std::time::Duration;
use std::{fmt, mem, thread};

use interlinked_desk::{Desk, Error};
use interlinked_project::Project;
use interlinked_store::{Message, Task, TaskCounts};
use jiff::Timestamp;
use serde::Serialize;

use super::{inbox, tasks};
use crate::advice::Advise;
use crate::ui::{Ui, local_time};
use crate::{desk, flags};

/// Print messages, changes to tasks, and agents coming and going, until interrupted
///
/// It marks nothing as read. With --json, each event is one line.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// How often to look, from 0.1s to 1h
    #[arg(long, default_value = "2s", value_name = "DURATION", value_parser = flags::interval)]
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
        let mut cursor = desk.cursor().advise()?;
        let mut before = Summary::of(&desk, &me).advise()?;
        print(ui, Event::Summary(&before))?;
        let mut is_cut_off = false;
        while ui.has_reader() {
            thread::sleep(self.interval);
            let look = || Ok((Summary::of(&desk, &me)?, desk.changes(cursor)?));
            let (now, changes) = match look() {
                Err(Error::Team(error)) if error.is_passing() => {
                    if !mem::replace(&mut is_cut_off, true) {
                        ui.warn(format_args!("{error}; still trying"));
                    }
                    continue;
                }
                seen => seen.advise()?,
            };
            (cursor, is_cut_off) = (changes.cursor, false);
            if !self.short {
                let joined = now.agents.difference(&before.agents);
                let left = before.agents.difference(&now.agents);
                (joined.map(|name| Event::AgentJoined { name }))
                    .chain(changes.tasks.iter().map(|task| Event::Task { task }))
                    .chain(changes.messages.iter().map(|message| Event::Message { message }))
                    .chain(left.map(|name| Event::AgentLeft { name }))
                    .try_for_each(|event| print(ui, event))?;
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
        let active = desk.agents()?.into_iter().filter(interlinked_coordination::Agent::is_active);
        let teammates = desk.teammates()?.into_iter().map(|it| it.name).filter(|it| it != name);
        Ok(Self {
            agent_name: name.into(),
            unread_count: desk.unread_count(name)?,
            tasks: desk.task_counts()?,
            agents: active.map(|agent| agent.name).chain(teammates).collect(),
        })
    }
}

fn print(ui: &mut Ui, event: Event) -> anyhow::Result<()> {
    Ok(ui.announce(&event, format_args!("{}  {event}", local_time(Timestamp::now())))?)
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
