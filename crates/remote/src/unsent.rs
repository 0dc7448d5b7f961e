//! The lines of the activity log after a [`Cursor`], through its archives and into the live file.

use std::collections::VecDeque;
use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::PathBuf;

use flate2::read::MultiGzDecoder;
use interlinked_evidence::Log;
use interlinked_rotation::Lock;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, key};

/// How much of a file's first line identifies it.
const HEAD_BYTES: u64 = 4 << 10;

/// A place that no rotation moves: the start of the live file is the start of the next archive.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    archive: u64,
    /// From the start of that archive, and so perhaps in a later one.
    offset: u64,
    /// The hash of how that archive starts. Another one means that the log was replaced.
    head: Option<String>,
}

pub struct Unsent {
    /// Just after the last line that was given.
    pub cursor: Cursor,
    /// The live file, as it was when this was opened.
    pub live: Option<Metadata>,
    /// The number that its start will have as an archive.
    live_seq: u64,
    archives: VecDeque<(u64, PathBuf)>,
    live_file: Option<(PathBuf, File)>,
    /// The file that is being read.
    path: PathBuf,
    reading: Option<Box<dyn BufRead>>,
}

impl Unsent {
    /// The lock keeps a rotation from coming between the live file and the list of archives.
    pub fn open(log: &Log, cursor: Cursor, _held: &Lock) -> io::Result<Self> {
        // Through a link, a cloned repository would choose which of this machine's files is sent.
        if log.path().symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        let live_file = match File::open(log.path()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            file => Some(file?),
        };
        let live = live_file.as_ref().map(File::metadata).transpose()?;
        let manifest = log.manifest()?;
        let archives = manifest.behind(live.as_ref());
        let mut archives: VecDeque<_> =
            archives.map(|it| (it.seq, log.archive_dir().join(&it.file))).collect();
        let live_seq = archives.back().map_or(1, |(seq, _)| seq.saturating_add(1));
        let cursor = if cursor.archive > live_seq { Cursor::default() } else { cursor };
        archives.retain(|(seq, path)| *seq >= cursor.archive && path.exists());
        let path = log.path().to_owned();
        let live_file = live_file.map(|file| (path.clone(), file));
        Ok(Self { cursor, live, live_seq, archives, live_file, path, reading: None })
    }

    /// How much of the live file lies before the cursor.
    pub fn live_offset(&self) -> u64 {
        if self.cursor.archive == self.live_seq { self.cursor.offset } else { 0 }
    }

    /// A line that a hook is still writing is left for later.
    pub fn next_line(&mut self) -> Result<Option<Vec<u8>>> {
        self.read_line().map_err(Error::at(&self.path))
    }

    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        loop {
            let Some(reader) = &mut self.reading else {
                if self.open_next()? {
                    continue;
                }
                return Ok(None);
            };
            let mut line = Vec::new();
            reader.read_until(b'\n', &mut line)?;
            if line.ends_with(b"\n") {
                self.cursor.offset += line.len() as u64;
                return Ok(Some(line));
            }
            self.reading = None;
            if self.cursor.archive != self.live_seq {
                self.cursor = Cursor { archive: self.cursor.archive + 1, offset: 0, head: None };
            }
        }
    }

    /// False when there is no more to open.
    fn open_next(&mut self) -> io::Result<bool> {
        if let Some((seq, path)) = self.archives.pop_front() {
            self.path.clone_from(&path);
            let open = || File::open(&path).map(|file| BufReader::new(MultiGzDecoder::new(file)));
            self.enter(seq, open()?)?;
            let mut archive = open()?;
            let skipped = io::copy(&mut (&mut archive).take(self.cursor.offset), &mut io::sink())?;
            if skipped < self.cursor.offset {
                let offset = self.cursor.offset - skipped;
                self.cursor = Cursor { archive: seq + 1, offset, head: None };
            } else {
                self.reading = Some(Box::new(archive));
            }
        } else if let Some((path, mut file)) = self.live_file.take() {
            self.path = path;
            self.enter(self.live_seq, BufReader::new(&file))?;
            let length = file.metadata()?.len();
            if self.cursor.offset > length {
                self.cursor.offset = 0;
            }
            file.seek(SeekFrom::Start(self.cursor.offset))?;
            self.reading = Some(Box::new(BufReader::new(file.take(length - self.cursor.offset))));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// A file that is not the cursor's own is sent from its start. The server drops what it has.
    fn enter(&mut self, seq: u64, file: impl BufRead) -> io::Result<()> {
        let mut start = Vec::new();
        file.take(HEAD_BYTES).read_until(b'\n', &mut start)?;
        let (head, Cursor { archive, offset, head: known }) = (key(start), &self.cursor);
        let is_same = *archive == seq && known.as_ref().is_none_or(|known| *known == head);
        let offset = if is_same { *offset } else { 0 };
        self.cursor = Cursor { archive: seq, offset, head: Some(head) };
        Ok(())
    }
}
