//! What is at a path.

use std::fs::{self, Metadata};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use interlinked_model::text::sha256_hex;
use interlinked_project::files;
use serde::{Deserialize, Serialize};

/// A larger file is known by its [`stamp`], and its content is neither read nor kept.
pub const MAX_READ: u64 = 4 << 20;

/// Tells contents apart, whatever their path and mode.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Digest(String);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// With its permission bits.
    File(u32),
    /// Its content is where it leads.
    Symlink,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    pub digest: Digest,
    pub kind: Kind,
}

/// `None` where there is no file or symlink.
pub type State = Option<Version>;

/// A state, with its content if that could be read.
#[derive(Default)]
pub struct Sight {
    pub state: State,
    pub bytes: Option<Vec<u8>>,
}

pub fn look(path: &Path) -> Sight {
    let Ok(metadata) = path.symlink_metadata() else { return Sight::default() };
    let (kind, bytes) = if metadata.is_symlink() {
        (Kind::Symlink, path.read_link().ok().map(|target| target.into_os_string().into_vec()))
    } else if metadata.is_file() {
        let bytes = (metadata.len() <= MAX_READ).then(|| files::read_optional(path).ok());
        (Kind::File(metadata.mode() & 0o777), bytes.flatten().flatten())
    } else {
        return Sight::default();
    };
    let digest = bytes.as_deref().map_or_else(|| stamp(&metadata), Digest::of);
    Sight { state: Some(Version { digest, kind }), bytes }
}

/// Changes when the file is written or replaced, and not when it is moved.
pub fn stamp(file: &Metadata) -> Digest {
    Digest(format!("{}-{}-{}.{}", file.ino(), file.len(), file.mtime(), file.mtime_nsec()))
}

/// How much more one call may make us look at.
pub struct Budget {
    entries: usize,
    bytes: u64,
}

impl Budget {
    pub fn new() -> Self {
        Self { entries: 2000, bytes: 32 << 20 }
    }

    /// The files and symlinks at or below `path`, outside any `.git`. `None` when they are too
    /// many or cannot be listed.
    pub fn list(&mut self, path: &Path) -> Option<Vec<PathBuf>> {
        use io::ErrorKind::{NotADirectory, NotFound};
        let (mut entries, mut bytes) = (self.entries, self.bytes);
        let (mut found, mut pending) = (Vec::new(), vec![path.to_owned()]);
        while let Some(path) = pending.pop() {
            entries = entries.checked_sub(1)?;
            match path.symlink_metadata() {
                Ok(_) if path.ends_with(".git") => {}
                Ok(folder) if folder.is_dir() => {
                    for child in fs::read_dir(&path).ok()? {
                        pending.push(child.ok()?.path());
                        entries.checked_sub(pending.len())?;
                    }
                }
                Ok(file) => {
                    bytes = bytes.checked_sub(file.len().min(MAX_READ))?;
                    found.push(path);
                }
                Err(error) if matches!(error.kind(), NotFound | NotADirectory) => {}
                Err(_) => return None,
            }
        }
        (self.entries, self.bytes) = (entries, bytes);
        Some(found)
    }
}

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self(sha256_hex(bytes))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}
