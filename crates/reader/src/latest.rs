//! A log's rows from its end, one at a time, for those who cannot say how many they will want.

use std::collections::VecDeque;
use std::io;
use std::ops::ControlFlow;

use interlinked_evidence::{BadRow, Entry, Follower, Log, NewestFirst};

use crate::lines::{Chunk, TOO_LONG, split};
use crate::{Form, Listing, Part, Route, Span};

/// The most text that is held. An archive that can only be entered at its start is expanded once
/// for each such window.
const WINDOW: usize = 32 << 20;

type Line = Result<Entry, BadRow>;
/// An offset, and the line there unless it is too long to read.
type RawLine = (u64, Option<Vec<u8>>);

/// The live file's rows and then the archives', last first. No archive is opened before the
/// rows after it are used up.
pub struct Latest {
    live: NewestFirst,
    is_past_live: bool,
    parts: Vec<Part>,
    /// What is unread of `parts`, in order.
    spans: Vec<Span>,
    /// The end of the last span that was taken: its part, and its lines with their offsets.
    window: (usize, VecDeque<RawLine>),
}

impl Latest {
    pub fn of(log: &Log) -> io::Result<Self> {
        loop {
            let (live, listing) = (log.newest_first()?, Listing::of(log.dir()));
            // After a rotation in between, the new archive would repeat rows of `live`.
            if live.is_replaced(log) {
                continue;
            }
            let stream = listing.streams.into_iter().find(|s| s.source.name == log.name());
            let mut spans = stream.as_ref().map_or_else(Vec::new, |s| Route::whole(s).spans);
            let parts = stream.map_or_else(Vec::new, |stream| stream.parts);
            spans.retain(|span| parts[span.part].form != Form::Live);
            return Ok(Self {
                live,
                is_past_live: false,
                parts,
                spans,
                window: Default::default(),
            });
        }
    }

    /// Whether more rows were asked for than the live file has.
    pub fn has_left_the_live_file(&self) -> bool {
        self.is_past_live
    }

    /// Goes on with what was appended since this began.
    pub fn follow(self, log: &Log) -> io::Result<Follower> {
        log.follow(self.live)
    }

    /// Reads the end of `span`, and leaves the rest of it for later.
    fn fill(&mut self, mut span: Span) -> io::Result<()> {
        let (mut lines, mut held, mut is_whole) = (VecDeque::new(), 0, true);
        let read =
            self.parts[span.part].read_chunks(span.member, span.range.clone(), |offset, chunk| {
                match chunk {
                    Chunk::TooLong(_) => lines.push_back((offset, None)),
                    Chunk::Lines(text) => lines.extend(split(text).map(|line| {
                        held += line.len();
                        (offset + line.start as u64, Some(text[line].to_vec()))
                    })),
                }
                while held > WINDOW && lines.len() > 1 {
                    held -= lines.pop_front().and_then(|(_, line)| line).map_or(0, |l| l.len());
                    is_whole = false;
                }
                ControlFlow::Continue(())
            });
        let part = span.part;
        if let Some((offset, _)) = lines.front().filter(|_| !is_whole) {
            span.range.end = *offset;
            self.spans.push(span);
        }
        self.window = (part, lines);
        read.map(drop)
    }

    fn archived(&mut self) -> Option<Line> {
        self.is_past_live = true;
        loop {
            let line = match self.window.1.pop_back() {
                Some((offset, Some(bytes))) => Entry::of_line(offset, bytes),
                Some((offset, None)) => Some(Err(BadRow::at(offset, TOO_LONG))),
                None => {
                    let span = self.spans.pop()?;
                    let damage = BadRow::at(span.range.start, "starts a stretch that is damaged");
                    self.fill(span).err().map(|_| Err(damage))
                }
            };
            let archive = || Some(self.parts[self.window.0].path.to_string());
            if let Some(line) = line {
                return Some(line.map_err(|bad| BadRow { archive: archive(), ..bad }));
            }
        }
    }
}

impl Iterator for Latest {
    type Item = io::Result<Line>;

    fn next(&mut self) -> Option<Self::Item> {
        self.live.next().or_else(|| self.archived().map(Ok))
    }
}
