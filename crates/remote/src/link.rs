//! What a checkout remembers between two exchanges with its server.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use interlinked_project::{Project, files};
use interlinked_protocol::Delivery;
use interlinked_store::Lease;
use serde::{Deserialize, Serialize};

use crate::{Error, Remote, Result, disk};

/// In the project's private folder. Its name has the version of the format.
const FILE: &str = "link-v1.json";

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    /// The server and workspace that the rest is about.
    destination: String,
    repository: Option<String>,
    pub cursor: Option<i64>,
    /// The repository's leases on the server, by path, with their times by this machine's clock.
    pub leases: BTreeMap<String, Lease>,
    /// What the server has yet to hear about its mail.
    pub unreported: Vec<Delivery>,
    pub standing: Standing,
}

/// How the last exchange went.
#[derive(Default, Serialize, Deserialize)]
pub struct Standing {
    /// Why it failed.
    pub fault: Option<String>,
    /// The names of agents here that are another person's on the server.
    pub refused: Vec<String>,
}

/// The state, under its lock. Hooks never take that.
pub struct Link {
    pub state: State,
    path: PathBuf,
    _lock: File,
}

impl Link {
    pub fn open(remote: &Remote) -> Result<Self> {
        let path =
            path(remote.project).ok_or_else(|| Error::at(Path::new("~"))("HOME is not set"))?;
        let _lock = disk::lock(&path.with_extension("lock"))?;
        let (destination, repository) = (remote.destination(), remote.scope.repository.clone());
        let mut state = load(&path).filter(|it| it.destination == destination).unwrap_or_default();
        if state.repository != repository {
            (state.cursor, state.leases) = Default::default();
        }
        Ok(Self { state: State { destination, repository, ..state }, path, _lock })
    }

    /// Most exchanges change nothing, and write nothing.
    pub fn save(&self) -> Result<()> {
        let stored = files::read_optional(&self.path).ok().flatten();
        if stored == serde_json::to_vec(&self.state).ok() {
            return Ok(());
        }
        disk::save(&self.path, &self.state)
    }
}

impl Standing {
    pub fn of(project: &Project) -> Self {
        path(project).and_then(|path| load(&path)).unwrap_or_default().standing
    }
}

fn path(project: &Project) -> Option<PathBuf> {
    Some(project.private_dir()?.join(FILE))
}

/// A damaged state is no loss: the server gives its leases and its mail again.
fn load(path: &Path) -> Option<State> {
    serde_json::from_slice(&files::read_optional(path).ok()??).ok()
}
