use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use interlinked_project::git::Repository;
use interlinked_project::{Project, files};
use jiff::Timestamp;
use rustix::fs::Access;
use serde::{Deserialize, Serialize};

use crate::chain::Tip;
use crate::limits::{check_size_limit, lock};
use crate::{Row, chain};

/// What hooks record. It alone is chained.
pub const ACTIVITY: &str = "activity";
/// What is collected from the clients' transcripts.
pub const TIMELINE: &str = "timeline";
/// The TypeScript tool's second copy of tool events.
pub const COLLECTION: &str = "collection";
/// Far longer than hundreds of writers take, and within the shortest deadline of a hook.
const LOCK_WAIT: Duration = Duration::from_millis(1500);

/// A log in a data folder. Neither need exist yet.
#[derive(Debug, Clone)]
pub struct Log {
    name: &'static str,
    dir: PathBuf,
    path: PathBuf,
}

/// Why rows are not reaching the log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub cause: String,
    /// When an append last failed, if one left a note.
    pub at: Option<Timestamp>,
}

#[derive(Serialize, Deserialize)]
struct Note {
    version: u32,
    fault: Fault,
    /// The fault is over once the log has another size.
    log_bytes: u64,
}

impl Log {
    /// The activity log.
    pub fn new(data_dir: &Path) -> Self {
        Self::named(data_dir, ACTIVITY)
    }

    pub fn named(data_dir: &Path, name: &'static str) -> Self {
        Self { name, dir: data_dir.into(), path: data_dir.join(format!("{name}.jsonl")) }
    }

    /// The logs that grow without bound, and are rotated.
    pub fn all(data_dir: &Path) -> [Self; 3] {
        [ACTIVITY, TIMELINE, COLLECTION].map(|name| Self::named(data_dir, name))
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// In bytes; zero while there is no log.
    pub fn size(&self) -> u64 {
        fs::symlink_metadata(&self.path).ok().filter(Metadata::is_file).map_or(0, |file| file.len())
    }

    /// Adds `rows` to the log, side by side and in one write, and chained if it is the activity
    /// log. A failure is also noted for [`Log::fault`] and [`Log::losses`], since a hook has
    /// nobody to tell.
    pub fn append(&self, rows: Vec<Row>) -> io::Result<()> {
        self.append_and_hash(rows).map(drop)
    }

    /// As [`Log::append`]. Returns the hash that the chain then ends in.
    pub fn append_and_hash(&self, rows: Vec<Row>) -> io::Result<Option<String>> {
        self.write(rows).inspect_err(|error| drop((self.count_loss(), self.note(error))))
    }

    fn write(&self, rows: Vec<Row>) -> io::Result<Option<String>> {
        let (mut file, length) = self.open_locked(LOCK_WAIT)?;
        let mut ending = [0; chain::ENDING];
        let ending = &mut ending[..length.min(chain::ENDING as u64) as usize];
        file.read_exact_at(ending, length - ending.len() as u64)?;
        let is_chained = self.name == ACTIVITY;
        let mut tip = is_chained.then(|| Tip::of(&file, length, ending)).transpose()?;

        let mut text = Vec::with_capacity(4 << 10);
        // The last line lacks its end if its writer died or the disk filled.
        text.extend(ending.last().filter(|&&byte| byte != b'\n').map(|_| b'\n'));
        for mut row in rows {
            tip = tip.map(|tip| tip.attach(&mut row));
            serde_json::to_writer(&mut text, &row)?;
            text.push(b'\n');
        }
        check_size_limit(length + text.len() as u64)?;
        file.write_all(&text)?;
        Ok(tip.map(|tip| tip.hash))
    }

    /// How much of the first `length` bytes of `live` may be archived. The last chained row
    /// stays, so that no hook ever opens an archive to find the hash before its own.
    pub fn archivable(&self, live: &File, length: u64) -> io::Result<u64> {
        if self.name == ACTIVITY { chain::start_of_last(live, length) } else { Ok(length) }
    }

    /// The file that bears the log's name once we hold its lock, and its length. Whoever held
    /// the lock before us may have renamed the file that we opened.
    pub fn open_locked(&self, patience: Duration) -> io::Result<(File, u64)> {
        let deadline = Instant::now() + patience;
        loop {
            if self.path.symlink_metadata().is_err() {
                self.make_dir()?;
            }
            let file = files::open_append(&self.path)?;
            lock(&file, deadline)?;
            let opened = regular(file.metadata()?)?;
            if self.is_live(&opened) {
                // Git checks files out readable by others, so our own log is spared this look.
                if opened.mode() & 0o077 != 0 {
                    self.check_untracked()?;
                    let _ = file.set_permissions(Permissions::from_mode(opened.mode() & 0o700));
                }
                return Ok((file, opened.len()));
            }
            if Instant::now() >= deadline {
                return Err(io::Error::other("it keeps being replaced"));
            }
        }
    }

    /// Makes the data folder ready for its first file.
    pub fn make_dir(&self) -> io::Result<()> {
        check_size_limit(SMALL_FILE)?;
        // Our `.gitignore` would hide a person's own files, in a folder that has any.
        let is_in_use = self.dir.read_dir().is_ok_and(|mut files| files.next().is_some());
        if is_in_use { Ok(()) } else { Project::prepare(&self.dir) }
    }

    /// Rows in a tracked log would leave the machine with the next `git commit -a`.
    fn check_untracked(&self) -> io::Result<()> {
        let path = self.path.canonicalize()?;
        let is_tracked = Repository::containing(&path).is_some_and(|repository| {
            let name = path.strip_prefix(&repository.top).unwrap_or(&path);
            repository.tracks_any(&[name]).unwrap_or(false)
        });
        if is_tracked { Err(io::Error::other("git tracks it")) } else { Ok(()) }
    }

    pub fn is_live(&self, opened: &Metadata) -> bool {
        let same = |named: Metadata| (named.dev(), named.ino()) == (opened.dev(), opened.ino());
        self.path.symlink_metadata().is_ok_and(same)
    }

    fn note_path(&self) -> PathBuf {
        self.dir.join(format!("{}-fault.json", self.name))
    }

    fn note(&self, error: &io::Error) -> io::Result<()> {
        check_size_limit(SMALL_FILE)?;
        let fault = Fault { cause: error.to_string(), at: Some(Timestamp::now()) };
        let note = serde_json::to_vec(&Note { version: 1, fault, log_bytes: self.size() })?;
        files::write_private(&self.note_path(), &note)
    }

    /// What would stop an append now, or else what stopped the latest one. Writes nothing.
    pub fn fault(&self) -> Option<Fault> {
        let note = files::read_optional(&self.note_path()).ok().flatten().unwrap_or_default();
        let note = serde_json::from_slice::<Note>(&note).ok();
        let noted = note.filter(|note| note.log_bytes == self.size()).map(|note| note.fault);
        match self.probe() {
            Ok(()) => noted,
            Err(error) => Some(Fault { cause: error.to_string(), at: noted.and_then(|f| f.at) }),
        }
    }

    fn probe(&self) -> io::Result<()> {
        let nearest = self.path.ancestors().find(|path| path.symlink_metadata().is_ok());
        let nearest = nearest.unwrap_or(Path::new("."));
        if nearest == self.path {
            regular(nearest.symlink_metadata()?)?;
            self.check_untracked()?;
        } else if !nearest.is_dir() {
            return Err(rustix::io::Errno::NOTDIR.into());
        }
        rustix::fs::access(nearest, Access::READ_OK | Access::WRITE_OK)?;
        let disk = rustix::fs::statvfs(nearest)?;
        if disk.f_blocks > 0 && disk.f_bavail == 0 {
            return Err(rustix::io::Errno::NOSPC.into());
        }
        Ok(())
    }
}

/// More than any of the small files beside the log takes.
pub(crate) const SMALL_FILE: u64 = 4 << 10;

pub(crate) fn regular(file: Metadata) -> io::Result<Metadata> {
    if file.is_file() { Ok(file) } else { Err(io::Error::other("it is not a regular file")) }
}
