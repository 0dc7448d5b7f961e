//! The index's file, and its tables.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use interlinked_evidence::disk::is_tracked;
use interlinked_project::{Project, files};
use rusqlite::{Connection, OpenFlags};

use crate::error::{Error, Result};

/// A folder of its own, so that git ignores it wherever the data folder is.
const FOLDER: &str = "search-index";
const FILE: &str = "index.sqlite3";
/// Of the tables, and of what `terms.rs` makes of a row. Any other version is rebuilt.
const VERSION: u32 = 1;

const TABLES: &str = "
    CREATE TABLE sources (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        path TEXT NOT NULL UNIQUE,
        state TEXT NOT NULL
    );
    CREATE TABLE blocks (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        source INTEGER NOT NULL,
        start INTEGER NOT NULL,
        bytes INTEGER NOT NULL,
        earliest INTEGER,
        latest INTEGER
    );
    CREATE TABLE archives (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, members TEXT NOT NULL);
    CREATE VIRTUAL TABLE terms
        USING fts5(block, content='', detail=none, columnsize=0, tokenize=ascii);
    -- Small pages, so that a rare term skips through a common one's list.
    INSERT INTO terms(terms, rank) VALUES ('pgsz', 1000), ('hashsize', 16000000), ('automerge', 16), ('crisismerge', 64);
";

/// The index of one data folder. Neither need exist.
#[derive(Debug, Clone)]
pub struct Index {
    pub(crate) dir: PathBuf,
    path: PathBuf,
}

impl Index {
    pub fn new(data_dir: &Path) -> Self {
        Self { dir: data_dir.into(), path: data_dir.join(FOLDER).join(FILE) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn exists(&self) -> bool {
        self.path.symlink_metadata().is_ok()
    }

    /// On disk.
    pub fn bytes(&self) -> u64 {
        self.path.symlink_metadata().map_or(0, |file| file.len())
    }

    /// `None` if there is no index. A search soon stops waiting for a writer, and scans.
    pub(crate) fn open(&self) -> Result<Option<Connection>> {
        self.folder()?;
        let file = match self.path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            other => other?,
        };
        // Git checks files out readable by others, so our own index is spared this look.
        if file.mode() & 0o077 != 0 && is_tracked(&self.path) {
            return Err(Error::Tracked);
        }
        if !file.is_file() {
            return Err(Error::Damaged("it is not a regular file".into()));
        }
        if let Some(cause) = files::read_optional(&self.beside("damaged"))? {
            return Err(Error::Damaged(String::from_utf8_lossy(&cause).into()));
        }
        let db = self.connect(Duration::from_millis(200))?;
        match db.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? {
            VERSION => Ok(Some(db)),
            0 => Ok(None),
            _ => Err(Error::OtherVersion),
        }
    }

    /// Makes the index if there is none. The caller holds the [`Index::lock`].
    pub(crate) fn open_to_write(&self) -> Result<Connection> {
        let is_new = self.open()?.is_none();
        if is_new {
            self.remove()?;
            // SQLite would make the file readable by all, and its journal likewise.
            files::open_append(&self.path)?;
        }
        let db = self.connect(Duration::from_secs(30))?;
        if is_new {
            let version = format!("PRAGMA user_version = {VERSION}");
            db.execute_batch(&format!(
                "PRAGMA auto_vacuum = INCREMENTAL; BEGIN; {TABLES} {version}; COMMIT"
            ))?;
        }
        Ok(db)
    }

    fn connect(&self, patience: Duration) -> Result<Connection> {
        // SQLite opens a write-protected file for reading by itself.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let db = Connection::open_with_flags(&self.path, flags)?;
        db.busy_timeout(patience)?;
        Ok(db)
    }

    /// Through a symlink, a cloned repository would choose where on this machine we write.
    fn folder(&self) -> io::Result<PathBuf> {
        let folder = self.dir.join(FOLDER);
        match folder.symlink_metadata() {
            Ok(found) if !found.is_dir() => {
                Err(io::Error::other(format!("{FOLDER} is not a plain folder")))
            }
            _ => Ok(folder),
        }
    }

    /// Held by the one process that adds to the index, or replaces it.
    pub(crate) fn lock(&self) -> Result<File> {
        Project::prepare(&self.folder()?)?;
        let file = files::open_append(&self.beside("lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::WouldBlock) => Err(Error::Busy),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// Tells the next update of damage, which may lie where only a search reads.
    pub(crate) fn note_damage(&self, error: &Error) {
        if let Error::Damaged(cause) = error {
            let _ = files::write_private(&self.beside("damaged"), cause.as_bytes());
        }
    }

    pub(crate) fn remove(&self) -> io::Result<()> {
        for path in [self.path.clone(), self.beside("sqlite3-journal"), self.beside("damaged")] {
            match fs::remove_file(path) {
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    fn beside(&self, extension: &str) -> PathBuf {
        self.path.with_extension(extension)
    }
}
