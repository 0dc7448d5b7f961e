//! Sifts the spans of a stream on several threads, and hands over what is left in order.

use std::io::{self, Read};
use std::num::NonZero;
use std::ops::{ControlFlow, Range};
use std::sync::mpsc::sync_channel;
use std::{mem, thread};

use memchr::memchr;

use crate::lines::{Chunk, Chunker};
use crate::sieve::Sieve;
use crate::stream::skip;
use crate::{Contents, Member, Part, Span, Stream};

/// The text of a plain file that one thread takes at a time.
const JOB: u64 = 2 << 20;
/// Memory is the limit beyond this.
const MOST_THREADS: usize = 4;
/// What a thread holds before it hands over.
const BATCH: usize = 1 << 20;

/// Ranges of one file that are read in one go.
pub struct Job {
    pub part: usize,
    member: Member,
    ranges: Vec<Range<u64>>,
}

pub struct Line {
    pub offset: u64,
    /// `None` if it is too long to read.
    pub bytes: Option<Vec<u8>>,
}

/// Some of a job's lines, in the file's order.
#[derive(Default)]
pub struct Batch {
    pub lines: Vec<Line>,
    pub scanned_bytes: u64,
    /// How the job ended, if this is its last batch.
    pub end: Option<io::Result<()>>,
}

pub fn jobs(stream: &Stream, spans: Vec<Span>) -> Vec<Job> {
    let mut jobs = Vec::<Job>::new();
    let mut load = 0;
    for Span { part, mut range, member } in spans {
        let is_gzip = stream.parts[part].is_gzip;
        while !range.is_empty() {
            let end = if is_gzip { range.end } else { range.end.min(range.start + JOB) };
            let piece = mem::replace(&mut range.start, end)..end;
            let size = if is_gzip { 0 } else { end - piece.start };
            load += size;
            match jobs.last_mut() {
                Some(job) if (job.part, job.member) == (part, member) && load <= JOB => {
                    match job.ranges.last_mut().filter(|last| last.end == piece.start) {
                        Some(last) => last.end = end,
                        None => job.ranges.push(piece),
                    }
                }
                _ => {
                    load = size;
                    jobs.push(Job { part, member, ranges: vec![piece] });
                }
            }
        }
    }
    jobs
}

/// Shows `take` the batches of each job, in the order of `jobs`, until it has enough.
pub fn run(
    stream: &Stream,
    jobs: &[Job],
    sieve: &Sieve,
    mut take: impl FnMut(&Job, Batch) -> ControlFlow<()>,
) -> ControlFlow<()> {
    // The first job is often the only one needed, and takes less time than starting threads.
    let Some((first, jobs)) = jobs.split_first() else { return ControlFlow::Continue(()) };
    first.run(stream, sieve, &mut Chunker::default(), |batch| take(first, batch))?;
    if jobs.is_empty() {
        return ControlFlow::Continue(());
    }
    let threads = thread::available_parallelism().map_or(1, NonZero::get);
    let threads = threads.min(MOST_THREADS).min(jobs.len());
    thread::scope(|scope| {
        let start = |turn| {
            let (sender, receiver) = sync_channel(4);
            scope.spawn(move || {
                let mut chunker = Chunker::default();
                let send = |batch| match sender.send(batch) {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                };
                let mut own = jobs.iter().skip(turn).step_by(threads);
                own.try_for_each(|job| job.run(stream, sieve, &mut chunker, send))
            });
            receiver
        };
        let receivers: Vec<_> = (0..threads).map(start).collect();
        for (job, receiver) in jobs.iter().zip(receivers.iter().cycle()) {
            for batch in receiver {
                let is_last = batch.end.is_some();
                take(job, batch)?;
                if is_last {
                    break;
                }
            }
        }
        ControlFlow::Continue(())
    })
}

impl Job {
    fn run(
        &self,
        stream: &Stream,
        sieve: &Sieve,
        chunker: &mut Chunker,
        mut send: impl FnMut(Batch) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (mut batch, mut held) = (Batch::default(), 0);
        let read = self.read(&stream.parts[self.part], chunker, |offset, chunk| {
            match chunk {
                Chunk::TooLong(bytes) => {
                    batch.scanned_bytes += bytes;
                    batch.lines.push(Line { offset, bytes: None });
                }
                Chunk::Lines(text) => {
                    batch.scanned_bytes += text.len() as u64;
                    for line in sieve.lines(text) {
                        held += line.len() + size_of::<Line>();
                        let offset = offset + line.start as u64;
                        batch.lines.push(Line { offset, bytes: Some(text[line].to_vec()) });
                    }
                }
            }
            if held < BATCH {
                return ControlFlow::Continue(());
            }
            held = 0;
            send(mem::take(&mut batch))
        });
        match read {
            Ok(ControlFlow::Break(())) => ControlFlow::Break(()),
            other => send(Batch { end: Some(other.map(drop)), ..batch }),
        }
    }

    fn read(
        &self,
        part: &Part,
        chunker: &mut Chunker,
        mut visit: impl FnMut(u64, Chunk) -> ControlFlow<()>,
    ) -> io::Result<ControlFlow<()>> {
        let mut archive =
            part.is_gzip.then(|| part.text(self.member, self.member.text)).transpose()?;
        let mut position = self.member.text;
        for range in &self.ranges {
            let flow = if let Some(text) = &mut archive {
                skip(text, range.start - mem::replace(&mut position, range.end))?;
                chunker.read(text, range.clone(), &mut visit)?
            } else {
                let start = line_start(part, range.clone())?;
                let end = if start < range.end {
                    line_start(part, range.end..part.bytes)?
                } else {
                    start
                };
                chunker.read(part.stored(start)?, start..end, &mut visit)?
            };
            if flow.is_break() {
                return Ok(flow);
            }
        }
        archive.as_mut().map_or(Ok(()), Contents::check).map(ControlFlow::Continue)
    }
}

/// Where the first line within `range` starts, or else the range's end.
fn line_start(part: &Part, range: Range<u64>) -> io::Result<u64> {
    if range.start == 0 || range.is_empty() {
        return Ok(range.start);
    }
    let mut stored = part.stored(range.start - 1)?;
    let mut buffer = [0; 2 << 10];
    while stored.offset < range.end {
        let (from, count) = (stored.offset, stored.read(&mut buffer)?);
        match memchr(b'\n', &buffer[..count]) {
            Some(end) => return Ok(range.end.min(from + end as u64 + 1)),
            None if count == 0 => break,
            None => {}
        }
    }
    Ok(range.end)
}
