//! Streams entries from git's index file, for questions that are not worth a process.
//!
//! The format is in gitformat-index(5). A split index is declined, and callers then ask git.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::Repository;

pub struct Index {
    reader: Box<dyn BufRead>,
    version: u32,
    remaining: u32,
    hash_len: usize,
    entry: IndexEntry,
}

#[derive(Debug, Default)]
pub struct IndexEntry {
    /// From the top of the work tree.
    pub path: Vec<u8>,
    pub mode: u32,
    /// The id of its object, in binary.
    pub id: Vec<u8>,
    /// The file's size and modification time when git last saw it, cut to 32 bits.
    pub size: u32,
    pub mtime: (u32, u32),
    /// Marked assume-unchanged or skip-worktree, so `git status` does not report its edits.
    pub unwatched: bool,
}

impl Index {
    pub fn open(repository: &Repository) -> Option<Self> {
        let is_split =
            |name: std::ffi::OsString| name.as_encoded_bytes().starts_with(b"sharedindex.");
        if fs::read_dir(&repository.git_dir).ok()?.flatten().any(|file| is_split(file.file_name()))
        {
            return None;
        }
        let mut reader: Box<dyn BufRead> = match File::open(repository.git_dir.join("index")) {
            Ok(file) => Box::new(BufReader::with_capacity(32 << 10, file)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Box::new(&b"DIRC\0\0\0\x02\0\0\0\0"[..])
            }
            Err(_) => return None,
        };
        let mut header = [0; 12];
        reader.read_exact(&mut header).ok()?;
        let (version, remaining) = (be32(&header, 4), be32(&header, 8));
        let config = fs::read_to_string(repository.common_dir().join("config")).ok()?;
        let is_sha256 = |line: &str| {
            line.trim_start().to_lowercase().starts_with("objectformat") && line.contains("sha256")
        };
        let hash_len = if config.lines().any(is_sha256) { 32 } else { 20 };
        (header.starts_with(b"DIRC") && (2..=4).contains(&version)).then(|| Self {
            reader,
            version,
            remaining,
            hash_len,
            entry: IndexEntry::default(),
        })
    }

    /// Entries are sorted, so this reads no further than the last of `paths`.
    pub(super) fn has_any(mut self, paths: &[&Path]) -> Option<bool> {
        let names: Vec<_> = paths.iter().map(|path| path.as_os_str().as_encoded_bytes()).collect();
        let last = *names.iter().max()?;
        while let Some(entry) = self.next_entry().ok()? {
            if names.contains(&entry.path.as_slice()) {
                return Some(true);
            }
            if entry.path.as_slice() > last {
                break;
            }
        }
        Some(false)
    }

    pub fn next_entry(&mut self) -> io::Result<Option<&IndexEntry>> {
        const STAT_LEN: usize = 40;
        const ASSUME_VALID: u8 = 0x80;
        const EXTENDED: u8 = 0x40;
        const SKIP_WORKTREE: u8 = 0x40;

        let Some(remaining) = self.remaining.checked_sub(1) else { return Ok(None) };
        self.remaining = remaining;
        let mut fixed = [0; STAT_LEN + 32 + 4];
        let flags_at = STAT_LEN + self.hash_len;
        let mut len = flags_at + 2;
        self.reader.read_exact(&mut fixed[..len])?;
        if fixed[flags_at] & EXTENDED != 0 {
            self.reader.read_exact(&mut fixed[len..len + 2])?;
            len += 2;
        }
        self.entry.mtime = (be32(&fixed, 8), be32(&fixed, 12));
        self.entry.mode = be32(&fixed, 24);
        fixed[STAT_LEN..flags_at].clone_into(&mut self.entry.id);
        self.entry.size = be32(&fixed, 36);
        self.entry.unwatched =
            fixed[flags_at] & ASSUME_VALID != 0 || fixed[flags_at + 2] & SKIP_WORKTREE != 0;

        // Version 4 stores how much of the previous path to drop; the others pad to 8 bytes.
        let dropped = if self.version == 4 { self.varint()? } else { usize::MAX };
        let path = &mut self.entry.path;
        path.truncate(path.len().saturating_sub(dropped));
        self.reader.read_until(0, path)?;
        path.pop();
        if self.version != 4 {
            let padding = 7 - (len + path.len()) % 8;
            self.reader.read_exact(&mut fixed[..padding])?;
        }
        Ok(Some(&self.entry))
    }

    fn varint(&mut self) -> io::Result<usize> {
        let mut value = 0usize;
        loop {
            let mut byte = [0];
            self.reader.read_exact(&mut byte)?;
            value |= usize::from(byte[0] & 0x7f);
            if byte[0] & 0x80 == 0 {
                return Ok(value);
            }
            value = value.wrapping_add(1) << 7;
        }
    }
}

fn be32(bytes: &[u8], at: usize) -> u32 {
    u32::from_be_bytes([bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]])
}
