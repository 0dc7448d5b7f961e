//! Where the index is kept: one file, replaced whole, so that a reader needs no lock.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use interlinked_project::{Project, files};

use crate::index::Index;
use crate::{Error, Model, Result, State};

pub struct Store<'a> {
    project: &'a Project,
    folder: PathBuf,
}

impl<'a> Store<'a> {
    pub fn of(project: &'a Project) -> Self {
        Self { project, folder: project.config_dir.join("index/functions") }
    }

    pub fn is_building(&self) -> bool {
        let path = self.folder.join("lock");
        let lock = path.is_file().then(|| File::open(&path).ok()).flatten();
        lock.is_some_and(|it| matches!(it.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// The inner error says why what is there cannot be used.
    pub(crate) fn read(&self, model: &'static Model) -> Result<Result<Index, State>> {
        let path = self.path()?;
        let bytes = files::read_optional(&path).map_err(Error::at(&path))?;
        Ok(bytes.map_or(Err(State::Absent), |bytes| Index::decode(&bytes, model)))
    }

    /// Waits to be the one process that writes.
    pub(crate) fn lock(&self) -> Result<File> {
        self.path()?;
        let failed = Error::at(&self.folder);
        Project::prepare_for_team(&self.project.config_dir).map_err(&failed)?;
        Project::prepare(&self.folder).map_err(&failed)?;
        let lock = files::open_append(&self.folder.join("lock")).map_err(&failed)?;
        lock.lock().map_err(&failed)?;
        for left in self.folder.read_dir().map_err(&failed)?.flatten() {
            if left.file_name().to_string_lossy().starts_with(files::TEMP_PREFIX) {
                let _ = fs::remove_file(left.path());
            }
        }
        Ok(lock)
    }

    pub(crate) fn write(&self, index: &Index) -> Result<()> {
        let path = self.path()?;
        files::write_private(&path, &index.encode()).map_err(Error::at(&path))
    }

    /// A clone may neither bring an index nor choose where ours is written.
    fn path(&self) -> Result<PathBuf> {
        let (project, path) = (self.project, self.folder.join("vectors"));
        if project.is_home() {
            return Err(Error::Home);
        }
        let is_tracked =
            project.repository.is_some() && project.is_committed(&files::resolve(&path));
        if is_tracked || project.is_led_outside(&path) {
            return Err(Error::Committed(project.display(&path)));
        }
        Ok(path)
    }
}
