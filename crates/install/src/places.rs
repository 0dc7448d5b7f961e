//! Where each client's files are, for one project and one person.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use interlinked_clients::{CLIENTS, Client, Scope};
use interlinked_project::Project;
use interlinked_project::files::resolve;
use serde_json::Value;

use crate::Error;

pub const SCOPES: [Scope; 3] = [Scope::Local, Scope::Project, Scope::User];

/// Our group for each of a client's events.
pub type Groups = Vec<(&'static str, Value)>;

#[derive(Debug, Clone, Copy)]
pub struct Places<'a> {
    pub project: &'a Project,
    pub home: &'a Path,
}

impl<'a> Places<'a> {
    pub fn of(project: &'a Project) -> Result<Self, Error> {
        Ok(Self { project, home: project.env.home().ok_or(Error::NoHome)? })
    }

    pub fn user_folder(&self, client: &Client) -> PathBuf {
        self.home.join(self.project.env.get(client.folder_variable).unwrap_or(client.folder))
    }

    pub fn settings(&self, client: &Client, scope: Scope) -> PathBuf {
        match scope {
            Scope::User => self.user_folder(client).join(client.settings),
            _ => client.settings_path(scope, &self.project.root, self.home),
        }
    }

    /// The client's settings files other than this scope's, each once.
    pub fn other_settings(&self, client: &Client, scope: Scope) -> Vec<(Scope, PathBuf)> {
        let mut seen = vec![resolve(&self.settings(client, scope))];
        let mut others = Vec::from(SCOPES.map(|scope| (scope, self.settings(client, scope))));
        others.retain(|(_, path)| {
            let file = resolve(path);
            let is_new = !seen.contains(&file);
            seen.push(file);
            is_new
        });
        others
    }

    pub fn groups(&self, client: &Client, scope: Scope, binary: &Path) -> Groups {
        let home = if binary.starts_with(self.home) { self.home } else { &resolve(self.home) };
        let hooks = client.hooks.iter();
        hooks.map(|hook| (hook.event, client.entry(hook, scope, binary, home))).collect()
    }

    pub fn is_tracked(&self, path: &Path) -> bool {
        self.project.repository.is_some() && self.project.is_committed(path)
    }
}

/// The clients that have a folder in the project or the home, or a program on the `PATH`.
pub fn detect(project: &Project) -> Result<Vec<&'static Client>, Error> {
    let places = Places::of(project)?;
    let is_program = |path: PathBuf| {
        path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
    };
    let is_present = |client: &&Client| {
        let mut folders = std::env::split_paths(project.env.get("PATH").unwrap_or_default());
        project.root.join(client.folder).is_dir()
            || places.user_folder(client).is_dir()
            || folders.any(|folder| is_program(folder.join(client.short_name)))
    };
    Ok(CLIENTS.iter().copied().filter(is_present).collect())
}
