//! What the commands for the team server share.

use std::fmt;

use anyhow::anyhow;
use interlinked_config::edit::{Change, Operation};
use interlinked_config::{Config, Source};
use interlinked_coordination::Agent;
use interlinked_project::Project;
use interlinked_protocol::DEFAULT_WORKSPACE;
use interlinked_protocol::route::Workspaces;
use interlinked_remote::{Address, Logins, Remote};
use interlinked_store::accounts::WorkspaceName;
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::advice::Advise;
use crate::settings::{apply, check_untracked, personal};
use crate::ui::{Hint, Ui, hinted};

/// The server that a command is about, and the changes that make it the project's.
pub struct Choice<'a> {
    pub remote: Remote<'a>,
    project: &'a Project,
    /// Its name in `servers`, if it has one.
    entry: Option<String>,
    changes: Vec<Change>,
}

/// What came of a [`Choice`].
#[derive(Serialize)]
pub struct Attached {
    server: Address,
    user: Option<String>,
    workspace: Option<WorkspaceName>,
    sync_mode: String,
}

pub fn attached(project: &Project) -> anyhow::Result<Remote<'_>> {
    Remote::of(project).advise()?.ok_or_else(|| none(project))
}

/// Calls a tool of the attached server, if there is one, for a command that can do without. A
/// failure is a warning that begins with what is `lost`.
pub fn try_call<T: DeserializeOwned>(
    project: &Project,
    tool: &str,
    arguments: Value,
    lost: &str,
    ui: &mut Ui,
) -> Option<T> {
    let call = |remote: Remote| remote.without_retries().call(tool, arguments);
    let answer = Remote::of(project).and_then(|remote| remote.map(call).transpose());
    answer.inspect_err(|error| ui.warn(format_args!("{lost}: {error}"))).ok().flatten()
}

fn none(project: &Project) -> anyhow::Error {
    let problems = Config::load(project).problems;
    let next_step = match problems.iter().any(|it| it.key.contains("server")) {
        true => "the settings name one that is not in force; `interlinked doctor` says why",
        false => "name one, as in `interlinked login --server URL`",
    };
    hinted(anyhow!("no server is attached"), next_step)
}

impl<'a> Choice<'a> {
    /// `given` is an address or the name of an entry in `servers`. Without it, the attached server
    /// stays. With `name`, the server is stored as that entry.
    pub fn new(
        project: &'a Project,
        given: Option<&str>,
        name: Option<&str>,
    ) -> anyhow::Result<Self> {
        let config = Remote::settings(project).advise()?;
        let entry_of = |name: &str| -> Option<&Value> {
            let mut lists = config.settings.iter().rev().filter(|it| it.key.id == "servers");
            lists.find_map(|list| list.value.get(name))
        };
        let known = given.and_then(entry_of);
        if known.is_none() && given.is_some_and(|given| !given.contains("://")) {
            return Err(anyhow!("--server takes an address, or a name from `servers`"))
                .hint("start it with https://; `interlinked context` shows the names");
        }
        let url = known.and_then(|entry| entry["server_url"].as_str());
        let url = url.or(given).or(config.text("server_url")).ok_or_else(|| none(project))?;
        let server = url.parse::<Address>().advise()?;

        let is_it =
            |url: Option<&str>| url.and_then(|it| it.parse().ok()).as_ref() == Some(&server);
        let stays = known.is_none() && is_it(config.text("server_url"));
        let active = config.text("active_server").filter(|name| entry_of(name).is_some());
        // An active entry wins over `server_url`, so another server needs an entry of its own.
        let successor = active.map(|active| if stays { active } else { server.authority() });
        let entry = name.or(known.and(given)).or(successor).map(String::from);
        let workspace = match known {
            Some(entry) => entry["workspace_id"].as_str(),
            None => config.text("workspace_id").filter(|_| stays),
        };
        let workspace = workspace.map(String::from);

        let overriding = config.setting("server_url").map(|it| it.source).filter(|_| !stays);
        if let Some(Source::Variable(variable)) = overriding {
            return Err(anyhow!("{variable} names another server"))
                .hint("nothing was changed; unset it");
        }
        Logins::of(&project.env).and_then(|it| it.bind_stored_token(&config)).advise()?;
        let mut remote = Remote::at(project, config, &server);
        remote.scope.workspace = workspace;
        let mut choice = Self { remote, project, entry, changes: Vec::new() };
        if !stays {
            choice.change("workspace_id", Operation::Unset);
        }
        if !stays || name.is_some() {
            choice.set_for_server("server_url", server.to_string());
        }
        if let Some(entry) = choice.entry.clone().filter(|_| given.or(name).is_some()) {
            choice.change("active_server", Operation::Set(entry));
        }
        Ok(choice)
    }

    /// Stores the choice, with a workspace from the server's `answer`. Where there is none, it warns
    /// of the reason and takes the workspace that is `wanted` unchecked.
    pub fn store(
        mut self,
        answer: interlinked_remote::Result<Workspaces>,
        wanted: Option<&str>,
        ui: &mut Ui,
    ) -> anyhow::Result<Attached> {
        let (workspace, user) = match answer {
            Ok(all) => (self.pick(&all.workspaces, wanted)?, all.user),
            Err(error) => {
                ui.warn(format_args!("{error}; {}", error.next_step()));
                let wanted = wanted.or(self.remote.scope.workspace.as_deref());
                (wanted.map(|name| WorkspaceName { id: name.into(), name: name.into() }), None)
            }
        };
        workspace.iter().for_each(|workspace| self.set_workspace(&workspace.id));
        store(self.project, &self.changes)?;

        // Agents that are at work already should not wait for their next call.
        let config = Config::load(self.project);
        let agents = interlinked_desk::board(self.project).advise()?.agents(Timestamp::now());
        if config.syncs() && agents.is_ok_and(|agents| agents.iter().any(Agent::is_active)) {
            interlinked_daemon::wake(self.project, &std::env::current_exe()?);
        }
        let sync_mode = config.text("sync_mode").unwrap_or_default().into();
        Ok(Attached { server: self.remote.server().clone(), user, workspace, sync_mode })
    }

    /// The workspace that is `wanted`, or else the present one, the only one, or `main`.
    fn pick(
        &self,
        workspaces: &[WorkspaceName],
        wanted: Option<&str>,
    ) -> anyhow::Result<Option<WorkspaceName>> {
        let find = |wanted: &str| workspaces.iter().find(|workspace| workspace.is(wanted));
        let found = match (wanted, workspaces) {
            (Some(wanted), _) => Some(
                find(wanted)
                    .ok_or_else(|| anyhow!("you are in no workspace {wanted}"))
                    .hint("nothing was changed; `interlinked workspace list` shows yours")?,
            ),
            (None, [only]) => Some(only),
            (None, _) => {
                self.remote.scope.workspace.as_deref().and_then(find).or(find(DEFAULT_WORKSPACE))
            }
        };
        Ok(found.cloned())
    }

    fn set_workspace(&mut self, id: &str) {
        if self.entry.is_some() {
            // The entry may be the team's, which a personal one replaces whole.
            self.set_for_server("server_url", self.remote.server().to_string());
        }
        self.set_for_server("workspace_id", id.into());
    }

    /// Has other personal settings stored with it.
    pub fn also(&mut self, changes: Vec<Change>) {
        self.changes.extend(changes);
    }

    fn set_for_server(&mut self, field: &'static str, text: String) {
        match self.entry.clone() {
            Some(entry) => self.change("servers", Operation::SetField { entry, field, text }),
            None => self.change(field, Operation::Set(text)),
        }
    }

    fn change(&mut self, key: &'static str, operation: Operation) {
        self.changes.push(personal(key, operation));
    }
}

impl fmt::Display for Attached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Attached to {}", self.server)?;
        self.user.iter().try_for_each(|user| write!(f, " as {user}"))?;
        match &self.workspace {
            Some(workspace) => writeln!(f, ", in the workspace {}.", workspace.name)?,
            None => writeln!(f, ". No workspace is chosen; see `interlinked workspace list`.")?,
        }
        f.write_str(match &*self.sync_mode {
            "local" => "The record and reservations stay on this machine.",
            "manual" => "The record goes to the server when you run `interlinked sync`.",
            _ => "The whole record goes there once an agent works here; see `attach --sync-mode`.",
        })
    }
}

/// Changes the personal settings.
pub fn store(project: &Project, changes: &[Change]) -> anyhow::Result<()> {
    interlinked_desk::board(project).advise()?;
    check_untracked(project, changes)?;
    apply(project, changes).hint("mend that, and run this again").map(drop)
}
