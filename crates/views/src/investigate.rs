//! Every row of the calls that a filter touches, and the phases that left none.

use std::collections::{BTreeSet, HashSet};

use interlinked_model::Verdict;
use interlinked_reader::{Coverage, Field, Filter, Page, Reader, Record, Text};
use serde::Serialize;

use crate::{Kind, Phase, Step, steps};

/// More than any call leaves in all sources together.
const ROWS_TO_A_STEP: usize = 12;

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
    let calls: BTreeSet<_> = records.iter().filter_map(identity).collect();
    if !calls.is_empty() {
        let ids = calls.iter().map(|(_, call)| Text::literal(call));
        let Filter { sources, category, live_only, .. } = filter.clone();
        let text = Some(Text::Any(ids.collect()));
        let wider = Filter { sources, category, live_only, text, ..Filter::default() };
        let mut whole = Vec::new();
        let second = reader.each(&wider, |record| {
            whole.extend(identity(&record).is_some_and(|it| calls.contains(&it)).then_some(record));
        });
        coverage.complete &= second.complete;
        // Where times are equal, a row with no id of its own thus follows the start of its call.
        records.retain(|record| identity(record).is_none());
        records.extend(whole.into_iter().rev());
    }

    let mut steps = steps::of(records);
    steps.retain(|step| step.records.iter().any(|id| matched.contains(id)));
    has_more |= steps.len() > limit;
    let steps = steps.split_off(steps.len().saturating_sub(limit));
    let steps = steps.into_iter().map(|step| Traced { missing: missing(&step), step }).collect();
    Investigation { steps, has_more, coverage }
}

/// An id is only unique within its session.
fn identity(record: &Record) -> Option<(Option<String>, String)> {
    Some((record.get(Field::Session).map(Into::into), record.get(Field::Call)?.into()))
}

fn missing(step: &Step) -> Vec<Phase> {
    let is_due = |phase: &Phase| match phase {
        _ if step.kind != Kind::Call || step.phases.contains(phase) => false,
        Phase::End => step.verdict != Some(Verdict::Deny),
        _ => true,
    };
    [Phase::Start, Phase::Verdict, Phase::End].into_iter().filter(is_due).collect()
}
