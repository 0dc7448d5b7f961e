//! What the checks of edits have done, by checker.

use std::collections::BTreeMap;

use interlinked_reader::{Filter, Reader};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use crate::Evidence;

pub(crate) const SOURCE: &str = "check-results";

/// A finding that is resolved is no longer reported, which need not mean that it was fixed.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Runs {
    pub runs: u64,
    /// How often a program was started, for baselines too.
    pub executions: u64,
    pub not_checked: u64,
    pub introduced: u64,
    pub resolved: u64,
    pub last_at: Option<Timestamp>,
    pub last_outcome: Option<String>,
    #[serde(skip)]
    pub last_files: Vec<String>,
    #[serde(skip)]
    pub durations_ms: Vec<u64>,
}

/// By checker, and under the empty name, of all together. The TypeScript tool's rows tell of no
/// runs.
pub fn by_checker(reader: &Reader) -> Evidence<BTreeMap<String, Runs>> {
    let mut all = BTreeMap::<String, Runs>::new();
    let coverage = reader.each(&Filter::of_source(SOURCE), |record| {
        let Some(checker) = record.row.text("checker") else { return };
        let number = |name| record.row.get(name).and_then(Value::as_u64).unwrap_or(0);
        let outcome = record.row.text("outcome");
        for name in [checker, ""] {
            let runs = all.entry(name.into()).or_default();
            runs.runs += 1;
            runs.executions += number("executions");
            runs.not_checked += u64::from(outcome == Some("not_checked"));
            runs.introduced += number("introduced");
            runs.resolved += number("resolved");
            runs.durations_ms.extend((number("executions") > 0).then(|| number("duration_ms")));
            (runs.last_at, runs.last_outcome) = (record.time(), outcome.map(Into::into));
            runs.last_files = record.files();
        }
    });
    match coverage.unreadable.first() {
        Some(problem) => Evidence::unavailable(problem),
        None if all.is_empty() => Evidence::not_recorded("no edit has been checked here"),
        None => Evidence::Available(all),
    }
}

pub(crate) fn total(reader: &Reader) -> Evidence<Runs> {
    by_checker(reader).map(|mut all| all.remove("").unwrap_or_default())
}
