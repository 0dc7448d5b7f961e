//! What the installer keeps in `.interlinked`.

use std::path::Path;

use interlinked_project::GITIGNORE;

use super::Transaction;
use crate::manifest::Manifest;
use crate::{Error, stage};

impl Transaction<'_> {
    /// Stages the manifest and the `.gitignore`. The folder goes when nothing else is in it.
    pub(super) fn stage_our_folder(&mut self) -> Result<(), Error> {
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
        if left.iter().all(|file| self.places.project.is_tracked(file)) {
            self.set_excluded(folder, GITIGNORE, false)?;
        }
        if left.is_empty()
            && stage::read(&ignore)?.is_some_and(|text| text == GITIGNORE.as_bytes())
            && !self.places.project.is_tracked(&ignore)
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
