//! Tasks and messages, as commands and MCP tools use them: this checkout's, or with a server
//! attached, the team's.
//!
//! The store knows nothing of this machine, and hooks never open it. A [`Desk`] joins the two: it
//! opens the embedded store, says who is calling, keeps the store and the hooks' mail spool in
//! step, and gathers what a handoff tells. Its methods block, so async code calls them on a thread
//! that may.

mod error;
mod handoff;
mod mail;
mod tasks;

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use interlinked_config::Config;
use interlinked_coordination::{Agent, Board};
use interlinked_project::Project;
use interlinked_protocol::Agents;
use interlinked_remote::Remote;
use interlinked_store::{Agent as Teammate, Database, Workspace};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};

pub use crate::error::Error;
pub use crate::mail::{Messages, Sent};

/// In the project's private folder: a clone cannot bring one, and `git clean` leaves it.
const FILE: &str = "store.sqlite";
/// The one workspace of an embedded store.
const WORKSPACE: &str = "local";

pub type Result<T, E = Error> = std::result::Result<T, E>;

pub struct Desk<'a> {
    project: &'a Project,
    board: Board,
    team: Option<Remote<'a>>,
    path: PathBuf,
    database: Database,
    runtime: Runtime,
}

impl<'a> Desk<'a> {
    /// Makes the store if there is none, and posts whatever a crash left in its outbox.
    pub fn open(project: &'a Project) -> Result<Self> {
        let board = board(project)?;
        let dir = project.private_dir().ok_or(Error::NoProject)?;
        DirBuilder::new().recursive(true).mode(0o700).create(&dir).map_err(Error::at(&dir))?;
        let path = dir.join(FILE);
        let runtime = Builder::new_current_thread().enable_time().build();
        let runtime = runtime.map_err(Error::at(&path))?;
        let database = runtime.block_on(Database::embedded(&path));
        let database = database.map_err(|error| Error::of_store(&path, error))?;
        let desk = Self { project, board, team: Remote::of(project)?, path, database, runtime };
        // Tasks do not need the spool, and what deals in mail reports the failure itself.
        let _ = desk.settle();
        Ok(desk)
    }

    /// Runs one of the embedded store's operations.
    fn store<T>(
        &self,
        operation: impl AsyncFnOnce(&Workspace) -> interlinked_store::Result<T>,
    ) -> Result<T> {
        let result = self.runtime.block_on(operation(&self.database.workspace(WORKSPACE)));
        result.map_err(|error| Error::of_store(&self.path, error))
    }

    pub fn agents(&self) -> Result<Vec<Agent>> {
        Ok(self.board.agents(Timestamp::now())?)
    }

    /// The agents that are active in the team's other checkouts.
    pub fn teammates(&self) -> Result<Vec<Teammate>> {
        self.team.as_ref().map_or(Ok(Vec::new()), |team| elsewhere(team, &self.board))
    }

    /// The name under which the person is logged in to the server.
    pub fn user(&self) -> Result<Option<String>> {
        Ok(self.team.as_ref().map(Remote::workspaces).transpose()?.and_then(|it| it.user))
    }
}

impl Drop for Desk<'_> {
    fn drop(&mut self) {
        self.runtime.block_on(self.database.close());
    }
}

/// As [`Desk::teammates`], and makes no store.
pub fn teammates(project: &Project) -> Result<Vec<Teammate>> {
    Remote::of(project)?.map_or(Ok(Vec::new()), |team| elsewhere(&team, &board(project)?))
}

fn elsewhere(team: &Remote, board: &Board) -> Result<Vec<Teammate>> {
    let Agents { mut agents, .. } = team.call("list_agents", json!({}))?;
    let here = board.agents(Timestamp::now())?;
    agents.retain(|agent| {
        matches!(agent.presence.status.as_deref(), Some("working" | "waiting"))
            && here.iter().all(|it| it.name != agent.name)
    });
    Ok(agents)
}

/// Does at once what the daemon does every few seconds while an agent is active. The board's leases
/// hold whether or not it succeeds, so a failure is only a warning.
pub fn share_leases(project: &Project, board: &Board) -> Option<String> {
    if !Config::load(project).syncs() {
        return None;
    }
    let error = Remote::of(project).and_then(|team| team.map_or(Ok(()), |it| it.exchange(board)));
    Some(format!("{}; the team's reservations may be out of date", error.err()?))
}

/// The arguments of one of the server's tools, with the name of who calls it.
fn acting(me: &str, arguments: &impl Serialize) -> Value {
    let mut arguments = json!(arguments);
    arguments["agent_name"] = me.into();
    arguments
}

/// Fails outside a project, where each folder would have tasks and agents of its own.
pub fn board(project: &Project) -> Result<Board> {
    let is_project = project.repository.is_some() || project.is_set_up();
    Board::of(project).filter(|_| is_project).ok_or(Error::NoProject)
}

/// The name under which this process acts: its session's, or else the configured one.
pub fn caller(project: &Project) -> Result<Option<String>> {
    let name = board(project)?.caller_name(&project.env, Timestamp::now())?;
    Ok(name.or_else(|| Config::load(project).text("agent_name").map(Into::into)))
}
