//! Every row of the calls that a filter touches, and the phases that left none.

use std::collections::{BTreeSet, HashSet};

use interlinked_model::Verdict;
use interlinked_reader::{Coverage, Field, Filter, Page, Reader, Record, Text};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use crate::{Kind, Phase, Step, steps};

/// More than any call leaves in all sources together.
const ROWS_TO_A_STEP: usize = 12;
/// How far apart the rows of a call with no id are looked for.
const LONGEST_CALL: SignedDuration = SignedDuration::from_mins(10);

#[derive(Debug, Serialize)]
pub struct Investigation {
    /// The latest, oldest first.
    pub steps: Vec<Traced>,
    pub has_more: bool,
    pub coverage: Coverage,
}

#[derive(Debug, Serialize)]
pub struct Traced {
    #[serde(flatten)]
    pub step: Step,
    /// The call may have had them: not every client reports all, and it may still be running.
    pub missing: Vec<Phase>,
}

pub fn investigate(reader: &Reader, filter: &Filter, limit: usize) -> Investigation {
    let Page { mut records, mut has_more, mut coverage } =
        reader.newest(filter, 0, limit * ROWS_TO_A_STEP);
    let matched: HashSet<_> = records.iter().map(Record::id).collect();

    // A filter on a file or a verdict matches only some of a call's rows.
    let calls = Calls::of(&records);
    if let Some(text) = calls.text() {
        let Filter { sources, category, live_only, .. } = filter.clone();
        let wider = Filter { sources, category, live_only, text: Some(text), ..Filter::default() };
        let mut whole = Vec::new();
        let second = reader.each(&wider, |it| whole.extend(calls.may_have(&it).then_some(it)));
        coverage.complete &= second.complete;
        let found: HashSet<_> = whole.iter().map(Record::id).collect();
        records.retain(|record| !found.contains(&record.id()));
        records.extend(whole.into_iter().rev());
    }

    let mut steps = steps::of(records);
    steps.retain(|step| step.records.iter().any(|id| matched.contains(id)));
    has_more |= steps.len() > limit;
    let steps = steps.split_off(steps.len().saturating_sub(limit));
    let steps = steps.into_iter().map(|step| Traced { missing: missing(&step), step }).collect();
    Investigation { steps, has_more, coverage }
}

/// What tells the other rows of some rows' calls. Each pair starts with the session, since an id
/// is unique only there.
#[derive(Default)]
struct Calls {
    ids: BTreeSet<(String, String)>,
    /// Where a client gives its calls no id.
    times: BTreeSet<(String, Timestamp)>,
}

impl Calls {
    fn of(records: &[Record]) -> Self {
        let mut calls = Self::default();
        for record in records {
            let session = record.get(Field::Session).unwrap_or_default().to_owned();
            match (record.get(Field::Call), record.get(Field::Tool).and(record.time())) {
                (Some(id), _) => calls.ids.insert((session, id.into())),
                (None, Some(time)) if !session.is_empty() => calls.times.insert((session, time)),
                _ => false,
            };
        }
        calls
    }

    /// What each such row holds.
    fn text(&self) -> Option<Text> {
        let (ids, sessions) = (self.ids.iter().map(|it| &it.1), self.times.iter().map(|it| &it.0));
        let all: BTreeSet<_> = ids.chain(sessions).collect();
        (!all.is_empty()).then(|| Text::Any(all.into_iter().map(Text::literal).collect()))
    }

    fn may_have(&self, record: &Record) -> bool {
        let session = || record.get(Field::Session).unwrap_or_default().to_owned();
        let is_near = |time: Timestamp| {
            let (from, to) = (time.checked_sub(LONGEST_CALL), time.checked_add(LONGEST_CALL));
            let span = (session(), from.unwrap_or(time))..=(session(), to.unwrap_or(time));
            self.times.range(span).next().is_some()
        };
        record.get(Field::Call).is_some_and(|id| self.ids.contains(&(session(), id.into())))
            || record.time().is_some_and(is_near)
    }
}

fn missing(step: &Step) -> Vec<Phase> {
    let is_due = |phase: &Phase| match phase {
        _ if step.kind != Kind::Call || step.phases.contains(phase) => false,
        Phase::End => step.verdict != Some(Verdict::Deny),
        _ => true,
    };
    [Phase::Start, Phase::Verdict, Phase::End].into_iter().filter(is_due).collect()
}
