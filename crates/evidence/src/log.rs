use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use interlinked_project::{Project, files};

use crate::chain::Tip;
use crate::disk::is_tracked;
use crate::limits::{check_size_limit, lock};
use crate::{Row, chain, fault};

/// What hooks record. It alone is chained.
pub const ACTIVITY: &str = "activity";
/// What is collected from the clients' transcripts.
pub const TIMELINE: &str = "timeline";
/// The TypeScript tool's second copy of tool events.
pub const COLLECTION: &str = "collection";
/// For a holder that writes nothing. It is within the shortest deadline of a hook.
const LOCK_WAIT: Duration = Duration::from_millis(1500);

/// A log in a data folder. Neither need exist yet.
#[derive(Debug, Clone)]
pub struct Log {
    name: &'static str,
    dir: PathBuf,
    path: PathBuf,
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
        self.write(rows).inspect_err(|error| self.note_failure(error))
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
        const MOST_REPLACEMENTS: usize = 100;
        for _ in 0..MOST_REPLACEMENTS {
            if self.path.symlink_metadata().is_err() {
                self.make_dir()?;
            }
            let file = files::open_append(&self.path)?;
            lock(&file, patience)?;
            let opened = regular(file.metadata()?)?;
            if self.is_live(&opened) {
                // Git checks files out readable by others, so our own log is spared this look.
                if opened.mode() & 0o077 != 0 {
                    self.check_untracked()?;
                    let _ = file.set_permissions(Permissions::from_mode(opened.mode() & 0o700));
                }
                return Ok((file, opened.len()));
            }
        }
        Err(io::Error::other("it keeps being replaced"))
    }

    /// Makes the data folder ready for its first file.
    pub fn make_dir(&self) -> io::Result<()> {
        check_size_limit(SMALL_FILE)?;
        // Our `.gitignore` would hide a person's own files, in a folder that has any.
        let mut files = self.dir.read_dir().into_iter().flatten().flatten();
        let is_unused = files.all(|file| fault::is_leftover(&file.file_name().to_string_lossy()));
        if is_unused { Project::prepare(&self.dir) } else { Ok(()) }
    }

    /// Rows in a tracked log would leave the machine with the next `git commit -a`.
    pub(crate) fn check_untracked(&self) -> io::Result<()> {
        if is_tracked(&self.path) { Err(io::Error::other("git tracks it")) } else { Ok(()) }
    }

    pub fn is_live(&self, opened: &Metadata) -> bool {
        let same = |named: Metadata| (named.dev(), named.ino()) == (opened.dev(), opened.ino());
        self.path.symlink_metadata().is_ok_and(same)
    }
}

/// More than any of the small files beside the log takes.
pub(crate) const SMALL_FILE: u64 = 4 << 10;

pub(crate) fn regular(file: Metadata) -> io::Result<Metadata> {
    if file.is_file() { Ok(file) } else { Err(io::Error::other("it is not a regular file")) }
}
