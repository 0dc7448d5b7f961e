//! This checkout's tasks and messages, as commands and MCP tools use them.
//!
//! The store knows nothing of this machine, and hooks never open it. A [`Desk`] joins the two: it
//! opens the embedded store, says who is calling, keeps the store and the hooks' mail spool in
//! step, and gathers what a handoff tells. Its methods block, so async code calls them on a thread
//! that may.

mod error;
mod handoff;
mod mail;

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use interlinked_config::Config;
use interlinked_coordination::{Agent, Board};
use interlinked_project::Project;
use interlinked_store::{Database, Workspace};
use jiff::Timestamp;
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
        let desk = Self { project, board, path, database, runtime };
        // Tasks do not need the spool, and what deals in mail reports the failure itself.
        let _ = desk.settle();
        Ok(desk)
    }

    /// Runs one of the store's operations. Messages go through this crate's methods instead.
    pub fn store<T>(
        &self,
        operation: impl AsyncFnOnce(&Workspace) -> interlinked_store::Result<T>,
    ) -> Result<T> {
        let result = self.runtime.block_on(operation(&self.database.workspace(WORKSPACE)));
        result.map_err(|error| Error::of_store(&self.path, error))
    }

    pub fn agents(&self) -> Result<Vec<Agent>> {
        Ok(self.board.agents(Timestamp::now())?)
    }
}

impl Drop for Desk<'_> {
    fn drop(&mut self) {
        self.runtime.block_on(self.database.close());
    }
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
