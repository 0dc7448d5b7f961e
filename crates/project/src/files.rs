//! Atomic writes. After a crash a file has its old bytes or its new ones, never a mix.

use std::fs::{self, DirBuilder, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::fs::{Mode, OFlags};

/// What a file's name starts with until it is whole. A writer that is killed leaves one behind.
pub const TEMP_PREFIX: &str = ".interlinked-";
/// Of those among a person's files. Each is locked for as long as its writer lives.
const LOCKED_PREFIX: &str = ".interlinked-new-";

/// The file's bytes, or `None` when it does not exist. It refuses a device or FIFO, with a
/// symlink to which a cloned repository could make us read or wait forever.
pub fn read_optional(path: &Path) -> io::Result<Option<Vec<u8>>> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    let mut file: File = match rustix::fs::open(path, flags, Mode::empty()) {
        Err(rustix::io::Errno::NOENT) => return Ok(None),
        other => other?.into(),
    };
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// Replaces a person's file durably. It keeps its mode, and a symlink stays a symlink to the
/// new content. A new file gets the usual mode, and its folders are made.
pub fn write_preserving(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = follow_links(path)?;
    fs::create_dir_all(parent(&path))?;
    remove_abandoned(parent(&path));
    let existing = fs::metadata(&path).map(|file| file.permissions()).ok();
    let mode = existing.as_ref().map_or(0o666, |permissions| permissions.mode() & 0o777);
    let mut temp = loop {
        let temp = temp_beside(&path, LOCKED_PREFIX, b"", mode)?;
        // Until it is locked, another writer may take it for abandoned.
        if temp.as_file().lock().is_err() || temp.path().exists() {
            break temp;
        }
    };
    temp.write_all(bytes)?;
    if let Some(existing) = existing {
        temp.as_file().set_permissions(existing)?;
    }
    temp.as_file().sync_all()?;
    temp.persist(path).map(drop).map_err(|failed| failed.error)
}

/// Replaces a runtime file of ours, readable by the user alone. A symlink is replaced, not
/// followed. It is not synced to disk, because hooks write these while an agent waits.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(parent(path))?;
    temp_beside(path, TEMP_PREFIX, bytes, 0o600)?
        .persist(path)
        .map(drop)
        .map_err(|failed| failed.error)
}

/// As [`write_private`], for a file that must be whole after a power cut too.
pub fn write_private_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(parent(path))?;
    let temp = temp_beside(path, TEMP_PREFIX, bytes, 0o600)?;
    temp.as_file().sync_all()?;
    temp.persist(path).map(drop).map_err(|failed| failed.error)
}

/// Opens or creates a runtime file of ours for reading and appending. It refuses a symlink,
/// with which a cloned repository could aim our writes at any file, and never waits on a FIFO.
pub fn open_append(path: &Path) -> io::Result<File> {
    let access = OFlags::RDWR | OFlags::APPEND | OFlags::CREATE;
    let care = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, access | care, Mode::RUSR | Mode::WUSR)?.into())
}

/// Whether `path` leads to a file that somebody may execute.
pub fn is_program(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

/// `path` without symlinks, also when its end does not exist yet.
pub fn resolve(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        let end = follow_links(path).unwrap_or_else(|_| path.to_owned());
        match end.parent().zip(end.file_name()) {
            Some((folder, name)) => resolve(folder).join(name),
            None => end,
        }
    })
}

/// Where a chain of symlinks ends, also when nothing is there yet.
pub fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = parent(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(rustix::io::Errno::LOOP.into())
}

/// Removes what it can of the files in `folder` that were last written over `age` ago.
pub fn remove_older_than(folder: &Path, age: Duration) {
    for file in folder.read_dir().into_iter().flatten().flatten() {
        let written = file.metadata().and_then(|file| file.modified());
        if written.is_ok_and(|at| at + age < SystemTime::now()) {
            let _ = fs::remove_file(file.path());
        }
    }
}

fn parent(path: &Path) -> &Path {
    path.parent().filter(|dir| !dir.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Nothing else would clear a killed writer's file out of a person's folder.
fn remove_abandoned(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().starts_with(LOCKED_PREFIX.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn temp_beside(
    path: &Path,
    prefix: &str,
    bytes: &[u8],
    mode: u32,
) -> io::Result<tempfile::NamedTempFile> {
    let mut temp = tempfile::Builder::new()
        .prefix(prefix)
        .permissions(Permissions::from_mode(mode))
        .tempfile_in(parent(path))?;
    temp.write_all(bytes)?;
    Ok(temp)
}
