//! File changes held in memory, to be shown as a diff or applied all together.

use std::fs::{self, Permissions};
use std::io;
use std::path::{Path, PathBuf};

use interlinked_project::files::resolve;
use interlinked_project::{Project, files};
use serde::Serialize;
use similar::TextDiff;

use crate::Error;

#[derive(Debug, Default)]
pub struct Stage {
    changes: Vec<Change>,
    /// Folders to remove afterwards, if that leaves them empty.
    spent_folders: Vec<PathBuf>,
}

/// Content is `None` where there is no file.
#[derive(Debug)]
struct Change {
    path: PathBuf,
    before: Option<Vec<u8>>,
    permissions: Option<Permissions>,
    after: Option<Vec<u8>>,
    is_private: bool,
}

impl Stage {
    /// The file as it will be.
    pub fn read(&self, path: &Path) -> Result<Option<Vec<u8>>, Error> {
        let file = resolve(path);
        match self.changes.iter().find(|change| change.path == file) {
            Some(change) => Ok(change.after.clone()),
            None => read(path),
        }
    }

    /// Replaces or removes a person's file, at the end of any symlinks.
    pub fn write(&mut self, path: &Path, content: Option<Vec<u8>>) -> Result<(), Error> {
        self.put(resolve(path), content, false)
    }

    /// Replaces or removes a file of ours. A symlink in its place is not followed.
    pub fn write_private(&mut self, path: &Path, content: Option<Vec<u8>>) -> Result<(), Error> {
        self.put(path.to_owned(), content, true)
    }

    /// Stages what `work` does ahead of all the rest.
    pub fn ahead(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let later = std::mem::take(&mut self.changes);
        work(self).map(|()| self.changes.extend(later))
    }

    pub fn remove_if_empty(&mut self, folder: &Path) {
        self.spent_folders.push(folder.to_owned());
    }

    fn put(
        &mut self,
        path: PathBuf,
        after: Option<Vec<u8>>,
        is_private: bool,
    ) -> Result<(), Error> {
        match self.changes.iter_mut().find(|change| change.path == path) {
            Some(change) => change.after = after,
            None => {
                let permissions = path.metadata().ok().map(|file| file.permissions());
                let before = read(&path)?;
                self.changes.push(Change { path, before, permissions, after, is_private });
            }
        }
        self.changes.retain(|change| change.before != change.after);
        Ok(())
    }

    pub fn changes(&self, path: &Path) -> bool {
        let file = resolve(path);
        self.changes.iter().any(|change| change.path == file || change.path == path)
    }

    pub fn diff(&self, project: &Project) -> String {
        let of_file = |change: &Change| {
            let side = |prefix: &str, content: &Option<Vec<u8>>| match content {
                Some(bytes) => (
                    format!("{prefix}/{}", project.display(&change.path).trim_start_matches('/')),
                    String::from_utf8_lossy(bytes).into_owned(),
                ),
                None => ("/dev/null".into(), String::new()),
            };
            let (old, new) = (side("a", &change.before), side("b", &change.after));
            TextDiff::from_lines(&old.1, &new.1).unified_diff().header(&old.0, &new.0).to_string()
        };
        self.changes.iter().map(of_file).collect()
    }

    /// Makes every change and then calls `verify`. After any failure, all is as it was before.
    pub fn apply(self, verify: impl FnOnce() -> Result<(), Error>) -> Result<(), Error> {
        let parents = self.changes.iter().flat_map(|change| change.path.ancestors().skip(1));
        let new_folders = parents.filter(|dir| !dir.exists()).map(Path::to_owned).collect();
        let mut done = Vec::new();
        let written = self.changes.iter().try_for_each(|change| {
            if read(&change.path)? != change.before {
                return Err(Error::Raced(change.path.clone()));
            }
            change.set(&change.after).map_err(Error::io("write", &change.path))?;
            done.push(change);
            Ok(())
        });
        let Err(mut error) = written.and_then(|()| verify()) else {
            remove_empty(self.spent_folders);
            return Ok(());
        };
        for change in done.into_iter().rev() {
            if let Err(failure) = change.undo() {
                error = Error::Rollback { cause: error.into(), path: change.path.clone(), failure };
            }
        }
        remove_empty(new_folders);
        Err(error)
    }
}

impl Change {
    fn set(&self, content: &Option<Vec<u8>>) -> io::Result<()> {
        match content {
            Some(bytes) if self.is_private => files::write_private(&self.path, bytes),
            Some(bytes) => files::write_preserving(&self.path, bytes),
            None => fs::remove_file(&self.path),
        }
    }

    fn undo(&self) -> io::Result<()> {
        self.set(&self.before)?;
        self.permissions.clone().map_or(Ok(()), |mode| fs::set_permissions(&self.path, mode))
    }
}

pub fn pretty_json(path: &Path, value: &impl Serialize) -> Result<Vec<u8>, Error> {
    let text = serde_json::to_string_pretty(value).map_err(io::Error::from);
    Ok((text.map_err(Error::io("write", path))? + "\n").into_bytes())
}

pub fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    files::read_optional(path).map_err(Error::io("read", path))
}

fn remove_empty(mut folders: Vec<PathBuf>) {
    folders.sort();
    for folder in folders.iter().rev() {
        // This fails on a folder that holds anything, which is the test.
        let _ = fs::remove_dir(folder);
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    /// Stages an edit, a removal and a new file in a new folder, runs `spoil`, and applies.
    fn fails_and_restores(spoil: fn(&Path), verify: fn() -> Result<(), Error>) -> Error {
        let scratch = tempfile::tempdir().unwrap();
        let path = |name: &str| scratch.path().join(name);
        fs::write(path("edited"), "old").unwrap();
        fs::write(path("removed"), "old").unwrap();
        fs::set_permissions(path("removed"), Permissions::from_mode(0o640)).unwrap();
        let mut stage = Stage::default();
        for (name, content) in
            [("edited", true), ("removed", false), ("a/b/c", true), ("z/z", true)]
        {
            stage.write(&path(name), content.then(|| b"new".into())).unwrap();
        }
        spoil(&path("z"));
        let error = stage.apply(verify).unwrap_err();
        assert_eq!(fs::read(path("edited")).unwrap(), b"old");
        assert_eq!(fs::read(path("removed")).unwrap(), b"old");
        assert_eq!(path("removed").metadata().unwrap().permissions().mode() & 0o777, 0o640);
        assert!(!path("a").exists());
        error
    }

    #[test]
    fn any_failure_restores_bytes_modes_and_folders() {
        assert!(matches!(fails_and_restores(|_| (), || Err(Error::Busy)), Error::Busy));
        let blocked = fails_and_restores(|z| fs::write(z, "").unwrap(), || Ok(()));
        assert!(matches!(blocked, Error::Io { .. }));
        let race = |z: &Path| files::write_preserving(&z.join("z"), b"theirs").unwrap();
        assert!(matches!(fails_and_restores(race, || Ok(())), Error::Raced(_)));
    }
}
