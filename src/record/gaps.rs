//! Warnings of what could not be read.

use interlinked_evidence::BadRow;
use interlinked_reader::{Coverage, Limit};

use crate::ui::Ui;

/// Further bad rows are only counted.
const NAMED: usize = 3;

/// Warns of whatever keeps an answer from standing for the whole record. Under `--json` the
/// report's own `coverage` says it.
pub fn report_coverage(ui: &mut Ui, coverage: &Coverage) {
    if ui.json {
        return;
    }
    for source in &coverage.not_recorded {
        ui.warn(format_args!("{source} is not recorded here"));
    }
    coverage.unreadable.iter().for_each(|problem| ui.warn(problem));
    for row in coverage.bad_row_samples.iter().take(NAMED) {
        ui.warn(format_args!("{row} and was skipped"));
    }
    if let Some(more @ 1..) = coverage.bad_rows.checked_sub(NAMED as u64) {
        ui.warn(format_args!("{more} more bad rows were skipped"));
    }
    if let Some(problem) = &coverage.index_problem {
        ui.warn(format_args!("the index was not used: {problem}; run `interlinked data index`"));
    }
    if let Some(limit) = coverage.limited_by {
        let flag = if limit == Limit::Bytes { "--max-mb" } else { "--max-records" };
        ui.warn(format_args!("only part of the record was read, because {flag} ran out"));
    }
}

pub fn report_bad(ui: &mut Ui, log: &str, bad: &[BadRow]) {
    for row in bad.iter().take(NAMED) {
        let file = row.archive.as_deref().unwrap_or(log);
        ui.warn(format_args!("in {file}, {row} and was skipped"));
    }
    if bad.len() > NAMED {
        ui.warn(format_args!("{} more bad rows were skipped", bad.len() - NAMED));
    }
}
