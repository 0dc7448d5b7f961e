//! What a caller can do in a workspace.

mod activity;
mod handoff;
mod ingest;
mod mail;
mod names;
mod operations;
mod poll;
mod reservations;
mod table;
mod tools;

use std::sync::Arc;

use interlinked_mcp::tools::Table;
use interlinked_model::text::{sha256_hex, shorten};
use interlinked_protocol::{Call, Code, Scope};
use interlinked_store::accounts::WorkspaceName;
use interlinked_store::{Workspace, check_label};
use serde_json::{Value, json};

pub use self::activity::{Found, find};
pub use self::names::Names;
pub use self::table::Asked;
use crate::App;
use crate::access::Caller;
use crate::refusal::{Refusal, Result};

/// One request of one caller, to a workspace that they are a member of.
#[derive(Clone)]
pub struct Visit {
    app: Arc<App>,
    /// Empty where the server asks for no login.
    user: String,
    pub workspace: WorkspaceName,
    store: Workspace,
    scope: Scope,
    /// What the TypeScript client has in place of a repository.
    project_key: Option<String>,
}

impl Visit {
    pub fn new(app: Arc<App>, caller: &Caller, scope: Scope) -> Result<Self> {
        let workspace = caller.workspace(scope.workspace.as_deref())?.clone();
        check_label("repository", scope.repository.as_deref())?;
        check_label("checkout", scope.checkout.as_deref())?;
        check_label("machine", scope.machine.as_deref())?;
        let (user, store) =
            (caller.0.user.clone().unwrap_or_default(), app.database.workspace(&workspace.id));
        Ok(Self { app, user, workspace, store, scope, project_key: None })
    }

    pub async fn call(mut self, Call { tool, args, request_id, .. }: Call) -> Result<Value> {
        // With the call in the key, an id that is used again by mistake hides no other write.
        let key =
            |id| sha256_hex(json!([self.user, id, tool, args, self.scope]).to_string().as_bytes());
        self.store = self.store.for_request(request_id.map(key));
        self.project_key = args.get("project_key").and_then(Value::as_str).map(Into::into);
        let unknown =
            || Refusal::new(Code::NotFound, format!("there is no tool {:?}", shorten(&tool, 80)));
        let asked = Asked::parse(&tool, args).ok_or_else(unknown)?;
        let bad = |error: serde_json::Error| {
            format!("bad arguments: {}", shorten(&error.to_string(), 300))
        };
        self.answer(asked.map_err(bad).map_err(Refusal::invalid)?).await
    }

    pub async fn answer(&self, asked: Asked) -> Result<Value> {
        match asked {
            Asked::Tool(request) => Box::pin(self.use_tool(request)).await,
            Asked::Operation(operation) => Box::pin(self.operate(operation)).await,
        }
    }

    fn repository(&self) -> &str {
        self.scope.repository.as_deref().or(self.project_key.as_deref()).unwrap_or("main")
    }
}
