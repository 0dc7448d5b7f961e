//! The files of one source.

use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::ops::{ControlFlow, Range};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use serde::Serialize;

use crate::Member;
use crate::catalog::Source;
use crate::gzip::Expanded;
use crate::lines::{Chunk, Chunker};

/// A source and its files, oldest first. Rotation moves bytes from one to another, and leaves
/// them the same when read end to end.
#[derive(Debug, Clone)]
pub struct Stream {
    pub source: Arc<Source>,
    pub parts: Vec<Part>,
}

#[derive(Debug, Clone)]
pub struct Part {
    /// From the data folder.
    pub path: Arc<str>,
    pub form: Form,
    pub is_gzip: bool,
    /// On disk, when it was listed. What is appended later is not read.
    pub bytes: u64,
    pub modified: SystemTime,
    /// Of an archive, the members after the first that its manifest lists. Each starts a line.
    pub(crate) members: Vec<Member>,
    pub(crate) location: PathBuf,
    /// A live file is held open, so that a rotation cannot take rows from under the reader.
    pub(crate) held: Option<Arc<File>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// `archive/name-0001.jsonl.gz`, or `name.jsonl.gz`.
    Archive,
    /// `name.jsonl.1`, with or without `.gz`. A higher number is older.
    Rotation,
    Live,
}

impl Stream {
    /// On disk.
    pub fn bytes(&self) -> u64 {
        self.parts.iter().map(|part| part.bytes).sum()
    }

    pub fn modified(&self) -> Option<SystemTime> {
        self.parts.iter().map(|part| part.modified).max()
    }
}

impl Part {
    pub(crate) fn new(
        path: &str,
        form: Form,
        location: PathBuf,
        file: &Metadata,
    ) -> io::Result<Self> {
        let (is_gzip, bytes, modified) = (path.ends_with(".gz"), file.len(), file.modified()?);
        let (members, held) = Default::default();
        Ok(Self { path: path.into(), form, is_gzip, bytes, modified, members, location, held })
    }

    /// All of its text. How long an archive's is shows only at its end.
    pub fn whole(&self) -> Range<u64> {
        0..if self.is_gzip { u64::MAX } else { self.bytes }
    }

    pub fn is_wanted(&self, live_only: bool) -> bool {
        !live_only || self.form == Form::Live
    }

    /// Its bytes as stored, from `offset` on.
    pub fn stored(&self, offset: u64) -> io::Result<Stored> {
        let file =
            self.held.clone().map_or_else(|| File::open(&self.location).map(Arc::new), Ok)?;
        Ok(Stored { file, offset })
    }

    /// Its text from `offset` on. An archive is entered at `member`, which is no later.
    pub fn text(&self, member: Member, offset: u64) -> io::Result<Contents> {
        if !self.is_gzip {
            return Ok(Contents(Inner::Plain(self.stored(offset)?)));
        }
        let mut text = Expanded::new(self.stored(0)?, member, self.members.clone());
        skip(&mut text, offset - member.text)?;
        Ok(Contents(Inner::Gzip(Box::new(text))))
    }

    /// Shows `visit` the lines in `range` of its text, and then fails if any were damaged.
    pub fn read_chunks(
        &self,
        member: Member,
        range: Range<u64>,
        visit: impl FnMut(u64, Chunk) -> ControlFlow<()>,
    ) -> io::Result<ControlFlow<()>> {
        let mut text = self.text(member, range.start)?;
        let flow = Chunker::default().read(&mut text, range, visit)?;
        text.check().and(Ok(flow))
    }
}

/// A file's text. Reading goes on past damage in an archive, so [`Contents::check`] it afterwards.
pub struct Contents(Inner);

enum Inner {
    Plain(Stored),
    Gzip(Box<Expanded>),
}

impl Contents {
    /// Fails if what was read so far was damaged.
    pub fn check(&mut self) -> io::Result<()> {
        match &mut self.0 {
            Inner::Plain(_) => Ok(()),
            Inner::Gzip(text) => text.damage.take().map_or(Ok(()), Err),
        }
    }
}

impl Read for Contents {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.0 {
            Inner::Plain(text) => text.read(buffer),
            Inner::Gzip(text) => text.read(buffer),
        }
    }
}

pub(crate) fn skip(text: &mut impl Read, count: u64) -> io::Result<u64> {
    io::copy(&mut text.take(count), &mut io::sink())
}

/// Reads with a position of its own, so that threads can share the file.
#[derive(Clone)]
pub struct Stored {
    file: Arc<File>,
    pub offset: u64,
}

impl Read for Stored {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(buffer, self.offset).inspect(|&count| self.offset += count as u64)
    }
}
