//! Where the state lies, and its lock.

use std::io;
use std::path::{Path, PathBuf};

use interlinked_model::text::sha256_hex;
use interlinked_project::Project;
use interlinked_slate::Slate;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Agent, AgentId, Lease};

/// The version of all the formats below it.
const FOLDER: &str = "coordination/v1";
const FILE: &str = "board.json";

/// One work tree's agents, leases and mail. It lies in the project's private folder, so that a
/// cloned repository can bring neither a lease nor words for a model.
#[derive(Debug, Clone)]
pub struct Board {
    pub(crate) dir: PathBuf,
    pub(crate) top: PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use {}: {cause}", path.display())]
pub struct Error {
    pub path: PathBuf,
    pub cause: io::Error,
}

/// It holds only the present, so its size does not grow with history.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub agents: Vec<Agent>,
    pub leases: Vec<Lease>,
}

impl Board {
    /// Touches no file. `None` when the project has neither a repository nor a home to keep it in.
    pub fn of(project: &Project) -> Option<Self> {
        Some(Self { dir: project.private_dir()?.join(FOLDER), top: project.top().into() })
    }

    /// What a lease calls an absolute path: the same in every checkout of the repository. `None`
    /// outside the work tree, and empty for its top.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        let inside = path.strip_prefix(&self.top).ok()?;
        Some(inside.components().as_path().to_string_lossy().into_owned())
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        self.top.join(name)
    }

    /// How things stand. It writes nothing, so it works inside a client's sandbox.
    pub(crate) fn read(&self, now: Timestamp) -> Result<State, Error> {
        let path = self.dir.join(FILE);
        let mut state: State = Slate::peek(&path).map_err(Error::at(&path))?.unwrap_or_default();
        state.expire(now);
        Ok(state)
    }

    /// Runs `work` under the lock, which covers the mail too, and saves what it changed.
    pub(crate) fn change<T>(
        &self,
        now: Timestamp,
        work: impl FnOnce(&mut State) -> T,
    ) -> Result<T, Error> {
        let path = self.dir.join(FILE);
        let change = || {
            let slate = Slate::lock(&path)?;
            // Should it be torn, agents sign in again with their next call.
            let mut state: State = slate.value().unwrap_or_default();
            state.expire(now).iter().for_each(|forgotten| self.rouse(forgotten));
            let result = work(&mut state);
            slate.save(&state).map(|()| result)
        };
        change().map_err(Error::at(&path))
    }

    /// An empty file which, while it is fresh, says that the agent's hooks have nothing to do here.
    pub(crate) fn calm(&self, agent: &AgentId) -> PathBuf {
        self.dir.join("calm").join(agent.key())
    }

    /// Makes the agent's next hook look at the board. Only under the lock.
    pub(crate) fn rouse(&self, agent: &AgentId) {
        let _ = std::fs::remove_file(self.calm(agent));
    }
}

impl Error {
    pub(crate) fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self { path: path.into(), cause }
    }
}

/// A file name for any text.
pub(crate) fn key(text: &str) -> String {
    sha256_hex(text.as_bytes())[..16].into()
}
