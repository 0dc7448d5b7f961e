//! Which bytes of a stream are read.

use std::fmt::Debug;
use std::ops::Range;
use std::path::Path;

use crate::{Filter, Stream};

/// Knows where rows cannot be. If it fails, everything is read, and the error is reported.
pub trait Guide: Debug + Send + Sync {
    /// `None` when it cannot help with this filter.
    fn plan(&self, filter: &Filter, root: &Path) -> Result<Option<Box<dyn Plan>>, String>;
}

/// A guide's answer to one filter.
pub trait Plan {
    fn route(&mut self, stream: &Stream) -> Result<Route, String>;
}

#[derive(Debug, Default)]
pub struct Route {
    /// In the stream's order, and not overlapping.
    pub spans: Vec<Span>,
    /// How much of the stream's text the guide knew.
    pub indexed_bytes: u64,
}

/// The lines that start within a range of one file's text. In an archive, the range itself must
/// start and end between lines.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Span {
    /// An index into [`Stream::parts`].
    pub part: usize,
    pub range: Range<u64>,
    /// The last one that is known to start before the range.
    pub member: Member,
}

/// A place where decompression can begin: a gzip file is a row of such members.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Member {
    pub stored: u64,
    pub text: u64,
}

impl Route {
    pub fn whole(stream: &Stream) -> Self {
        let spans = stream.parts.iter().enumerate().flat_map(|(at, part)| {
            let starts = [Member::default()].into_iter().chain(part.members.iter().copied());
            let ends = part.members.iter().map(|next| next.text).chain([part.whole().end]);
            starts.zip(ends).map(move |(member, end)| Span {
                part: at,
                range: member.text..end,
                member,
            })
        });
        Self { spans: spans.collect(), indexed_bytes: 0 }
    }
}

impl Span {
    pub fn new(part: usize, range: Range<u64>) -> Self {
        Self { part, range, member: Member::default() }
    }
}
