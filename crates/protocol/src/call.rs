//! Calls of tools. Doc comments on arguments are what a model reads.

use interlinked_store::{Agent, Cursor, Lease, Task};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Among the `warnings` of a message that was sent.
pub const WAS_REDACTED: &str = "something in the message looked like a secret, and was redacted";

/// Where a request comes from, and what it is about.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// An id or a name. Without one, it is the caller's only workspace, or else `main`.
    #[serde(alias = "workspace_id", alias = "workspace_uuid")]
    pub workspace: Option<String>,
    /// Any text that is the same in every checkout of one repository. Leases meet only within it.
    pub repository: Option<String>,
    /// Any text that tells this work tree from all others.
    pub checkout: Option<String>,
    /// For people to read.
    pub machine: Option<String>,
}

/// The answer is the tool's bare result.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Call {
    pub tool: String,
    #[serde(default)]
    pub args: Map<String, Value>,
    /// For a day, the same call with the same id gets the first answer and changes nothing.
    pub request_id: Option<String>,
    #[serde(flatten)]
    pub scope: Scope,
}

/// The tools that only the team server has. As JSON, it is a [`Call`]'s `tool` and `args`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "tool", content = "args", rename_all = "snake_case")]
pub enum Operation {
    /// Gives [`Health`](crate::route::Health).
    HealthCheck {},
    GetStarted(Start),
    /// Gives [`Unread`].
    HasUnreadMessages(Named),
    /// Gives [`WorkContext`].
    GetWorkContext(Named),
    SetWorkContext(Summary),
    QueryActivityFeed(Feed),
    /// Gives `TaskCounts`.
    CountTasks {},
    /// Gives `Changes`, with only the messages of the caller's agents. Without a cursor, it gives
    /// that of the present.
    ListChanges {
        cursor: Option<Cursor>,
    },
    /// Gives an `Inbox`, and marks nothing as read.
    PeekInbox {
        agent_name: Option<String>,
        #[serde(default)]
        with_read: bool,
        since: Option<Timestamp>,
        limit: Option<u32>,
    },
    /// Undoes `fetch_inbox`, for mail that could not be shown after all.
    MarkUnread {
        agent_name: Option<String>,
        ids: Vec<i64>,
    },
    /// As `handoff`, with a `context` that the checkout has gathered. Gives a `Handoff`.
    HandOffWork {
        agent_name: Option<String>,
        from: String,
        to: String,
        context: String,
    },
    GetGitContext {},
    /// The TypeScript client's checkpoint ids may be numbers.
    PushCheckpointToGit {
        checkpoint_id: Value,
        commit_sha: String,
        branch_name: Option<String>,
    },
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Start {
    /// The name to go by. Pass it as agent_name from then on.
    pub name: Option<String>,
    /// Such as claude-code.
    pub program: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Named {
    /// Yourself unless given.
    pub agent_name: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    /// What is done and what is left, up to 64 KiB.
    pub summary: String,
    /// Your own name. Leave it out unless you were given one.
    pub agent_name: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Feed {
    /// Everybody unless given.
    pub agent_name: Option<String>,
    /// From 1 to 1000; 50 unless given.
    pub limit: Option<u32>,
}

/// What `list_agents` gives.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Agents {
    pub you: String,
    pub agents: Vec<Agent>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unread {
    pub has_unread: bool,
    pub unread_count: i64,
    pub oldest_unread_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WorkContext {
    pub agent: Option<Agent>,
    pub summary: Option<String>,
    /// The unfinished.
    pub tasks: Vec<Task>,
    pub reservations: Vec<Lease>,
}
