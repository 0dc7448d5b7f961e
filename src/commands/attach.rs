use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_config::Config;
use interlinked_config::edit::Operation;
use interlinked_project::Project;
use interlinked_remote::{Remote, scope};
use jiff::Timestamp;
use serde_json::json;

use crate::advice::Advise;
use crate::server::{self, Choice};
use crate::settings::{from_flag, personal};
use crate::ui::{Hint, Ui};

/// Choose this project's team server and workspace
///
/// It works while the server cannot be reached, and stores its choices in
/// .interlinked/config.local.json. The agent's name and the keys need no server at all.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Its address, or a name from `servers` [default: the attached one]
    #[arg(long, value_name = "URL")]
    server: Option<String>,
    /// Store the server under this name, for --server to take later
    #[arg(long, value_name = "NAME")]
    name: Option<String>,
    /// An id or a name [default: your only one, or main]
    #[arg(long, value_name = "NAME")]
    workspace: Option<String>,
    /// When the record goes there: realtime, manual or local
    #[arg(long, value_name = "MODE")]
    sync_mode: Option<String>,
    /// The name under which agents here are recorded
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
    /// The workspace key of recorded rows
    #[arg(long, value_name = "KEY")]
    workspace_key: Option<String>,
    /// The project key of recorded rows
    #[arg(long, value_name = "KEY")]
    project: Option<String>,
    /// Take the project key from the repository's name
    #[arg(long, conflicts_with = "project")]
    auto: bool,
    /// Work without a server again
    #[arg(long, conflicts_with_all = [
        "server", "name", "workspace", "sync_mode", "agent", "workspace_key", "project", "auto",
    ])]
    off: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        if self.off {
            return detach(project, ui);
        }
        let config = Remote::settings(project).advise()?;
        let repository = self.auto.then(|| scope(project, &config).repository).flatten();
        let derived = repository.and_then(|name| name.rsplit('/').next().map(String::from));
        let mut changes = Vec::new();
        for (flag, id, text) in [
            ("--sync-mode", "sync_mode", self.sync_mode),
            ("--agent", "agent_name", self.agent),
            ("--workspace-key", "default_workspace_key", self.workspace_key),
            ("--project", "default_project", self.project.or(derived)),
        ] {
            changes.extend(text.map(|text| from_flag(flag, id, &text)).transpose()?);
        }
        let wants_server =
            [&self.server, &self.name, &self.workspace].iter().any(|it| it.is_some());
        if !wants_server && !changes.is_empty() && config.text("server_url").is_none() {
            server::store(project, &changes)?;
            let keys: Vec<_> = changes.iter().map(|change| change.key).collect();
            let text = || format!("Stored {}. No server is attached.", keys.join(", "));
            ui.report_as(&json!({ "server": null, "stored": keys }), text)?;
            return Ok(ExitCode::SUCCESS);
        }
        let mut choice = Choice::new(project, self.server.as_deref(), self.name.as_deref())?;
        choice.also(changes);
        let answer = choice.remote.workspaces();
        let attached = choice.store(answer, self.workspace.as_deref(), ui)?;
        ui.report(&attached)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn detach(project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
    let mut changes =
        ["server_url", "workspace_id"].map(|key| personal(key, Operation::Unset)).to_vec();
    if Config::load(project).setting("servers").is_some() {
        // The named servers stay, and none of them is in force.
        changes.push(personal("active_server", Operation::Set("none".into())));
    }
    server::store(project, &changes)?;
    if let Some(setting) = Config::load(project).setting("server_url") {
        return Err(anyhow!("{} still names a server", setting.source))
            .hint("remove it there; for a committed file, `interlinked trust --revoke` will do");
    }
    interlinked_desk::board(project).advise()?.mirror(Vec::new(), |_| true, Timestamp::now())?;
    let text = "No server is attached. Tasks and messages are this checkout's.";
    ui.report_as(&json!({ "server": null }), || text.into())?;
    Ok(ExitCode::SUCCESS)
}
