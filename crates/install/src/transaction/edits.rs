//! The edits to people's files, each with its way back.

use std::path::{Path, PathBuf};

use interlinked_clients::{CLAUDE, CODEX, Client, Scope};
use interlinked_project::files::resolve;

use super::Transaction;
use super::status_line::with_line;
use crate::codex::features::{self, Flag};
use crate::codex::trust::Trust;
use crate::places::Groups;
use crate::survey::{self, Found};
use crate::{Error, codex, exclude, settings};

/// A file's bytes, or `None` where there is no file.
type Content = Option<Vec<u8>>;

impl Transaction<'_> {
    /// Returns the owned entries that were there before.
    pub(super) fn put_entries(
        &mut self,
        client: &Client,
        path: &Path,
        groups: &Groups,
    ) -> Result<Vec<Found>, Error> {
        let current = self.stage.read(path)?.unwrap_or_default();
        let edited = self.reconcile(client, path, &current, groups)?;
        self.edit(path, self.without_entries(client, path)?, edited)?;
        Ok(survey::owned(&survey::parse(path, &current)?))
    }

    pub(super) fn take_entries(&mut self, client: &Client, path: &Path) -> Result<(), Error> {
        self.restore(path, self.without_entries(client, path)?)
    }

    pub(super) fn without_entries(&self, client: &Client, path: &Path) -> Result<Content, Error> {
        let strip = |bytes: &[u8]| {
            let stripped = self.reconcile(client, path, bytes, &Groups::default())?;
            if *client == CLAUDE { with_line(path, &stripped, None) } else { Ok(stripped) }
        };
        self.originals.without_us(path, self.stage.read(path)?.as_deref(), strip, settings::is_bare)
    }

    fn reconcile(
        &self,
        client: &Client,
        path: &Path,
        bytes: &[u8],
        groups: &Groups,
    ) -> Result<Vec<u8>, Error> {
        let trust = (*client == CODEX).then(|| Trust::load(self.places));
        let is_pinned = |event: &str, group| {
            trust.as_ref().is_some_and(|trust| trust.mentions(path, event, group))
        };
        settings::reconcile(path, bytes, groups, &is_pinned)
    }

    /// Hides `file` from `git status` or shows it again. A tracked file cannot be hidden.
    pub(super) fn set_personal(&mut self, file: &Path, is_personal: bool) -> Result<(), Error> {
        self.set_excluded(file, "", is_personal && !self.places.project.is_tracked(&resolve(file)))
    }

    /// `within` is a `.gitignore` for the folder `target`, or empty for a file.
    pub(super) fn set_excluded(
        &mut self,
        target: &Path,
        within: &str,
        is_excluded: bool,
    ) -> Result<(), Error> {
        let Some(repository) = &self.places.project.repository else { return Ok(()) };
        let Some(lines) = exclude::lines(repository, target, within) else { return Ok(()) };
        let path = exclude::path(repository);
        let current = self.stage.read(&path)?;
        let text = current.as_deref().unwrap_or_default();
        let edited =
            if is_excluded { exclude::add(text, &lines) } else { exclude::remove(text, &lines) };
        if edited == text {
            return Ok(());
        }
        let strip = |bytes: &[u8]| Ok(exclude::remove(bytes, &lines));
        let original =
            self.originals.without_us(&path, current.as_deref(), strip, <[u8]>::is_empty)?;
        // An original from before someone's edit may itself hold lines of ours.
        let original = original.map(|bytes| exclude::remove(&bytes, &lines));
        if exclude::has_ours(&edited) {
            self.edit(&path, original, edited)
        } else {
            self.restore(&path, original)
        }
    }

    /// Returns the file that had to change. A person's own `false` is overridden in the project
    /// rather than changed for every project, unless the hooks are for every project.
    pub(super) fn turn_on_codex_hooks(&mut self, scope: Scope) -> Result<Option<PathBuf>, Error> {
        let in_project = codex::config_path(self.places, Scope::Project);
        let in_home = codex::config_path(self.places, Scope::User);
        let is_bad = |flag| matches!(flag, Flag::Off | Flag::Repeated);
        let mut repaired = None;
        if scope == Scope::User && is_bad(self.read_flag(&in_home)?) {
            self.repair_flag(&in_home)?;
            repaired = Some(in_home.clone());
        }
        let flag = self.read_flag(&in_project)?;
        if is_bad(flag) || flag == Flag::Unset && matches!(self.read_flag(&in_home), Ok(Flag::Off))
        {
            let is_new = !in_project.exists();
            self.repair_flag(&in_project)?;
            self.set_personal(&in_project, is_new && scope == Scope::Local)?;
            repaired = Some(in_project);
        }
        Ok(repaired)
    }

    /// A config that someone has edited since is theirs now, flag and all.
    pub(super) fn restore_codex_config(&mut self, is_shared: bool) -> Result<(), Error> {
        for scope in [Scope::Project, Scope::User] {
            let path = codex::config_path(self.places, scope);
            if self.originals.knows(&path) && !(is_shared && scope == Scope::User) {
                self.restore(&path, self.without_flag(&path)?)?;
                self.set_personal(&path, false)?;
            }
        }
        Ok(())
    }

    fn read_flag(&self, path: &Path) -> Result<Flag, Error> {
        self.with_toml(path, features::read)
    }

    fn repair_flag(&mut self, path: &Path) -> Result<(), Error> {
        let repaired = self.with_toml(path, features::turn_on)?;
        self.edit(path, self.without_flag(path)?, repaired.into_bytes())
    }

    fn without_flag(&self, path: &Path) -> Result<Content, Error> {
        let current = self.stage.read(path)?;
        self.originals.without_us(path, current.as_deref(), |bytes| Ok(bytes.into()), |_| false)
    }

    fn with_toml<T>(&self, path: &Path, work: fn(&[u8]) -> Result<T, String>) -> Result<T, Error> {
        let refuse = |problem| Error::Features { path: path.to_owned(), problem };
        let bytes = self.stage.read(path).map_err(|error| refuse(error.to_string()))?;
        work(&bytes.unwrap_or_default()).map_err(refuse)
    }

    pub(super) fn edit(
        &mut self,
        path: &Path,
        original: Content,
        edited: Vec<u8>,
    ) -> Result<(), Error> {
        if self.stage.read(path)?.as_ref() == Some(&edited) {
            return Ok(());
        }
        self.refuse_committed_link(path)?;
        self.originals.remember(path, original, &edited);
        self.stage.write(path, Some(edited))
    }

    pub(super) fn restore(&mut self, path: &Path, original: Content) -> Result<(), Error> {
        self.originals.forget(path, &mut self.stage);
        self.stage.write(path, original)
    }

    /// A clone must not be able to choose where on this machine we create a file.
    pub(super) fn refuse_committed_link(&self, path: &Path) -> Result<(), Error> {
        if !path.exists() && self.places.project.is_led_outside(path) {
            return Err(Error::CommittedLink(path.to_owned()));
        }
        Ok(())
    }
}
