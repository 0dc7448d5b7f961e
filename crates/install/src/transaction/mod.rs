//! One run of the installer, from taking the lock to the last write.

mod bridges;
mod edits;
mod skills;
mod status_line;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use interlinked_clients::{CODEX, Client, Format, Scope, bridge};
use interlinked_model::text::sha256_hex;
use interlinked_project::files::resolve;
use interlinked_project::{GITIGNORE, Project};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Map;

use crate::manifest::{Entry, Manifest, PostInstall, Version};
use crate::originals::Originals;
use crate::ownership::Owner;
use crate::places::{Places, SCOPES};
use crate::sharing::Sharing;
use crate::stage::{self, Stage};
use crate::survey::Syntax;
use crate::{Error, Fault, HOOK_PROGRAM, Installed, survey};

/// Nothing is written before [`Transaction::commit`], so dropping one is a dry run.
pub struct Transaction<'a> {
    places: Places<'a>,
    stage: Stage,
    loaded: Manifest,
    manifest: Manifest,
    originals: Originals,
    sharing: Sharing,
    /// What to verify once it is written.
    installs: Vec<(&'static Client, Scope, PathBuf)>,
    wants_skills: bool,
    _lock: Option<File>,
}

/// What installing or uninstalling does for one client.
#[derive(Debug, Clone, Serialize)]
pub struct Outcome {
    pub runner: &'static str,
    #[serde(skip)]
    pub title: &'static str,
    pub scope: Scope,
    pub settings_path: PathBuf,
    /// How many entries the file has afterwards.
    pub events: usize,
    pub changed: bool,
    /// The files that lose their entries.
    pub removed_from: Vec<PathBuf>,
    /// The file in which Codex's hooks are switched on.
    pub repaired: Option<PathBuf>,
    /// Whether entries of the TypeScript tool are replaced or removed.
    pub took_over: bool,
    /// Whether a personal path goes into a file that git tracks.
    pub is_tracked: bool,
    /// Bridges that stay because someone has edited them.
    pub left_edited: Vec<PathBuf>,
    /// The other projects for whose sake the entries in the home stay.
    pub left_for: Vec<PathBuf>,
}

impl Outcome {
    fn note_removal(&mut self, path: &Path, was_typescript: bool) {
        self.took_over |= was_typescript;
        self.changed = true;
        self.removed_from.push(path.to_owned());
    }
}

impl<'a> Transaction<'a> {
    pub fn begin(project: &'a Project) -> Result<Self, Error> {
        let places = Places::of(project)?;
        if project.root == resolve(places.home) {
            return Err(Error::HomeAsProject(project.root.clone()));
        }
        let lock = lock(if places.home.is_dir() { places.home } else { &project.root })?;
        let manifest = Manifest::load(places)?;
        let mut originals = Originals::load(project);
        let sharing = Sharing::load(places, &mut originals)?;
        Ok(Self {
            places,
            stage: Stage::default(),
            loaded: manifest.clone(),
            manifest,
            originals,
            sharing,
            installs: Vec::new(),
            wants_skills: false,
            _lock: lock,
        })
    }

    /// The clients in the manifest.
    pub fn recorded(&self) -> Vec<&'static Client> {
        self.manifest.entries.iter().filter_map(Entry::client).collect()
    }

    /// The runners whose entries are still the TypeScript tool's.
    pub fn not_taken_over(&self) -> Vec<String> {
        let entries =
            self.manifest.entries.iter().filter(|it| !it.binary_path.ends_with(HOOK_PROGRAM));
        entries.map(|entry| entry.runner.clone()).collect()
    }

    /// Without a `scope`, entries stay where they are, and new ones are local. A client that
    /// has only user-level hooks gets those, whatever the scope.
    pub fn install(
        &mut self,
        client: &'static Client,
        scope: Option<Scope>,
        binary: &Path,
    ) -> Result<Outcome, Error> {
        let recorded = self.manifest.entry(client).map(|entry| entry.scope);
        let only = client.is_user_only().then_some(Scope::User);
        let scope = only.or(scope).or(recorded).or_else(|| self.scope_in_use(client));
        let mut outcome = self.outcome(client, scope.unwrap_or(Scope::Local));
        let (scope, path) = (outcome.scope, outcome.settings_path.clone());

        let groups = self.places.groups(client, scope, binary);
        outcome.events = groups.entries.len();
        let mut rest = Map::new();
        if let Format::Bridge(source) = self.places.file(client, scope).format {
            let text = bridge::render(source, &groups.entries);
            rest.insert("artifact_kind".into(), "managed-file".into());
            rest.insert("artifact_sha256".into(), sha256_hex(text.as_bytes()).into());
            outcome.took_over = self.put_bridge(client, &path, text)? == Some(Owner::TypeScript);
        } else {
            self.places.check_shadow(client, scope)?;
            let before = self.put_entries(client, &path, &groups)?;
            outcome.took_over = before.iter().any(|found| found.owner == Owner::TypeScript);
        }
        self.set_personal(&path, scope == Scope::Local)?;
        for other in self.places.other_settings(client, scope) {
            self.clear(client, other, &mut outcome)?;
        }
        if scope == Scope::User {
            self.sharing.join(self.places, client);
        }
        if *client == CODEX {
            outcome.repaired = self.turn_on_codex_hooks(scope)?;
        }
        let prefix = groups.under.map(|name| format!("{name}.")).unwrap_or_default();
        outcome.is_tracked = scope == Scope::Local && self.places.is_tracked(&resolve(&path));
        outcome.changed |= self.stage.changes(&path) || outcome.repaired.is_some();
        self.manifest.record(Entry {
            runner: client.id.into(),
            scope,
            settings_path: path,
            added_paths: groups.entries.iter().map(|(event, _)| prefix.clone() + event).collect(),
            binary_path: binary.to_owned(),
            installed_at: format!("{:.3}", Timestamp::now()),
            schema_version: Version::One,
            post_install: PostInstall::Ok,
            rest,
        });
        self.installs.push((client, scope, binary.to_owned()));
        Ok(outcome)
    }

    /// Entries are found by what they run, so the project's are removed even without a manifest.
    pub fn uninstall(&mut self, client: &'static Client) -> Result<Outcome, Error> {
        let scope = self.manifest.entry(client).map(|entry| entry.scope);
        let scope = scope.unwrap_or(client.files[0].scopes[0]);
        let mut outcome = self.outcome(client, scope);
        self.clear(client, (scope, outcome.settings_path.clone()), &mut outcome)?;
        for other in self.places.other_settings(client, scope) {
            self.clear(client, other, &mut outcome)?;
        }
        if *client == CODEX {
            let is_shared = !self.sharing.leave(self.places, client).is_empty();
            self.restore_codex_config(is_shared)?;
        }
        self.manifest.entries.retain(|entry| entry.runner != client.id);
        Ok(outcome)
    }

    /// Removes a file in our own folder along with the rest.
    pub fn remove(&mut self, path: &Path) -> Result<(), Error> {
        self.stage.write_private(path, None)
    }

    /// What [`Self::commit`] would change, as a unified diff. The private copy of the original
    /// files is left out.
    pub fn diff(mut self) -> Result<String, Error> {
        self.stage_skills()?;
        self.stage_our_folder()?;
        Ok(self.stage.diff(self.places.project))
    }

    /// Writes everything and checks the result. On any failure every file is put back.
    pub fn commit(mut self) -> Result<(), Error> {
        self.stage_skills()?;
        self.stage_our_folder()?;
        let is_installed = !self.manifest.entries.is_empty() && !self.manifest.is_foreign;
        self.sharing.save(self.places, &mut self.originals, &mut self.stage)?;
        self.originals.save(self.places.project, is_installed, &mut self.stage)?;
        self.stage.apply(|| {
            self.installs.iter().try_for_each(|(client, scope, binary)| {
                let written = Installed::inspect(self.places, client, *scope, binary);
                if written.faults.is_empty() {
                    return Ok(());
                }
                let faults = Fault::summary(&written.faults);
                Err(Error::Unverified { path: written.settings, faults })
            })
        })
    }

    fn outcome(&self, client: &Client, scope: Scope) -> Outcome {
        Outcome {
            runner: client.id,
            title: client.title,
            scope,
            settings_path: self.places.settings(client, scope),
            events: 0,
            changed: false,
            removed_from: Vec::new(),
            repaired: None,
            took_over: false,
            is_tracked: false,
            left_edited: Vec::new(),
            left_for: Vec::new(),
        }
    }

    /// Where a teammate, another project or the TypeScript tool has already put entries.
    fn scope_in_use(&self, client: &Client) -> Option<Scope> {
        let path = |scope| self.places.settings(client, scope);
        let has_ours = |scope: &Scope| survey::owned_in(&path(*scope)).is_ok_and(|f| !f.is_empty());
        let scope = SCOPES.into_iter().find(has_ours)?;
        let is_shared = path(scope) == path(Scope::Project) && self.places.is_tracked(&path(scope));
        Some(if is_shared { Scope::Project } else { scope })
    }

    /// Takes our entries out of one file. The person's own settings serve other projects too, so
    /// they are only touched when this project is the last that relies on them.
    fn clear(
        &mut self,
        client: &Client,
        (scope, path): (Scope, PathBuf),
        outcome: &mut Outcome,
    ) -> Result<(), Error> {
        let recorded = self.manifest.entry(client).map(|entry| entry.scope);
        let is_recorded = recorded.is_some_and(|scope| self.places.settings(client, scope) == path);
        if scope == Scope::User {
            if recorded != Some(Scope::User) {
                return Ok(());
            }
            // Between two files in the home, the entries only move.
            if outcome.scope != Scope::User || outcome.events == 0 {
                outcome.left_for = self.sharing.leave(self.places, client);
            }
            if !outcome.left_for.is_empty() {
                return Ok(());
            }
        }
        if Syntax::of(&path) == Syntax::Bridge {
            return self.take_bridge(client, &path, outcome);
        }
        let found = match survey::owned_in(&path) {
            Ok(found) => found,
            Err(error) if is_recorded => return Err(error),
            Err(_) => return Ok(()),
        };
        self.take_entries(client, &path)?;
        self.set_personal(&path, false)?;
        if !found.is_empty() {
            outcome.note_removal(&path, found.iter().any(|it| it.owner == Owner::TypeScript));
        }
        Ok(())
    }

    /// Stages the manifest and the `.gitignore`. The folder goes when nothing else is in it.
    fn stage_our_folder(&mut self) -> Result<(), Error> {
        let folder = &self.places.project.config_dir;
        let (path, ignore) = (Manifest::path(self.places), folder.join(".gitignore"));
        if !self.manifest.entries.is_empty() {
            self.refuse_committed_link(&path)?;
            if ignore.symlink_metadata().is_err() {
                self.stage.write_private(&ignore, Some(GITIGNORE.into()))?;
            } else if !hides_all(&ignore) {
                self.set_excluded(folder, GITIGNORE, true)?;
            }
            if self.manifest != self.loaded {
                self.stage
                    .write_private(&path, Some(stage::pretty_json(&path, &self.manifest)?))?;
            }
            return Ok(());
        }
        self.stage.write_private(&path, None)?;
        let files = folder.read_dir().into_iter().flatten().flatten().map(|file| file.path());
        let left: Vec<_> =
            files.filter(|file| *file != ignore && !self.stage.changes(file)).collect();
        if left.iter().all(|file| self.places.is_tracked(file)) {
            self.set_excluded(folder, GITIGNORE, false)?;
        }
        if left.is_empty()
            && stage::read(&ignore)?.is_some_and(|text| text == GITIGNORE.as_bytes())
            && !self.places.is_tracked(&ignore)
        {
            self.stage.write_private(&ignore, None)?;
            self.stage.remove_if_empty(folder);
        }
        Ok(())
    }
}

/// Whether a `.gitignore` hides all that it does not name, as ours does. Git follows no link.
fn hides_all(ignore: &Path) -> bool {
    let text = stage::read(ignore).ok().flatten().unwrap_or_default();
    !ignore.is_symlink() && String::from_utf8_lossy(&text).lines().any(|line| line == "*")
}

/// Locks a folder itself, which leaves no file behind. It is the home, because projects share
/// the settings there. Where a file system cannot lock a folder, the check that each file is
/// unchanged before it is replaced has to do.
fn lock(folder: &Path) -> Result<Option<File>, Error> {
    const PATIENCE: Duration = Duration::from_secs(20);
    let Ok(file) = File::open(folder) else { return Ok(None) };
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(TryLockError::Error(_)) => return Ok(None),
            Err(TryLockError::WouldBlock) if started.elapsed() > PATIENCE => {
                return Err(Error::Busy);
            }
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(10)),
        }
    }
}
