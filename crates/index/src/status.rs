//! How the index stands to the logs.

use interlinked_reader::{Filter, Listing, Problem, Stream, missing_archives};
use jiff::Timestamp;
use rusqlite::Connection;
use serde::Serialize;

use crate::Index;
use crate::error::{Error, Result};
use crate::layout::Layout;
use crate::source::Indexed;

#[derive(Debug, Serialize)]
pub struct Status {
    pub state: State,
    /// Why it is unusable.
    pub problem: Option<String>,
    pub index_bytes: u64,
    pub sources: Vec<SourceStatus>,
    pub unreadable: Vec<Problem>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Current,
    /// The logs have grown since.
    Behind,
    /// A log no longer holds what was indexed.
    Changed,
    Absent,
    Unusable,
}

#[derive(Debug, Serialize)]
pub struct SourceStatus {
    pub name: String,
    pub state: State,
    pub files: usize,
    pub stored_bytes: u64,
    /// After decompression. Without an index, archives are not read to learn it.
    pub text_bytes: Option<u64>,
    pub indexed_bytes: u64,
    /// Of what is indexed.
    pub records: u64,
    pub bad_rows: u64,
    pub indexed_at: Option<Timestamp>,
}

impl Index {
    /// Reads the end of what was indexed of each source, and little else.
    pub fn status(&self) -> Status {
        let Listing { streams, mut problems } = Listing::of(&self.dir);
        problems.extend(missing_archives(&self.dir, &Filter::default()));
        let unindexed = || streams.iter().map(SourceStatus::unindexed).collect();
        let found = self
            .open()
            .and_then(|db| db.map(|db| sources(&db, &streams, &mut problems)).transpose());
        let (state, problem, sources) = match found {
            Ok(Some(sources)) => {
                let worst = sources.iter().map(|source| source.state).max();
                (worst.unwrap_or(State::Current), None, sources)
            }
            Ok(None) => (State::Absent, None, unindexed()),
            Err(error) => (State::Unusable, Some(error.to_string()), unindexed()),
        };
        Status { state, problem, index_bytes: self.bytes(), sources, unreadable: problems }
    }

    /// Checks every page of the index, and every block against the logs. After a failure,
    /// searches scan until the next update has rebuilt it.
    pub fn verify(&self) -> Result<()> {
        let verify = || {
            let Some(db) = self.open()? else { return Ok(()) };
            let verdict: String = db.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
            if verdict != "ok" {
                return Err(Error::Damaged(verdict));
            }
            let mut known = Indexed::all(&db)?;
            for stream in &Listing::of(&self.dir).streams {
                let Some(mut indexed) = known.remove(&stream.source.path) else { continue };
                let layout = Layout::of(stream, Some(&db))?;
                // An edit that kept the length leaves the anchor in its place.
                if indexed.fits(&layout, &db)
                    && !indexed.covered.iter().all(|seal| layout.bears(seal))
                {
                    let path = &stream.source.path;
                    return Err(Error::Damaged(format!("{path} was edited after it was indexed")));
                }
            }
            Ok(())
        };
        verify().inspect_err(|error| self.note_damage(error))
    }
}

fn sources(
    db: &Connection,
    streams: &[Stream],
    problems: &mut Vec<Problem>,
) -> Result<Vec<SourceStatus>> {
    let mut known = Indexed::all(db)?;
    let status = |stream: &Stream| {
        let layout = Layout::of(stream, Some(db))?;
        problems.extend(layout.broken().map(|span| layout.problem_of_broken(&span)));
        let mut indexed = known.remove(&stream.source.path).unwrap_or_default();
        let state = match indexed.fits(&layout, db) {
            true if indexed.bytes() == layout.bytes() => State::Current,
            true => State::Behind,
            false => {
                indexed = Indexed::default();
                State::Changed
            }
        };
        Ok(SourceStatus {
            state,
            text_bytes: Some(layout.bytes()),
            indexed_bytes: indexed.bytes(),
            records: indexed.rows,
            bad_rows: indexed.bad_rows,
            indexed_at: indexed.updated_at,
            ..SourceStatus::unindexed(stream)
        })
    };
    streams.iter().map(status).collect()
}

impl SourceStatus {
    fn unindexed(stream: &Stream) -> Self {
        let is_plain = stream.parts.iter().all(|part| !part.is_gzip);
        Self {
            name: stream.source.name.clone(),
            state: State::Absent,
            files: stream.parts.len(),
            stored_bytes: stream.bytes(),
            text_bytes: is_plain.then(|| stream.bytes()),
            indexed_bytes: 0,
            records: 0,
            bad_rows: 0,
            indexed_at: None,
        }
    }
}
