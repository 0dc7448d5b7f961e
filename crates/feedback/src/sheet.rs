//! What one session is to be told, and what it has been.

use std::collections::BTreeSet;
use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::time::Duration;

use interlinked_model::Finding;
use interlinked_project::files;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Agent, Spool};

const FOLDER: &str = "sheets";
/// By then the session is over, or has moved on.
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sheet {
    pub items: Vec<Item>,
    /// The files that the session has changed.
    pub edited: BTreeSet<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// No two items of a sheet share it, so each thing is said once.
    pub topic: String,
    /// The subagent that it is for. Whatever one leaves unheard, its parent hears at its own stop.
    pub subagent: Option<String>,
    pub subject: Subject,
    pub(crate) is_told: bool,
    /// Whether it has had its say at a stop.
    pub(crate) is_spent: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Finding {
        finding: Finding,
        /// It holds for the file as that was then.
        seen_at: Timestamp,
    },
    /// A finding that another now keeps its checker from seeing, and that may come back.
    Hidden,
    Note {
        rule: String,
        text: String,
        is_enforced: bool,
    },
}

impl Sheet {
    /// Adds an item, or brings the one with its topic up to date.
    pub fn put(&mut self, topic: String, agent: &Agent, subject: Subject) {
        match self.items.iter_mut().find(|item| item.topic == topic) {
            Some(item) => item.subject = subject,
            None => {
                let subagent = agent.subagent.clone();
                self.items.push(Item { topic, subagent, subject, is_told: false, is_spent: false });
            }
        }
    }
}

impl Item {
    pub fn is_told(&self) -> bool {
        self.is_told
    }
}

impl Spool {
    /// Changes a session's sheet under its lock.
    pub fn with_sheet<T>(
        &self,
        agent: &Agent,
        change: impl FnOnce(&mut Sheet) -> T,
    ) -> io::Result<T> {
        DirBuilder::new().recursive(true).mode(0o700).create(self.path(FOLDER))?;
        let lock = files::open_append(&self.path("sheets.lock"))?;
        lock.lock()?;
        let known: Option<Sheet> = self.load(&sheet(agent));
        let mut new = known.clone().unwrap_or_default();
        let result = change(&mut new);
        if known.as_ref() != Some(&new) {
            self.save(&sheet(agent), &new)?;
        }
        if new.items.iter().any(|item| !item.is_told && item.subject != Subject::Hidden) {
            files::open_append(&self.path(&flag(agent)))?;
        } else {
            let _ = fs::remove_file(self.path(&flag(agent)));
        }
        Ok(result)
    }

    /// Whether the session has made an edit that was checked.
    pub fn has_sheet(&self, agent: &Agent) -> bool {
        self.path(&sheet(agent)).exists()
    }

    /// One `stat`, which is all that most events pay.
    pub(crate) fn has_news(&self, agent: &Agent) -> bool {
        self.path(&flag(agent)).exists()
    }

    pub fn sweep(&self) {
        files::remove_older_than(&self.path(FOLDER), LIFETIME);
    }
}

fn sheet(agent: &Agent) -> String {
    format!("{FOLDER}/{}.json", agent.key())
}

fn flag(agent: &Agent) -> String {
    format!("{FOLDER}/{}.news", agent.key())
}
