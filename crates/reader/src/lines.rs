//! Bytes to lines, and a line to a row.

use std::io::{self, Read};
use std::ops::{ControlFlow, Range};

pub use interlinked_evidence::{content_of_line as content, parse_line as parse};
use memchr::{memchr, memchr_iter, memrchr};

/// The longest row that is read: as long as the longest payload of a hook.
pub const LONGEST_ROW: usize = 32 << 20;
/// Small enough to be searched while it is still in the processor's cache.
const READ: usize = 64 << 10;
pub const TOO_LONG: &str = "is longer than 32 MiB";

pub enum Chunk<'a> {
    /// Whole lines. The last of the input may lack its end.
    Lines(&'a [u8]),
    /// One line that was passed over, and its length.
    TooLong(u64),
}

/// Cuts input into chunks of whole lines, with one buffer for any number of inputs.
#[derive(Default)]
pub struct Chunker(Vec<u8>);

impl Chunker {
    /// Shows `visit` each chunk, with its offset. `input` starts at `range.start`, and is read to
    /// `range.end` at most. The whole lines before an error are still shown.
    pub fn read(
        &mut self,
        input: impl Read,
        range: Range<u64>,
        mut visit: impl FnMut(u64, Chunk) -> ControlFlow<()>,
    ) -> io::Result<ControlFlow<()>> {
        let length = range.end - range.start;
        let (mut input, buffer) = (input.take(length), &mut self.0);
        let (mut offset, mut held, mut dropped) = (range.start, 0, 0);
        loop {
            let room = held + READ.min(length.try_into().unwrap_or(READ));
            if buffer.len() < room {
                buffer.resize(room, 0);
            }
            let count = match input.read(&mut buffer[held..room]) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            let fresh = &buffer[held..held + count];
            let last = if count == 0 { Some(0) } else { memrchr(b'\n', fresh).map(|at| at + 1) };
            let Some(whole) = last.map(|last| held + last) else {
                held += count;
                if dropped > 0 || held > LONGEST_ROW {
                    dropped += std::mem::take(&mut held) as u64;
                }
                continue;
            };
            let mut start = 0;
            if dropped > 0 {
                start = memchr(b'\n', fresh).map_or(0, |at| at + 1);
                let length = std::mem::take(&mut dropped) + start as u64;
                if visit(offset, Chunk::TooLong(length)).is_break() {
                    return Ok(ControlFlow::Break(()));
                }
                offset += length;
            }
            if start < whole && visit(offset, Chunk::Lines(&buffer[start..whole])).is_break() {
                return Ok(ControlFlow::Break(()));
            }
            if count == 0 {
                return Ok(ControlFlow::Continue(()));
            }
            offset += (whole - start) as u64;
            buffer.copy_within(whole..held + count, 0);
            held = held + count - whole;
        }
    }
}

/// Where each line of `chunk` lies, without its `\n`.
pub fn split(chunk: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let unended = chunk.last().is_some_and(|&last| last != b'\n').then_some(chunk.len());
    let mut start = 0;
    let ends = memchr_iter(b'\n', chunk).chain(unended);
    ends.map(move |end| std::mem::replace(&mut start, end + 1)..end)
}
