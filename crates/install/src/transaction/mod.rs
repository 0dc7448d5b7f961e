//! One run of the installer, from taking the lock to the last write.

mod bridges;
mod edits;
mod our_folder;
mod outcome;
mod skills;
mod status_line;

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use interlinked_clients::{CODEX, Client, Format, Scope, bridge};
use interlinked_model::text::sha256_hex;
use interlinked_project::Project;
use interlinked_project::files::resolve;
use jiff::Timestamp;
use serde_json::Map;

pub use self::outcome::Outcome;
use crate::manifest::{Entry, Manifest, PostInstall, Version};
use crate::originals::Originals;
use crate::ownership::Owner;
use crate::places::{Places, SCOPES};
use crate::sharing::Sharing;
use crate::stage::Stage;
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
        let mut outcome = Outcome::new(self.places, client, scope.unwrap_or(Scope::Local));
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
        outcome.is_tracked =
            scope == Scope::Local && self.places.project.is_tracked(&resolve(&path));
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
        let mut outcome = Outcome::new(self.places, client, scope);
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
        let save = |stage: &mut Stage| {
            self.sharing.save(self.places, &mut self.originals, stage)?;
            self.originals.save(self.places.project, is_installed, stage)
        };
        // Should we be killed, the way back is on disk for as long as a file needs it.
        if self.installs.is_empty() { save(&mut self.stage) } else { self.stage.ahead(save) }?;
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

    /// Where a teammate, another project or the TypeScript tool has already put entries.
    fn scope_in_use(&self, client: &Client) -> Option<Scope> {
        let path = |scope| self.places.settings(client, scope);
        let has_ours = |scope: &Scope| survey::owned_in(&path(*scope)).is_ok_and(|f| !f.is_empty());
        let scope = SCOPES.into_iter().find(has_ours)?;
        let is_shared =
            path(scope) == path(Scope::Project) && self.places.project.is_tracked(&path(scope));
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
