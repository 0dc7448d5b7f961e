//! One read of the record: chooses the bytes, and turns the lines that are left into records.

use std::mem;
use std::ops::ControlFlow;

use crate::discover::missing_archives;
use crate::lines::{TOO_LONG, parse};
use crate::reader::Scope;
use crate::scan::{self, Batch, Line};
use crate::sieve::Sieve;
use crate::{Coverage, Filter, Form, Plan, Reader, Record, Route, Span, Stream};

/// The end of a live file is tried before a guide is asked, in these steps for as long as each
/// has a hit. A common term fills its page there, and a small log has nothing more.
const GLANCES: [u64; 3] = [128 << 10, 512 << 10, 2 << 20];
/// The most bytes of lines that wait to be read backwards. Only a large archive has more.
const WAITING: usize = 16 << 20;

pub struct Pass<'a> {
    reader: &'a Reader,
    filter: &'a Filter,
    sieve: Sieve,
    /// What the budget bought of each stream.
    bought: Option<Vec<Vec<Span>>>,
    /// The outer `None` until the guide is first needed.
    plan: Option<Option<Box<dyn Plan>>>,
    coverage: Coverage,
}

impl<'a> Pass<'a> {
    /// The pass, and the streams in its scope.
    pub fn begin(reader: &'a Reader, filter: &'a Filter) -> (Self, Vec<Stream>) {
        let mut listing = reader.list();
        listing.streams.retain(|stream| filter.wants(&stream.source));
        let mut coverage = Coverage { unreadable: listing.problems, ..Coverage::default() };
        if !reader.is_file {
            coverage.unreadable.extend(missing_archives(&reader.dir, filter));
        }
        for stream in &listing.streams {
            coverage.sources.push(stream.source.name.clone());
            for part in stream.parts.iter().filter(|part| part.is_wanted(filter.live_only)) {
                coverage.files += 1;
                coverage.stored_bytes += part.bytes;
            }
        }
        let is_absent = |name: &&String| !listing.streams.iter().any(|s| s.source.is_called(name));
        coverage.not_recorded = filter.sources.iter().filter(is_absent).cloned().collect();

        let mut bought = None;
        if let Scope::Within(budget) = reader.scope {
            let (spans, limit) = budget.spend(&listing.streams, filter.live_only);
            (bought, coverage.limited_by) = (Some(spans), limit);
        }
        let sieve = Sieve::new(filter, &reader.root);
        (Self { reader, filter, sieve, bought, plan: None, coverage }, listing.streams)
    }

    pub fn finish(self) -> Coverage {
        let complete = self.coverage.unreadable.is_empty() && self.coverage.limited_by.is_none();
        Coverage { complete, ..self.coverage }
    }

    pub fn forwards(
        &mut self,
        at: usize,
        stream: &Stream,
        visit: &mut impl FnMut(Record) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let jobs = scan::jobs(stream, self.spans(at, stream));
        let Self { reader, filter, sieve, coverage, .. } = self;
        let mut judge = Judge { reader, filter, stream, coverage };
        scan::run(stream, &jobs, sieve, |job, batch| {
            let lines = judge.account(job.part, batch).into_iter();
            lines.filter_map(|line| judge.record(job.part, line)).try_for_each(&mut *visit)
        })
    }

    /// The last `wanted` records of `stream`, last first.
    pub fn backwards(
        &mut self,
        at: usize,
        stream: &Stream,
        wanted: usize,
        test: &mut impl FnMut(&Record) -> bool,
    ) -> Vec<Record> {
        let mut found = Vec::new();
        let last = stream.parts.len() - 1;
        let live = &stream.parts[last];
        let mut unread = u64::MAX;
        if self.bought.is_none() && live.form == Form::Live && !live.is_gzip {
            unread = live.bytes;
            for bytes in GLANCES {
                let (before, end) = (found.len(), unread);
                unread = end.saturating_sub(bytes);
                self.collect(stream, vec![Span::new(last, unread..end)], wanted, test, &mut found);
                if found.len() == before || found.len() == wanted {
                    break;
                }
            }
        }
        if found.len() < wanted && (unread > 0 || last > 0) {
            let mut spans = self.spans(at, stream);
            for span in spans.iter_mut().filter(|span| span.part == last) {
                span.range.end = span.range.end.min(unread);
            }
            self.collect(stream, spans, wanted, test, &mut found);
        }
        found
    }

    fn collect(
        &mut self,
        stream: &Stream,
        spans: Vec<Span>,
        wanted: usize,
        test: &mut impl FnMut(&Record) -> bool,
        found: &mut Vec<Record>,
    ) {
        let mut jobs = scan::jobs(stream, spans);
        jobs.reverse();
        let Self { reader, filter, sieve, coverage, .. } = self;
        let mut judge = Judge { reader, filter, stream, coverage };
        // A job's lines come first to last, so its last records are known only at its end.
        let (mut waiting, mut bytes, mut latest) = (Vec::new(), 0, Vec::new());
        let _ = scan::run(stream, &jobs, sieve, |job, batch| {
            let is_last = batch.end.is_some();
            bytes += batch.lines.iter().flat_map(|line| &line.bytes).map(Vec::len).sum::<usize>();
            waiting.extend(judge.account(job.part, batch));
            if is_last || bytes > WAITING {
                let records =
                    waiting.drain(..).rev().filter_map(|line| judge.record(job.part, line));
                let records = records.filter(&mut *test).chain(mem::take(&mut latest));
                (latest, bytes) = (records.take(wanted - found.len()).collect(), 0);
            }
            if is_last {
                found.append(&mut latest);
            }
            if found.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }

    fn spans(&mut self, at: usize, stream: &Stream) -> Vec<Span> {
        if let Some(bought) = &mut self.bought {
            return mem::take(&mut bought[at]);
        }
        let route = self.route(stream).unwrap_or_else(|problem| {
            self.coverage.index_problem.get_or_insert(problem);
            None
        });
        let Route { mut spans, indexed_bytes } = route.unwrap_or_else(|| Route::whole(stream));
        self.coverage.indexed_bytes += indexed_bytes;
        spans.retain(|span| stream.parts[span.part].is_wanted(self.filter.live_only));
        spans
    }

    fn route(&mut self, stream: &Stream) -> Result<Option<Route>, String> {
        if let (None, Scope::Guided(guide)) = (&self.plan, &self.reader.scope) {
            // Left so if the guide fails, which is then not asked again.
            self.plan = Some(None);
            self.plan = Some(guide.plan(self.filter, &self.reader.root)?);
        }
        self.plan.iter_mut().flatten().next().map(|plan| plan.route(stream)).transpose()
    }
}

struct Judge<'a> {
    reader: &'a Reader,
    filter: &'a Filter,
    stream: &'a Stream,
    coverage: &'a mut Coverage,
}

impl Judge<'_> {
    fn account(&mut self, part: usize, batch: Batch) -> Vec<Line> {
        self.coverage.scanned_bytes += batch.scanned_bytes;
        if let Some(Err(error)) = batch.end {
            self.coverage.add_unreadable(&self.stream.parts[part].path, error);
        }
        batch.lines
    }

    fn record(&mut self, part: usize, Line { offset, bytes }: Line) -> Option<Record> {
        let path = &self.stream.parts[part].path;
        let parsed = bytes.as_deref().map_or(Some(Err(TOO_LONG)), parse)?;
        let (row, line) =
            parsed.map_err(|why| self.coverage.add_bad_row(path, offset, why)).ok()?;
        let root = &self.reader.root;
        (self.filter.accepts(&row) && self.filter.accepts_files(&row, root)).then(|| Record {
            row,
            line: line.into(),
            source: self.stream.source.clone(),
            path: path.clone(),
            offset,
            root: root.clone(),
        })
    }
}
