//! Work for the checks: a file for each entry, which stays until its results are on the sheets.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use interlinked_project::{Environment, files};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Agent, Call, Spool};

const FOLDER: &str = "queue";
/// What decides which programs an agent's own shell would find. The daemon may have been started
/// by another.
const VARIABLES: [&str; 6] =
    ["PATH", "VIRTUAL_ENV", "CARGO_HOME", "CARGO_TARGET_DIR", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub agent: Agent,
    pub at: Timestamp,
    pub work: Work,
    pub env: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    Call(Call),
    /// A hook waits for all that came before.
    Hurry,
    /// As `Hurry`, and the agent wants to end its turn.
    Stop,
}

/// An entry's place in the queue.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ticket(PathBuf);

impl Spool {
    pub fn push(&self, agent: &Agent, work: Work, env: &Environment) -> io::Result<Ticket> {
        let at = Timestamp::now();
        let set = |name: &&str| Some((name.to_string(), env.get(name)?.into()));
        let entry = Entry {
            agent: agent.clone(),
            at,
            work,
            env: VARIABLES.iter().filter_map(set).collect(),
        };
        let name =
            format!("{FOLDER}/{:020}-{}-{}", at.as_nanosecond(), std::process::id(), agent.key());
        self.save(&name, &entry)?;
        Ok(Ticket(self.path(&name)))
    }

    /// Oldest first. An entry that a crash has torn is dropped.
    pub fn entries(&self) -> Vec<(Ticket, Entry)> {
        let read = |ticket: Ticket| match serde_json::from_slice(&fs::read(&ticket.0).ok()?) {
            Ok(entry) => Some((ticket, entry)),
            Err(_) => ticket.settle().ok().and(None),
        };
        let mut tickets: Vec<_> = self.tickets().collect();
        tickets.sort();
        tickets.into_iter().filter_map(read).collect()
    }

    pub fn has_work(&self) -> bool {
        self.tickets().next().is_some()
    }

    /// Whether any work of the agent's session is not done.
    pub fn has_work_of(&self, agent: &Agent) -> bool {
        let key = agent.key();
        self.tickets()
            .any(|ticket| ticket.0.as_os_str().as_encoded_bytes().ends_with(key.as_bytes()))
    }

    fn tickets(&self) -> impl Iterator<Item = Ticket> {
        let all = self.path(FOLDER).read_dir().into_iter().flatten().flatten();
        let is_whole = |file: &fs::DirEntry| {
            !file.file_name().to_string_lossy().starts_with(files::TEMP_PREFIX)
        };
        all.filter(is_whole).map(|file| Ticket(file.path()))
    }
}

impl Ticket {
    /// Takes the entry out of the queue.
    pub fn settle(&self) -> io::Result<()> {
        fs::remove_file(&self.0)
    }

    /// Whether it was settled in time.
    pub fn wait(&self, patience: Duration) -> bool {
        let start = Instant::now();
        while self.0.exists() {
            if start.elapsed() >= patience {
                return false;
            }
            thread::sleep(Duration::from_millis(3));
        }
        true
    }
}
