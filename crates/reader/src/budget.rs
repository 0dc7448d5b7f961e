//! Bounds a read, by choosing its bytes beforehand.

use std::cmp::Reverse;
use std::io::{self, Read};
use std::ops::{ControlFlow, Range};

use memchr::memrchr_iter;

use crate::lines::{Chunk, Chunker, split};
use crate::{Limit, Member, Part, Span, Stream};

/// How much text, and how many lines of it, may be read. It is spent on the files that changed
/// last: on a plain file from its end, and on an archive from its start.
#[derive(Debug, Clone, Copy)]
pub struct Budget {
    pub bytes: u64,
    pub records: u64,
}

impl Budget {
    pub fn new(mebibytes: u32, records: u64) -> Self {
        Self { bytes: u64::from(mebibytes) << 20, records }
    }

    /// What to read of each stream, and the limit that was reached.
    pub(crate) fn spend(
        mut self,
        streams: &[Stream],
        live_only: bool,
    ) -> (Vec<Vec<Span>>, Option<Limit>) {
        let mut files = Vec::new();
        for (at, stream) in streams.iter().enumerate() {
            let parts = stream.parts.iter().enumerate().rev();
            let parts = parts.filter(|(_, part)| part.is_wanted(live_only));
            // An archive is written after the live file's last row, and is older all the same.
            let mut newest = stream.parts.last().map(|part| part.modified);
            for (index, part) in parts {
                newest = newest.min(Some(part.modified));
                files.push((newest, at, index, part));
            }
        }
        files.sort_by_key(|file| Reverse(file.0));

        let mut spans = vec![Vec::new(); streams.len()];
        for (_, at, index, part) in files {
            let taken = if part.is_gzip { self.take_start(part) } else { self.take_end(part) };
            // The read itself meets the same error, and reports it.
            let (range, limit) = taken.unwrap_or((part.whole(), None));
            spans[at].insert(0, Span::new(index, range));
            if limit.is_some() {
                return (spans, limit);
            }
        }
        (spans, None)
    }

    fn take_line(&mut self, bytes: u64) -> Option<Limit> {
        let Some(records) = self.records.checked_sub(1) else { return Some(Limit::Records) };
        let Some(bytes) = self.bytes.checked_sub(bytes) else { return Some(Limit::Bytes) };
        *self = Self { bytes, records };
        None
    }

    fn take_end(&mut self, part: &Part) -> io::Result<(Range<u64>, Option<Limit>)> {
        let mut buffer = vec![0; 128 << 10];
        let (mut taken, mut unread) = (part.bytes, part.bytes.saturating_sub(1));
        while taken > 0 {
            let from = unread.saturating_sub(buffer.len() as u64);
            let piece = &mut buffer[..(unread - from) as usize];
            part.stored(from)?.read_exact(piece)?;
            let starts = memrchr_iter(b'\n', piece).map(|end| from + end as u64 + 1);
            for start in starts.chain((from == 0).then_some(0)) {
                if let Some(limit) = self.take_line(taken - start) {
                    return Ok((taken..part.bytes, Some(limit)));
                }
                taken = start;
            }
            unread = from;
        }
        Ok((part.whole(), None))
    }

    fn take_start(&mut self, part: &Part) -> io::Result<(Range<u64>, Option<Limit>)> {
        let (mut taken, mut limit) = (0, None);
        let mut take = |bytes| {
            limit = self.take_line(bytes);
            taken += if limit.is_none() { bytes } else { 0 };
            limit.map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        };
        let text = part.text(Member::default(), 0)?;
        let _ = Chunker::default().read(text, part.whole(), |_, chunk| match chunk {
            Chunk::Lines(lines) => split(lines).try_for_each(|line| take(line.len() as u64 + 1)),
            Chunk::TooLong(bytes) => take(bytes),
        })?;
        Ok((0..taken, limit))
    }
}
