//! Small JSON files that hooks rewrite in place, since replacing or emptying a file makes ext4
//! flush it. Never syncs, and never makes a file that others can read.
//!
//! A [`Slate`] is one that several processes share. It keeps its value through a kill or a full
//! disk, and what a power cut tears counts as absent.

use std::fs::{DirBuilder, File};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Holds its file's lock until it is dropped.
pub struct Slate {
    file: File,
    found: Vec<u8>,
}

impl Slate {
    pub fn lock(path: &Path) -> io::Result<Self> {
        let file = open(path)?;
        file.lock()?;
        Self::of(file)
    }

    /// The value, once no writer has the lock. It needs no right to write.
    pub fn peek<T: DeserializeOwned>(path: &Path) -> io::Result<Option<T>> {
        let file = match File::open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        file.lock_shared()?;
        Ok(Self::of(file)?.value())
    }

    fn of(mut file: File) -> io::Result<Self> {
        let mut found = Vec::new();
        file.read_to_end(&mut found)?;
        Ok(Self { file, found })
    }

    pub fn value<T: DeserializeOwned>(&self) -> Option<T> {
        parse(&self.found)
    }

    pub fn save(self, value: &impl Serialize) -> io::Result<()> {
        let bytes = serde_json::to_vec(value)?;
        if bytes == self.found {
            return Ok(());
        }
        // Setting a length costs more than the write, and only a shorter value needs it.
        let written = match bytes.len() < self.found.len() {
            true => overwrite(&self.file, &bytes),
            false => self.file.write_all_at(&bytes, 0),
        };
        // A full disk takes the start of a longer value, and still has the room of the old one.
        written.inspect_err(|_| drop(overwrite(&self.file, &self.found)))
    }
}

/// For a file that needs no lock, and that is no loss if it is torn.
pub fn save(path: &Path, value: &impl Serialize) -> io::Result<()> {
    overwrite(&open(path)?, &serde_json::to_vec(value)?)
}

pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&std::fs::read(path).ok()?).ok()
}

/// Opens or makes the file, and its folders.
pub fn open(path: &Path) -> io::Result<File> {
    let open = || {
        File::options().read(true).write(true).create(true).truncate(false).mode(0o600).open(path)
    };
    open().or_else(|error| {
        DirBuilder::new().recursive(true).mode(0o700).create(path.parent().ok_or(error)?)?;
        open()
    })
}

fn overwrite(file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all_at(bytes, 0)?;
    file.set_len(bytes.len() as u64)
}

/// A writer that is killed between its two steps leaves the end of a longer value behind its own.
fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    serde_json::Deserializer::from_slice(bytes).into_iter().next()?.ok()
}
