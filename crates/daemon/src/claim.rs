//! The file that a daemon keeps locked while it lives.
//!
//! It is a POSIX record lock, because the kernel then tells anyone which process holds it. So no
//! process id is ever read from a file, where it could be stale or planted. The files of all a
//! person's daemons are in one folder, and outlive a project that is deleted.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use interlinked_model::text::sha256_hex;
use interlinked_project::{Environment, Project, files};
use rustix::fs::{FlockOperation, fcntl_lock};
use rustix::io::Errno;
use rustix::process::{Flock, FlockType, Pid, fcntl_getlk};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Note {
    version: u32,
    pub root: PathBuf,
    pub socket: PathBuf,
}

/// Dropping it removes the file. One that is there and not locked marks a crash.
pub struct Claim {
    path: PathBuf,
    _lock: File,
}

pub fn folder(env: &Environment) -> Option<PathBuf> {
    Some(env.home()?.join(".local/state/interlinked/daemons"))
}

pub fn path(project: &Project) -> Option<PathBuf> {
    let id = sha256_hex(project.config_dir.as_os_str().as_encoded_bytes());
    Some(folder(&project.env)?.join(&id[..16]))
}

/// The holder itself must not ask, since closing the file would release its lock.
pub fn holder(path: &Path) -> Option<Pid> {
    fcntl_getlk(File::open(path).ok()?, &Flock::from(FlockType::WriteLock)).ok()??.pid
}

pub fn note(path: &Path) -> Option<Note> {
    serde_json::from_slice(&files::read_optional(path).ok()??).ok()
}

impl Claim {
    /// `None` when another process has it.
    pub fn take(project: &Project) -> io::Result<Option<Self>> {
        let path = path(project).ok_or_else(|| io::Error::other("HOME is not set"))?;
        DirBuilder::new().recursive(true).mode(0o700).create(path.parent().unwrap_or(&path))?;
        loop {
            let mut file = files::open_append(&path)?;
            match fcntl_lock(&file, FlockOperation::NonBlockingLockExclusive) {
                Err(Errno::AGAIN | Errno::ACCESS) => return Ok(None),
                other => other?,
            }
            // Its last holder may have removed it since we opened it.
            if path.metadata().ok().map(|named| named.ino()) == Some(file.metadata()?.ino()) {
                let socket = crate::socket::path(project);
                let note = Note { version: 1, root: project.root.clone(), socket };
                // Only `reap` reads it. To fail on a full disk would look like a crash, and have
                // every hook start another daemon.
                let _ = file.set_len(0).and_then(|()| file.write_all(&serde_json::to_vec(&note)?));
                return Ok(Some(Self { path, _lock: file }));
            }
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
