use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Scope;

pub const MAX_EVENTS: usize = 1000;
pub const MAX_BATCH_BYTES: usize = 8 << 20;

/// It is stored whole or not at all, and is safe to repeat.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Batch {
    /// Rows of the activity log, under their own field names or the TypeScript client's. One
    /// person's events with the same `event_id` and time are stored once.
    pub events: Vec<Map<String, Value>>,
    /// As in a [`Scope`], which is not flattened in here because that would copy every event.
    #[serde(alias = "workspace_id", alias = "workspace_uuid")]
    pub workspace: Option<String>,
    pub repository: Option<String>,
    pub machine: Option<String>,
}

impl Batch {
    pub fn scope(&self) -> Scope {
        let Self { workspace, repository, machine, .. } = self;
        let [workspace, repository, machine] = [workspace, repository, machine].map(Clone::clone);
        Scope { workspace, repository, machine, checkout: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Ingested {
    pub accepted: usize,
    /// Those that the server already had.
    pub skipped: usize,
    /// Always 0. The TypeScript client asks for it.
    pub errors: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Recent {
    pub workspace_id: String,
    pub count: usize,
    /// The last to arrive is first.
    pub events: Vec<RecentEvent>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RecentEvent {
    pub id: i64,
    /// Who sent it, as the server knows. The rest is that person's word.
    pub user: Option<String>,
    pub agent_name: Option<String>,
    pub event_type: Option<String>,
    pub session_id: Option<String>,
    pub hook_event: Option<String>,
    pub tool_name: Option<String>,
    pub tool_use_id: Option<String>,
    pub tool_input_summary: Option<String>,
    pub decision: Option<String>,
    pub rule_id: Option<String>,
    pub created_at: Option<Timestamp>,
}
