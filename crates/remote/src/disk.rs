//! This crate's files, which are private to the person.

use std::fs::{DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use interlinked_project::files;
use serde::Serialize;

use crate::{Error, Result};

pub fn save(path: &Path, value: &impl Serialize) -> Result<()> {
    let write = || files::write_private_durably(path, &serde_json::to_vec(value)?);
    write().map_err(Error::at(path))
}

/// Waits for the lock, which lasts as long as the file is open.
pub fn lock(path: &Path) -> Result<File> {
    let lock = || -> io::Result<File> {
        DirBuilder::new().recursive(true).mode(0o700).create(path.parent().unwrap_or(path))?;
        let file = files::open_append(path)?;
        file.lock().map(|()| file)
    };
    lock().map_err(Error::at(path))
}
