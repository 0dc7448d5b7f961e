//! Where each client's files are, for one project and one person.

use std::path::{Path, PathBuf};

use interlinked_clients::{CLIENTS, Choice, Client, File, Format, Hook, Scope};
use interlinked_project::Project;
use interlinked_project::files::{is_program, resolve};
use serde_json::Value;

use crate::{Error, survey};

pub const SCOPES: [Scope; 3] = [Scope::Local, Scope::Project, Scope::User];

/// What a settings file should hold of ours.
#[derive(Debug, Default)]
pub struct Groups {
    /// The member that holds the events, if that is not the whole document.
    pub under: Option<&'static str>,
    pub is_versioned: bool,
    /// For each event, a group with our handler in it, or the bare handler.
    pub entries: Vec<(&'static str, Value)>,
}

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
        client.in_home(client.user_folder, self.home, |name| self.project.env.get(name))
    }

    pub fn locate(&self, client: &Client, file: &File) -> PathBuf {
        client.locate(file, &self.project.root, self.home, |name| self.project.env.get(name))
    }

    pub fn settings(&self, client: &Client, scope: Scope) -> PathBuf {
        self.locate(client, self.file(client, scope))
    }

    /// The file in which our entries are in force, and leave the person's own in force.
    pub fn file(&self, client: &Client, scope: Scope) -> &'static File {
        let usual = client.usual_file(scope);
        let is_chosen = |file: &&File| match file.choice {
            Choice::Overriding => survey::has_hooks(&self.locate(client, file)),
            Choice::Overridden => {
                !self.taken_events(client, file).is_empty()
                    && self.taken_events(client, usual).is_empty()
            }
            Choice::Usual | Choice::Former => false,
        };
        client.files_in(scope).find(is_chosen).unwrap_or(usual)
    }

    /// Fails when the person's hooks are spread so that no file can take ours without harm.
    pub fn check_shadow(&self, client: &Client, scope: Scope) -> Result<(), Error> {
        let chosen = self.file(client, scope);
        let is_at_risk = |file: &&File| file.choice == Choice::Overridden;
        let Some(other) = client.files_in(scope).find(is_at_risk) else { return Ok(()) };
        let (mut lost, covered) =
            (self.taken_events(client, other), self.taken_events(client, chosen));
        lost.retain(|event| !covered.contains(event));
        if lost.is_empty() {
            return Ok(());
        }
        let (usual, other) = (self.locate(client, chosen), self.locate(client, other));
        Err(Error::Shadow { usual, other, events: lost.join(", ") })
    }

    /// The events of ours for which `file` has something of someone else's.
    fn taken_events(&self, client: &Client, file: &File) -> Vec<String> {
        let mut events = survey::foreign_events(&self.locate(client, file), under(file.format));
        events.retain(|event| client.hook(event).is_some());
        events
    }

    /// The client's settings files other than this scope's, each once.
    pub fn other_settings(&self, client: &Client, scope: Scope) -> Vec<(Scope, PathBuf)> {
        let mut seen = vec![resolve(&self.settings(client, scope))];
        let files = client.files.iter().map(|file| (file.scopes[0], self.locate(client, file)));
        let mut others: Vec<_> = files.collect();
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
        let format = self.file(client, scope).format;
        let entry = |hook: &Hook| (hook.event, client.entry(hook, scope, binary, home));
        Groups {
            under: under(format),
            is_versioned: matches!(format, Format::Json { is_versioned: true, .. }),
            entries: client.hooks.iter().map(entry).collect(),
        }
    }
}

/// TOML and bridges are read into the shape of the usual JSON.
fn under(format: Format) -> Option<&'static str> {
    match format {
        Format::Json { under, .. } => under,
        Format::Toml | Format::Bridge(_) => Some("hooks"),
    }
}

/// The clients that have a folder in the project or the home, or a program on the `PATH`.
pub fn detect(project: &Project) -> Result<Vec<&'static Client>, Error> {
    let places = Places::of(project)?;
    let is_present = |client: &&Client| {
        let mut folders = std::env::split_paths(project.env.get("PATH").unwrap_or_default());
        project.root.join(client.folder).exists()
            || places.user_folder(client).is_dir()
            || folders.any(|folder| is_program(&folder.join(client.program)))
    };
    Ok(CLIENTS.iter().copied().filter(is_present).collect())
}
