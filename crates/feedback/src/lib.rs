//! What passes between the hooks and the checks of edits. Never runs a checker or parses code, and
//! needs no daemon to be listening: it is plain files, which outlast any restart.
//!
//! A hook puts an [`Entry`] for each [`Call`] that may have changed files into the [`Spool`]'s
//! queue. The [`Pace`] says when those are due, and whether the hook should wait for them. The
//! checks leave what an agent should hear on its session's [`Sheet`], from which a hook takes it.

mod call;
mod pace;
mod queue;
mod sheet;
mod words;

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use interlinked_model::Event;
use interlinked_model::text::sha256_hex;
use interlinked_project::{Project, files};
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use crate::call::{Before, Call, Extent};
pub use crate::pace::{BRIEF_WAIT, Pace};
pub use crate::queue::{Entry, Ticket, Work};
pub use crate::sheet::{Item, Sheet, Subject};
pub use crate::words::Parting;

/// The version of all the formats in it. It lies in the project's private folder, so that a clone
/// cannot put words before the model.
const FOLDER: &str = "feedback-v1";

pub struct Spool {
    dir: PathBuf,
    root: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Agent {
    pub client: String,
    pub session: String,
    pub subagent: Option<String>,
}

impl Spool {
    /// Touches no file.
    pub fn of(project: &Project) -> Option<Self> {
        Some(Self { dir: project.private_dir()?.join(FOLDER), root: project.root.clone() })
    }

    /// A file that the checks keep for themselves.
    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.join(name)
    }

    /// `None` when the file is missing or damaged.
    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&files::read_optional(&self.path(name)).ok()??).ok()
    }

    pub fn save(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        files::write_private(&self.path(name), &serde_json::to_vec(value)?)
    }
}

impl Agent {
    pub fn of(event: &Event) -> Self {
        let subagent = event.subagent.as_ref().map(|subagent| subagent.id.clone());
        Self { client: event.client.into(), session: event.session.clone(), subagent }
    }

    pub fn shares_session(&self, other: &Self) -> bool {
        (&self.client, &self.session) == (&other.client, &other.session)
    }

    /// Its session, in a file's name.
    fn key(&self) -> String {
        sha256_hex(format!("{}\0{}", self.client, self.session).as_bytes())[..16].into()
    }
}

/// When a file was last written, moved or made, or for one that is gone, the folder that held it.
/// Unlike its modification time, no program can set this.
pub fn changed_at(path: &Path) -> Option<Timestamp> {
    let found = path.ancestors().find_map(|path| path.symlink_metadata().ok())?;
    Timestamp::new(found.ctime(), found.ctime_nsec().try_into().ok()?).ok()
}
