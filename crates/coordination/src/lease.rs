use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::agent::tidy;
use crate::{Agent, AgentId};

/// How long a lease lasts when the end of its call is never reported.
pub const LIFETIME: SignedDuration = SignedDuration::from_mins(5);
/// How long it lasts after its last edit.
pub const IDLE: SignedDuration = SignedDuration::from_secs(30);

/// Set to 1, it turns a block by a lease on this machine into a warning.
pub const NO_BLOCK_VARIABLE: &str = "INTERLINKED_DISABLE_LOCAL_LEASE_BLOCK";

/// One holder's claim to a file, or to a folder with all that is in it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lease {
    /// From the top of the work tree; see [`Board::name_of`](crate::Board::name_of).
    pub path: String,
    pub holder: Holder,
    pub since: Timestamp,
    pub expires_at: Timestamp,
    /// A server was asked to confirm it, and has not.
    #[serde(default)]
    pub is_unconfirmed: bool,
    /// The call that is writing the path, until it ends.
    pub(crate) call: Option<String>,
    /// The end of a term that was asked for, which no edit shortens.
    pub(crate) kept_until: Option<Timestamp>,
    /// The agents that have been warned of it.
    #[serde(default)]
    pub(crate) told: Vec<AgentId>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holder {
    pub name: String,
    /// `None` for one that is no session here, and so is known by name alone.
    pub id: Option<AgentId>,
    /// `None` for this one.
    pub machine: Option<String>,
}

/// Someone else's lease on a path that is wanted.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    pub lease: Lease,
    /// Otherwise it is worth a warning: the two are parent and child, or one cannot be identified.
    pub blocks: bool,
}

impl Lease {
    pub fn new(path: String, holder: Holder, since: Timestamp, expires_at: Timestamp) -> Self {
        let (is_unconfirmed, call, kept_until, told) = Default::default();
        Self { path, holder, since, expires_at, is_unconfirmed, call, kept_until, told }
    }

    /// Whether `path` is the leased one, lies in it, or is a folder that holds it.
    pub fn overlaps(&self, path: &str) -> bool {
        Path::new(path).starts_with(&self.path) || Path::new(&self.path).starts_with(path)
    }

    /// Otherwise it is the copy of one in another checkout.
    pub fn is_local(&self) -> bool {
        self.holder.machine.is_none()
    }

    /// Whether a call is writing it now.
    pub fn is_being_written(&self) -> bool {
        self.call.is_some()
    }

    /// Whether the agent has been warned of it.
    pub fn was_told_to(&self, agent: &AgentId) -> bool {
        self.told.contains(agent)
    }

    pub(crate) fn last_until(&mut self, end: Timestamp) {
        self.expires_at = self.kept_until.map_or(end, |kept| kept.max(end));
    }
}

impl Holder {
    pub fn named(name: &str) -> Self {
        Self { name: tidy(name), id: None, machine: None }
    }

    /// Sessions that were given one name are still two holders.
    pub fn is(&self, other: &Self) -> bool {
        self.machine == other.machine
            && self
                .id
                .as_ref()
                .zip(other.id.as_ref())
                .map_or(self.name == other.name, |(a, b)| a == b)
    }

    pub(crate) fn blocks(&self, other: &Self) -> bool {
        let is_known = |holder: &Self| holder.id.as_ref().is_none_or(AgentId::is_known);
        let ids = self.id.as_ref().zip(other.id.as_ref());
        let is_lineage = ids.is_some_and(|(a, b)| a.is_within(b) || b.is_within(a));
        self.machine.is_some() || is_known(self) && is_known(other) && !is_lineage
    }
}

impl From<&Agent> for Holder {
    fn from(agent: &Agent) -> Self {
        Self { name: agent.name.clone(), id: Some(agent.id.clone()), machine: None }
    }
}
