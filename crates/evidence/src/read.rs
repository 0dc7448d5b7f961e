//! Reads the log from its end, or as it grows. A bad row is reported and hides no other.

use std::borrow::Borrow;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use crate::limits::lock;
use crate::log::regular;
use crate::{Log, Row};

const BLOCK: usize = 64 << 10;

/// A line of the log.
#[derive(Debug, Clone)]
pub struct Entry {
    /// In bytes from the start of the file.
    pub offset: u64,
    /// As stored, without its line end.
    pub line: String,
    pub row: Row,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the row at byte {offset} {problem}")]
pub struct BadRow {
    pub offset: u64,
    pub problem: &'static str,
}

impl Entry {
    /// `None` for a blank line.
    fn parse(Line { offset, bytes }: Line) -> Option<Result<Self, BadRow>> {
        let bad = |problem| BadRow { offset, problem };
        let parse = |bytes| {
            let line = String::from_utf8(bytes).map_err(|_| bad("is not UTF-8"))?;
            let row = Row::parse(line.as_bytes()).map_err(|error| {
                bad(if error.is_eof() { "is cut short" } else { "is not a JSON object" })
            })?;
            if row.kind().is_empty() {
                return Err(bad("has no type"));
            }
            Ok(Self { offset, line, row })
        };
        (!bytes.trim_ascii().is_empty()).then(|| parse(bytes))
    }
}

/// The log as it was when opened, last row first.
pub struct NewestFirst {
    lines: Option<Lines<File>>,
    length: u64,
}

impl Log {
    pub fn newest_first(&self) -> io::Result<NewestFirst> {
        self.newest_within(u64::MAX)
    }

    /// Only the rows in the last `bytes` of the log.
    pub(crate) fn newest_within(&self, bytes: u64) -> io::Result<NewestFirst> {
        let Some(file) = self.open()? else { return Ok(NewestFirst { lines: None, length: 0 }) };
        // With the lock, no write is half done. A reader does not wait long for that nicety.
        let _ = lock(&file, Instant::now() + Duration::from_millis(100));
        let length = file.metadata()?.len();
        let _ = file.unlock();
        let lines = Lines::new(file, length.saturating_sub(bytes)..length);
        Ok(NewestFirst { lines: Some(lines), length })
    }

    /// Goes on where `read` began, so that no row is missed or seen twice.
    pub fn follow(&self, read: NewestFirst) -> io::Result<Follower> {
        let mut file = read.lines.map(|lines| lines.file);
        if let Some(file) = &mut file {
            io::Seek::seek(file, io::SeekFrom::Start(read.length))?;
        }
        Ok(Follower { log: self.clone(), file, offset: read.length, pending: Vec::new() })
    }

    fn open(&self) -> io::Result<Option<File>> {
        match self.path().symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            found => regular(found?).and_then(|_| File::open(self.path())).map(Some),
        }
    }
}

impl Iterator for NewestFirst {
    type Item = io::Result<Result<Entry, BadRow>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.lines.as_mut()?.find_map(|line| line.map(Entry::parse).transpose())
    }
}

/// Reads what is appended, also across a rotation.
pub struct Follower {
    log: Log,
    file: Option<File>,
    /// Of `pending`, the start of a line whose end is not written yet.
    offset: u64,
    pending: Vec<u8>,
}

impl Follower {
    /// The lines completed since the last call, oldest first. It does not wait.
    pub fn poll(&mut self) -> io::Result<Vec<Result<Entry, BadRow>>> {
        if self.file.is_none() {
            (self.file, self.offset) = (self.log.open()?, 0);
            self.pending.clear();
        }
        let Some(file) = &mut self.file else { return Ok(Vec::new()) };
        // Asked before reading, so that a renamed file is read to its true end.
        let now = file.metadata()?;
        let is_over = !self.log.is_live(&now) || now.len() < self.offset;
        file.read_to_end(&mut self.pending)?;
        if is_over {
            self.file = None;
        }

        let complete = memchr::memrchr(b'\n', &self.pending).map_or(0, |last| last + 1);
        let mut entries = Vec::new();
        for line in self.pending[..complete].split_inclusive(|&byte| byte == b'\n') {
            let bytes = line[..line.len() - 1].to_vec();
            entries.extend(Entry::parse(Line { offset: self.offset, bytes }));
            self.offset += line.len() as u64;
        }
        self.pending.drain(..complete);
        Ok(entries)
    }
}

pub(crate) struct Line {
    pub offset: u64,
    pub bytes: Vec<u8>,
}

/// The lines within a range of a file, last first. One that starts before the range is left out.
pub(crate) struct Lines<F> {
    file: F,
    /// What is still on disk. `buffer` holds what follows it.
    unread: Range<u64>,
    buffer: Vec<u8>,
}

impl<F: Borrow<File>> Lines<F> {
    pub fn new(file: F, range: Range<u64>) -> Self {
        Self { file, unread: range, buffer: Vec::new() }
    }

    /// Doubles the buffer, so that a very long line still takes linear time.
    fn read_earlier(&mut self) -> io::Result<()> {
        let wanted = BLOCK.max(self.buffer.len()) as u64;
        let start = self.unread.end.saturating_sub(wanted).max(self.unread.start);
        let mut earlier = vec![0; (self.unread.end - start) as usize];
        self.unread.end = start;
        self.file.borrow().read_exact_at(&mut earlier, start)?;
        earlier.append(&mut self.buffer);
        self.buffer = earlier;
        Ok(())
    }
}

impl<F: Borrow<File>> Iterator for Lines<F> {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(end) = memchr::memrchr(b'\n', &self.buffer) {
                let bytes = self.buffer.split_off(end + 1);
                self.buffer.pop();
                return Some(Ok(Line { offset: self.unread.end + end as u64 + 1, bytes }));
            }
            if self.unread.is_empty() {
                let bytes = std::mem::take(&mut self.buffer);
                let is_whole = self.unread.end == 0 && !bytes.is_empty();
                return is_whole.then_some(Ok(Line { offset: 0, bytes }));
            }
            if let Err(error) = self.read_earlier() {
                return Some(Err(error));
            }
        }
    }
}
