//! Files that are written aside, and then take their names in one step.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use serde::Serialize;

/// Its name is fixed, so that the next rotation finds what a killed one left. Only the holder of
/// the [`crate::Lock`] may make one.
pub struct Staged {
    pub file: File,
    pub path: PathBuf,
    target: PathBuf,
}

impl Staged {
    pub fn new(target: &Path) -> io::Result<Self> {
        let path = Self::clear(target);
        let file = File::options().write(true).create_new(true).mode(0o600).open(&path)?;
        Ok(Self { file, path, target: target.into() })
    }

    /// Removes what was staged for `target`, and says where that was.
    pub fn clear(target: &Path) -> PathBuf {
        let name = target.file_name().unwrap_or_default().to_string_lossy();
        let path = target.with_file_name(format!(".{name}.staged"));
        let _ = fs::remove_file(&path);
        path
    }

    /// Waits for no disk, and so is for use under the writers' lock.
    pub fn rename(&self) -> io::Result<()> {
        fs::rename(&self.path, &self.target)
    }

    /// Makes the new name, and all that was written, outlast a power cut.
    pub fn settle(&self) -> io::Result<()> {
        self.file.sync_all()?;
        File::open(self.target.parent().unwrap_or(Path::new(".")))?.sync_all()
    }

    pub fn commit(&self) -> io::Result<()> {
        self.file.sync_all()?;
        self.rename()?;
        self.settle()
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

pub fn write_json(target: &Path, value: &impl Serialize) -> io::Result<()> {
    let mut staged = Staged::new(target)?;
    staged.file.write_all((serde_json::to_string_pretty(value)? + "\n").as_bytes())?;
    staged.commit()
}
