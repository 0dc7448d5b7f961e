//! Streams transcripts into the timeline, leaving out what it already has.

use std::collections::{HashMap, HashSet};
use std::fmt::{self, Display};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use interlinked_evidence::{Log, Row, Scrub};
use interlinked_project::files;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use crate::item::{Content, Item};
use crate::timeline::Screen;
use crate::usage::Tokens;
use crate::{Provider, Transcript, rows};

/// How many rows are appended at once.
const BATCH: usize = 256;
/// How many problems are named. The rest are only counted.
const NAMED: usize = 100;

pub struct Selection<'a> {
    /// Only the sessions that began in this folder or below it.
    pub project: Option<&'a Path>,
    pub since: Option<Timestamp>,
    pub is_dry_run: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Collected {
    /// Those that held at least one message.
    pub transcripts: u64,
    pub other_projects: u64,
    /// Files in which nothing was a message of this client's.
    pub unrecognised_files: u64,
    pub unreadable_files: u64,
    pub added: u64,
    pub already_collected: u64,
    /// The clients' own bookkeeping, and kinds of row that we do not know.
    pub other_rows: u64,
    pub broken_rows: u64,
    pub problems: Vec<Problem>,
}

/// A file or a row that was left out.
#[derive(Debug, Serialize)]
pub struct Problem {
    pub file: String,
    pub line: Option<usize>,
    pub reason: String,
}

pub struct Collector<'a> {
    timeline: Log,
    selection: Selection<'a>,
    scrub: Scrub<'a>,
    /// Sixteen bytes for each row of the timeline, which is all of it that is held in memory.
    known: HashSet<[u64; 2]>,
    hashers: [RandomState; 2],
    batch: Vec<Row>,
    collected: Collected,
}

impl<'a> Collector<'a> {
    pub fn new(timeline: Log, selection: Selection<'a>, scrub: Scrub<'a>) -> Self {
        let (known, hashers, batch, collected) = Default::default();
        Self { timeline, selection, scrub, known, hashers, batch, collected }
    }

    /// Notes a row that the timeline has.
    pub fn know(&mut self, row: &Row) {
        if let Some((id, seq)) = row.text("uuid").zip(row.get("seq").and_then(Value::as_u64)) {
            self.known.insert(self.key(id, seq));
        }
    }

    fn key(&self, id: &str, seq: u64) -> [u64; 2] {
        self.hashers.each_ref().map(|hasher| hasher.hash_one((id, seq)))
    }

    /// Fails only if the timeline cannot be written. `advance` is told of the bytes as they go.
    pub fn add(
        &mut self,
        provider: &Provider,
        transcript: &Transcript,
        advance: impl Fn(u64),
    ) -> io::Result<()> {
        if self.is_too_old(transcript.modified) {
            return Ok(());
        }
        let path = &transcript.path;
        let (mut format, mut context) = ((provider.format)(), transcript.context());
        let (mut screen, mut seen) = (Screen::default(), Seen::default());
        let rows = rows::of(path).unwrap_or_else(|error| Box::new([Err(error)].into_iter()));
        for (line, row) in rows.enumerate() {
            context.line = line;
            let items = match row.inspect(|(_, bytes)| advance(*bytes)) {
                Ok((Ok(Value::Null), _)) => continue,
                Ok((Ok(row), _)) => format.read(&row, &mut context),
                Ok((Err(reason), _)) => {
                    self.report(Problem { line: Some(line + 1), ..Problem::of(path, reason) });
                    continue;
                }
                Err(error) => {
                    self.report(Problem::of(path, error));
                    return Ok(());
                }
            };
            self.collected.other_rows += u64::from(items.is_empty());
            if !items.is_empty() && seen.is_empty() && !self.is_ours(context.cwd.as_deref()) {
                self.collected.other_projects += 1;
                return Ok(());
            }
            for item in items.into_iter().filter_map(|item| seen.first(item)) {
                let (key, is_too_old) =
                    (self.key(&item.id, item.seq as u64), self.is_too_old(item.at));
                let fields = screen.fields(item, &context, provider.id);
                if is_too_old {
                    continue;
                }
                if !self.known.insert(key) {
                    self.collected.already_collected += 1;
                    continue;
                }
                self.collected.added += 1;
                if !self.selection.is_dry_run {
                    self.batch.push(Row::cleaned(fields, self.scrub));
                }
            }
            if self.batch.len() >= BATCH {
                self.flush()?;
            }
        }
        self.collected.transcripts += u64::from(!seen.is_empty());
        self.collected.unrecognised_files += u64::from(seen.is_empty());
        Ok(())
    }

    pub fn report(&mut self, problem: Problem) {
        let collected = &mut self.collected;
        match problem.line {
            Some(_) => collected.broken_rows += 1,
            None => collected.unreadable_files += 1,
        }
        if collected.problems.len() < NAMED {
            collected.problems.push(problem);
        }
    }

    pub fn finish(mut self) -> io::Result<Collected> {
        self.flush()?;
        Ok(self.collected)
    }

    fn flush(&mut self) -> io::Result<()> {
        let batch = std::mem::take(&mut self.batch);
        if batch.is_empty() { Ok(()) } else { self.timeline.append(batch) }
    }

    fn is_too_old(&self, time: Option<Timestamp>) -> bool {
        self.selection.since.is_some_and(|since| time.is_none_or(|time| time < since))
    }

    fn is_ours(&self, cwd: Option<&Path>) -> bool {
        let cwd: Option<PathBuf> = cwd.map(files::resolve);
        self.selection.project.is_none_or(|root| cwd.is_some_and(|cwd| cwd.starts_with(root)))
    }
}

/// What one transcript has held so far.
#[derive(Default)]
struct Seen {
    parts: HashSet<(String, usize)>,
    usage: HashMap<String, (usize, Tokens)>,
}

impl Seen {
    fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// The item, unless it is a repeat. A response's figures can grow while it streams, and each
    /// new set of them gets the next number.
    fn first(&mut self, mut item: Item) -> Option<Item> {
        if let Content::Usage(tokens) = item.content {
            let (seq, latest) = self.usage.entry(item.id.clone()).or_insert((0, tokens));
            *seq += usize::from(std::mem::replace(latest, tokens) != tokens);
            item.seq = *seq;
        }
        self.parts.insert((item.id.clone(), item.seq)).then_some(item)
    }
}

impl Problem {
    pub(crate) fn of(file: &Path, reason: impl Display) -> Self {
        Self { file: file.display().to_string(), line: None, reason: reason.to_string() }
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!("line {line} of ")).unwrap_or_default();
        write!(f, "skipped {line}{}: {}", self.file, self.reason)
    }
}
