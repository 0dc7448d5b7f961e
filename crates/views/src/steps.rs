//! Steps from a reader.
//!
//! The activity log, the TypeScript tool's `collection` and collected transcripts can all tell of
//! one session. Nothing that more than one of them tells is counted twice.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;

use interlinked_evidence::COLLECTION;
use interlinked_reader::{Coverage, Field, Filter, Page, Reader, Record};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::{Kind, Step, Timeline};

/// In the order in which a reader goes through them.
const NARRATORS: [&str; 3] = ["activity", "collection", "timeline"];
/// How many steps a call may outlast and still be joined with its end.
const OPEN: usize = 20_000;
/// Rows are in the order of their times unless a clock was set back, so a look at what is recent
/// ends only after this many older ones.
const OLDER_ROWS: usize = 1000;
/// A transcript notes a call or a prompt a little before its hook runs.
const LEAD: SignedDuration = SignedDuration::from_mins(1);

/// Every step, with a few bytes of memory for each call. A session is told by the first source
/// that knows it, and the others add only what that one cannot have told.
pub fn each(reader: &Reader, filter: &Filter, mut visit: impl FnMut(Step)) -> Coverage {
    let (mut timeline, mut told) = (Timeline::default(), Told::default());
    let coverage = reader.each(filter, |record| {
        if told.is_news(&record) {
            timeline.add(&record);
            timeline.pop_beyond(OPEN).map(&mut visit);
        }
    });
    timeline.into_steps().into_iter().for_each(visit);
    coverage
}

/// Who has told of what, as places in [`NARRATORS`].
#[derive(Default)]
struct Told {
    /// Each session's first narrator, and when that one's story begins.
    sessions: HashMap<String, (usize, Option<Timestamp>)>,
    /// By a hash of the session and the call's id.
    calls: HashMap<u64, usize>,
}

impl Told {
    fn is_news(&mut self, record: &Record) -> bool {
        let narrator = NARRATORS.iter().position(|name| *name == record.source.name);
        let Some((narrator, session)) = narrator.zip(record.get(Field::Session)) else {
            return true;
        };
        let start = || (narrator, record.time());
        let (first, begins) = *self.sessions.entry(session.into()).or_insert_with(start);
        let call = record.get(Field::Call).map(|id| self.calls.hasher().hash_one((session, id)));
        if call.is_some_and(|call| *self.calls.entry(call).or_insert(narrator) != narrator) {
            return false;
        }
        // The two logs of hooks give a call the same id. A transcript may give it another, so of
        // that only the part from before the hooks were installed is sure to be new.
        narrator == first
            || record.source.name == COLLECTION && call.is_some()
            || begins
                .zip(record.time())
                .is_some_and(|(begins, at)| begins.duration_since(at) > LEAD)
    }
}

/// The steps of records that are given newest first, oldest first.
pub fn of(mut records: Vec<Record>) -> Vec<Step> {
    records.reverse();
    records.sort_by_cached_key(Record::time);
    let is_hooked = |record: &&Record| record.source.name == NARRATORS[0];
    let hooked = records.iter().filter(is_hooked).filter_map(|record| record.get(Field::Session));
    let hooked: HashSet<_> = hooked.collect();
    let is_retold = |step: &Step| {
        !matches!(step.kind, Kind::Call | Kind::Other)
            && !step.sources.contains(NARRATORS[0])
            && step.session.as_deref().is_some_and(|session| hooked.contains(session))
    };
    let mut timeline = Timeline::default();
    records.iter().for_each(|record| timeline.add(record));
    timeline.into_steps().into_iter().filter(|step| !is_retold(step)).collect()
}

#[derive(Debug, Serialize)]
pub struct Latest {
    /// Oldest first.
    pub steps: Vec<Step>,
    pub has_more: bool,
    pub coverage: Coverage,
}

/// The last `limit` steps that the hooks recorded. It reads from the end and stops where the log
/// becomes older than `filter.since`, and so takes no longer on a large one.
pub fn latest(reader: &Reader, filter: &Filter, limit: usize) -> Latest {
    let sources = NARRATORS[..2].iter().map(ToString::to_string).collect();
    let timeless = Filter { sources, since: None, ..filter.clone() };
    let mut rows = limit.saturating_mul(4).clamp(1, 2 * OLDER_ROWS);
    loop {
        let Page { records, has_more, mut coverage } = reader.newest(&timeless, 0, rows);
        coverage.not_recorded.clear();
        // An import puts old rows at the end.
        let own = records.iter().rev().filter(|it| it.get(Field::Origin) != Some("imported"));
        let older = own.clone().take_while(|record| filter.is_too_old(&record.row)).count();
        // No row that is still unread is later than this.
        let reached = own.filter_map(Record::time).min();
        let mut steps = of(records);
        steps.retain(|step| step.until >= filter.since);
        // With one to spare, since the oldest may lack its first rows.
        let sure = steps.iter().filter(|step| reached.is_some() && step.until >= reached).count();
        if sure > limit || !has_more || older >= OLDER_ROWS {
            let has_more = steps.len() > limit;
            let steps = steps.split_off(steps.len().saturating_sub(limit));
            return Latest { steps, has_more, coverage };
        }
        rows = rows.saturating_mul(2);
    }
}

pub struct Added {
    pub page: Page,
    /// Whether the page goes on from the record that was named, with nothing missing in between.
    pub follows: bool,
}

/// The records of one source that came after `last`, or else its newest `most`. It finds `last` by
/// its text, and so across a rotation.
pub fn after(reader: &Reader, filter: &Filter, last: Option<&Record>, most: usize) -> Added {
    let mut rows = if last.is_some() { most.min(64) } else { most };
    loop {
        let mut page = reader.newest(filter, 0, rows);
        let find = |last: &Record| {
            let same = || page.records.iter().enumerate().filter(|(_, it)| it.line == last.line);
            // Rows without a hash can be alike.
            same().find(|(_, it)| it.offset == last.offset).or_else(|| same().next())
        };
        let found = last.and_then(find).map(|(at, _)| at);
        if found.is_some() || !page.has_more || rows == most {
            page.records.truncate(found.unwrap_or(rows));
            return Added { page, follows: found.is_some() };
        }
        rows = rows.saturating_mul(16).min(most);
    }
}
