use clap::Subcommand;
use interlinked_server::admin;
use interlinked_store::Database;
use serde_json::json;

use crate::advice::Advise;
use crate::ui::{Ui, columns};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Make a workspace, unless there is one of that name
    Add {
        /// What people will call it
        name: String,
    },
    /// List all workspaces
    List,
}

impl Command {
    pub async fn run(self, database: &Database, ui: &mut Ui) -> anyhow::Result<()> {
        let workspaces = match self {
            Self::Add { name } => vec![admin::workspace(database, &name).await.advise()?],
            Self::List => database.workspaces().await.advise()?,
        };
        ui.report_as(&json!({ "workspaces": workspaces }), || {
            let rows = workspaces.iter().map(|workspace| [&*workspace.id, &workspace.name]);
            columns([["ID", "NAME"]].into_iter().chain(rows))
        })
    }
}
