//! Which committed files the person has accepted with `interlinked trust`.
//!
//! An acceptance covers one file's exact bytes. Each has a record of its own under
//! [`Project::private_dir`], so two commands never race over a shared list.

use std::path::{Path, PathBuf};
use std::{fs, io};

use interlinked_model::text::sha256_hex;
use serde::{Deserialize, Serialize};

use crate::{Project, files};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    /// For a person who looks in the folder; the record's own name is what counts.
    file: String,
    sha256: String,
}

/// Whether all that `bytes`, read from `path`, ask for may take effect: the file is the
/// person's own, or they accepted it.
pub fn admits(project: &Project, path: &Path, bytes: &[u8]) -> bool {
    !project.is_committed(path) || is_accepted(project, path, bytes)
}

pub fn is_accepted(project: &Project, path: &Path, bytes: &[u8]) -> bool {
    let read = || serde_json::from_slice(&fs::read(record_path(project, path)?).ok()?).ok();
    read().is_some_and(|record: Record| record.sha256 == sha256_hex(bytes))
}

/// Accepts `bytes` as the content of `path`, in place of what was accepted before.
pub fn accept(project: &Project, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let nowhere = || io::Error::other("there is no git repository and HOME is not set");
    let record_path = record_path(project, path).ok_or_else(nowhere)?;
    let file = name(project, path).display().to_string();
    let record = Record { version: VERSION, file, sha256: sha256_hex(bytes) };
    files::write_private(&record_path, &serde_json::to_vec(&record)?)
}

/// Forgets the acceptance of `path`, and says whether there was one.
pub fn revoke(project: &Project, path: &Path) -> io::Result<bool> {
    match record_path(project, path).map(fs::remove_file) {
        Some(Ok(())) => Ok(true),
        Some(Err(error)) if error.kind() != io::ErrorKind::NotFound => Err(error),
        _ => Ok(false),
    }
}

/// The file that holds the acceptance of `path`, if there is one.
pub fn record_path(project: &Project, path: &Path) -> Option<PathBuf> {
    let id = sha256_hex(name(project, path).as_os_str().as_encoded_bytes());
    Some(project.private_dir()?.join(format!("trusted/{}.json", &id[..32])))
}

/// From the top of the repository, so that trust survives a move of the checkout.
fn name<'a>(project: &Project, path: &'a Path) -> &'a Path {
    path.strip_prefix(project.top()).unwrap_or(path)
}
