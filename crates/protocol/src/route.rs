//! The paths, and the answers of those that take no body.

use interlinked_store::accounts::WorkspaceName;
use serde::{Deserialize, Serialize};

use crate::DEFAULT_WORKSPACE;

pub const HEALTH: &str = "/health";
pub const WORKSPACES: &str = "/api/workspaces";
pub const CALL: &str = "/api/ui/call";
pub const POLL: &str = "/api/poll";
pub const BATCH: &str = "/api/hooks/activity/batch";
/// Takes `limit` and `workspace` in its query.
pub const RECENT: &str = "/admin/recent";
/// Takes the fields of a [`Scope`](crate::Scope) in its query.
pub const MCP: &str = "/mcp";

pub const REGISTER: &str = "/register";
pub const AUTHORIZE: &str = "/authorize";
pub const TOKEN: &str = "/token";
pub const REVOKE: &str = "/revoke";

/// It needs no login. The status is 503 while the database does not answer.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Health {
    /// `ok` or `unavailable`.
    pub status: String,
    /// The server's release.
    pub version: String,
    /// See [`VERSION`](crate::VERSION).
    pub protocol: u32,
    pub needs_login: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Workspaces {
    /// `None` where the server asks for no login.
    pub user: Option<String>,
    pub workspaces: Vec<WorkspaceName>,
}

impl Workspaces {
    /// The one that a request is about, if its [`Scope`](crate::Scope) names `wanted`.
    pub fn choose(&self, wanted: Option<&str>) -> Option<&WorkspaceName> {
        match (wanted.filter(|wanted| !wanted.is_empty()), &self.workspaces[..]) {
            (None, [only]) => Some(only),
            (wanted, all) => all.iter().find(|it| it.is(wanted.unwrap_or(DEFAULT_WORKSPACE))),
        }
    }
}
