//! Reads a log as it grows, also across a rotation.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use crate::{BadRow, Entry, Log, NewestFirst};

pub struct Follower {
    log: Log,
    file: Option<File>,
    /// How many bytes of the log the archives before `file` hold.
    archived: u64,
    /// Of `pending`, the start of a line whose end is not written yet.
    offset: u64,
    pending: Vec<u8>,
}

impl Log {
    /// Goes on where `read` began, so that no row is missed or seen twice.
    pub fn follow(&self, read: NewestFirst) -> io::Result<Follower> {
        let (archived, offset) = (read.archived, read.length);
        let mut file = read.into_file();
        if let Some(file) = &mut file {
            file.seek(SeekFrom::Start(offset))?;
        }
        Ok(Follower { log: self.clone(), file, archived, offset, pending: Vec::new() })
    }
}

impl Follower {
    /// The lines completed since the last call, oldest first. It does not wait.
    pub fn poll(&mut self) -> io::Result<Vec<Result<Entry, BadRow>>> {
        let mut entries = Vec::new();
        if self.file.is_none() {
            entries.extend(self.reopen()?.map(Err));
        }
        let Some(file) = &mut self.file else { return Ok(entries) };
        // Asked before reading, so that a replaced file is read to its true end.
        let now = file.metadata()?;
        let is_over = !self.log.is_live(&now) || now.len() < self.offset;
        file.read_to_end(&mut self.pending)?;
        if is_over {
            self.file = None;
        }

        let complete = memchr::memrchr(b'\n', &self.pending).map_or(0, |last| last + 1);
        for line in self.pending[..complete].split_inclusive(|&byte| byte == b'\n') {
            let bytes = line[..line.len() - 1].to_vec();
            entries.extend(Entry::of_line(self.offset, bytes));
            self.offset += line.len() as u64;
        }
        self.pending.drain(..complete);
        Ok(entries)
    }

    /// After a rotation the new file starts with rows that were already seen. After any other
    /// replacement, all of it is new.
    fn reopen(&mut self) -> io::Result<Option<BadRow>> {
        let (file, archived) = self.log.open_after_archives()?;
        let Some(mut file) = file else { return Ok(None) };
        let moved = archived.saturating_sub(self.archived);
        let problem = "follows rows that were archived before they could be shown";
        let missed = (moved > self.offset).then(|| BadRow::at(0, problem));
        self.offset = if moved == 0 { 0 } else { self.offset.saturating_sub(moved) };
        file.seek(SeekFrom::Start(self.offset))?;
        (self.file, self.archived) = (Some(file), archived);
        self.pending.clear();
        Ok(missed)
    }
}
