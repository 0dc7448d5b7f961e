//! Reads the log from its end. A bad row is reported and hides no other.

use std::borrow::Borrow;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::time::Duration;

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
    /// The file that it is in, from the data folder, unless that is the live one.
    pub archive: Option<String>,
}

impl BadRow {
    pub fn at(offset: u64, problem: &'static str) -> Self {
        Self { offset, problem, archive: None }
    }
}

impl Entry {
    /// `None` for a blank line.
    pub fn of_line(offset: u64, bytes: Vec<u8>) -> Option<Result<Self, BadRow>> {
        let entry = match parse_line(&bytes)? {
            Ok((row, _)) if row.kind().is_empty() => Err("has no type"),
            parsed => parsed.map(|(row, line)| Self { offset, line: line.into(), row }),
        };
        Some(entry.map_err(|problem| BadRow::at(offset, problem)))
    }

    pub(crate) fn parse(line: Line) -> Option<Result<Self, BadRow>> {
        Self::of_line(line.offset, line.bytes)
    }
}

/// A line without what an editor may have added: a byte order mark, and a carriage return.
pub fn content_of_line(line: &[u8]) -> &[u8] {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    line.strip_suffix(b"\r").unwrap_or(line)
}

/// The row and its text, or what is wrong with it. `None` for a blank line.
pub fn parse_line(line: &[u8]) -> Option<Result<(Row, &str), &'static str>> {
    let line = content_of_line(line);
    (!line.trim_ascii().is_empty()).then(|| {
        let text = str::from_utf8(line).map_err(|_| "is not UTF-8")?;
        let row = Row::parse(line).map_err(|error| {
            if error.is_eof() { "is cut short" } else { "is not a JSON object" }
        })?;
        Ok((row, text))
    })
}

/// The log as it was when opened, last row first.
pub struct NewestFirst {
    lines: Option<Lines<File>>,
    pub(crate) length: u64,
    /// How many bytes of the log are in archives, and so not among these rows.
    pub(crate) archived: u64,
}

impl NewestFirst {
    /// Whether another file has taken the name of the one that this reads.
    pub fn is_replaced(&self, log: &Log) -> bool {
        let opened = self.lines.as_ref().and_then(|lines| lines.file.metadata().ok());
        opened.is_some_and(|opened| !log.is_live(&opened))
    }

    pub(crate) fn into_file(self) -> Option<File> {
        self.lines.map(|lines| lines.file)
    }
}

impl Log {
    pub fn newest_first(&self) -> io::Result<NewestFirst> {
        self.newest_within(u64::MAX)
    }

    /// Only the rows in the last `bytes` of the log.
    pub(crate) fn newest_within(&self, bytes: u64) -> io::Result<NewestFirst> {
        let (file, archived) = self.open_after_archives()?;
        let Some(file) = file else { return Ok(NewestFirst { lines: None, length: 0, archived }) };
        // With the lock, no write is half done. A reader does not wait long for that nicety.
        let _ = lock(&file, Duration::from_millis(100));
        let length = file.metadata()?.len();
        let _ = file.unlock();
        let lines = Lines::new(file, length.saturating_sub(bytes)..length);
        Ok(NewestFirst { lines: Some(lines), length, archived })
    }

    /// The live file, and how many bytes of the log come before it. It looks again if a rotation
    /// came between the two.
    pub(crate) fn open_after_archives(&self) -> io::Result<(Option<File>, u64)> {
        loop {
            let (file, manifest) = (self.open()?, self.manifest().unwrap_or_default());
            let live = file.as_ref().map(File::metadata).transpose()?;
            if live.as_ref().is_none_or(|live| self.is_live(live)) {
                let sizes = manifest.behind(live.as_ref()).map(|segment| segment.bytes);
                return Ok((file, sizes.fold(0, u64::saturating_add)));
            }
        }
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
