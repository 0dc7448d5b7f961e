use std::fmt;

use interlinked_model::Event;
use interlinked_model::text::{printable, shorten};
use interlinked_project::Environment;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::board::key;
use crate::process::Process;

/// Gives the session that is started with it a name of the person's choosing.
pub const NAME_VARIABLE: &str = "INTERLINKED_AGENT_NAME";
/// After this long without an event, an agent no longer counts as active.
const SILENCE: SignedDuration = SignedDuration::from_mins(15);
const MAX_NAME: usize = 64;

/// A session, or one of its subagents.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentId {
    /// The client's runner id.
    pub client: String,
    /// Empty when the client does not say.
    pub session: String,
    pub subagent: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Agent {
    pub id: AgentId,
    /// What others address: `claude-3f2a`, or `claude-3f2a.91bc` for a subagent of it.
    pub name: String,
    pub status: Status,
    pub since: Timestamp,
    /// Up to half a minute behind, since most calls do not write it.
    pub last_seen: Timestamp,
    /// The client's process, if it could be told from what else runs hooks.
    pub(crate) process: Option<Process>,
    /// A call that waits for the person's leave, with the paths that it would write.
    pub(crate) asked: Option<(String, Vec<String>)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Working,
    /// For a prompt.
    Waiting,
    /// It has not been heard from for a quarter of an hour.
    Silent,
    /// It said so, or its process is gone.
    Ended,
}

impl AgentId {
    pub fn of(event: &Event) -> Self {
        let subagent = event.subagent.as_ref().map(|subagent| subagent.id.clone());
        Self { client: event.client.into(), session: event.session.clone(), subagent }
    }

    /// Whether it can be told from the other sessions of its client.
    pub fn is_known(&self) -> bool {
        !self.session.is_empty()
    }

    pub fn parent(&self) -> Option<Self> {
        self.subagent.is_some().then(|| Self { subagent: None, ..self.clone() })
    }

    pub fn shares_session(&self, other: &Self) -> bool {
        self.client == other.client && self.session == other.session
    }

    /// Whether it is `other`, or a subagent of it.
    pub fn is_within(&self, other: &Self) -> bool {
        self == other || self.shares_session(other) && other.subagent.is_none()
    }

    pub(crate) fn key(&self) -> String {
        let Self { client, session, subagent } = self;
        key(&format!("{client}\0{session}\0{}", subagent.as_deref().unwrap_or_default()))
    }
}

impl Agent {
    pub fn is_active(&self) -> bool {
        matches!(self.status, Status::Working | Status::Waiting)
    }

    pub fn pid(&self) -> Option<u32> {
        self.process.as_ref().map(|process| process.pid)
    }

    /// Whether `next` took this session's place, as after `/new` in a client that reports no end.
    pub(crate) fn gave_way_to(&self, next: &Self) -> bool {
        let is_same_window = self.process.is_some() && self.process == next.process;
        (is_same_window || self.name == next.name)
            && self.status != Status::Working
            && self.last_seen <= next.since
    }

    pub(crate) fn update_status(&mut self, now: Timestamp) {
        if self.status != Status::Ended && self.process.as_ref().is_some_and(Process::is_gone) {
            self.status = Status::Ended;
        } else if self.is_active() && now.duration_since(self.last_seen).abs() > SILENCE {
            self.status = Status::Silent;
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Working => "working",
            Self::Waiting => "waiting",
            Self::Silent => "silent",
            Self::Ended => "ended",
        })
    }
}

/// The name of the session, if `name` has the form of a subagent's.
pub fn parent_name(name: &str) -> Option<&str> {
    let (parent, end) = name.rsplit_once('.')?;
    (end.len() >= 4 && end.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(parent)
}

pub(crate) fn given_name(env: &Environment) -> Option<String> {
    env.get(NAME_VARIABLE).map(tidy).filter(|name| !name.is_empty())
}

/// A name as it is stored, compared and shown: one short line.
pub(crate) fn tidy(name: &str) -> String {
    shorten(&printable(name.trim()), MAX_NAME).into_owned()
}
