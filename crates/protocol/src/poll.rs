//! All that a checkout's daemon needs to hear, in one request. It is safe to repeat, and while
//! nothing happens it writes nothing but each agent's sign of life, twice a minute.

use interlinked_store::{LeaseChanges, Message};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Scope;

pub const MAX_AGENTS: usize = 256;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Poll {
    /// Those whose mail is wanted.
    pub agents: Vec<Present>,
    /// From the last answer for this server, workspace and repository.
    pub cursor: Option<i64>,
    /// What has become of earlier mail. At most 1,000.
    pub delivered: Vec<Delivery>,
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Present {
    pub name: String,
    pub client: Option<String>,
    /// `working`, `waiting`, `silent` or `ended`.
    pub status: Option<String>,
}

/// The checkout has the message, so no poll need bring it again.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Delivery {
    pub to: String,
    pub id: i64,
    /// When its recipient got all of it. Until then it counts as unread.
    pub read_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Polled {
    /// The repository's, the caller's own among them.
    pub leases: LeaseChanges,
    /// The oldest hundred. Each comes again until it is reported as delivered.
    pub mail: Vec<Message>,
    /// The names that are another person's, or can be nobody's.
    pub refused: Vec<String>,
    /// The clock by which leases expire.
    pub now: Timestamp,
}
