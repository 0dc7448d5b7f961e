//! How the views print their rows, times and steps.

use std::fmt;

use interlinked_model::Verdict;
use interlinked_model::text::{printable, shorten};
use interlinked_reader::Coverage;
use interlinked_views::{Kind, Outcome, Step};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;
use serde_json::json;

pub use super::checkpoint::view::count;
use super::data::report_coverage;
use super::logs::local_time;
use crate::ui::{Ui, columns};

/// Groups of records, of which the first `limit` are shown.
pub struct Table<T> {
    pub rows: Vec<T>,
    pub limit: usize,
    pub coverage: Coverage,
    /// What to say if no source has ever held such rows. That is not the same as no match.
    pub not_recorded: Option<&'static str>,
}

impl<T: Serialize> Table<T> {
    pub fn new((rows, coverage): (Vec<T>, Coverage), limit: usize) -> Self {
        let not_recorded = coverage.sources.is_empty().then_some("Nothing is recorded here.");
        Self { rows, limit, coverage, not_recorded }
    }

    pub fn report<const N: usize>(
        mut self,
        ui: &mut Ui,
        heading: [&str; N],
        cells: impl Fn(&T) -> [String; N],
    ) -> anyhow::Result<()> {
        let total = self.rows.len();
        self.rows.truncate(self.limit);
        let Self { rows, coverage, not_recorded, .. } = self;
        let not_recorded = not_recorded.filter(|_| total == 0);
        report_coverage(ui, &coverage);
        let availability = not_recorded.map_or("available", |_| "not-recorded");
        let report = json!({ "availability": availability, "rows": rows, "total": total, "coverage": coverage });
        report_as(ui, &report, || match (total, total - rows.len()) {
            (0, _) => not_recorded.unwrap_or("Nothing matches.").into(),
            (_, rest) => {
                let table =
                    columns([heading.map(String::from)].into_iter().chain(rows.iter().map(cells)));
                if rest > 0 { format!("{table}and {rest} more") } else { table }
            }
        })
    }
}

/// Prints `report` under `--json`, and else `text`.
pub fn report_as(
    ui: &mut Ui,
    report: &impl Serialize,
    text: impl FnOnce() -> String,
) -> anyhow::Result<()> {
    #[derive(Serialize)]
    #[serde(transparent)]
    struct Both<R>(R, #[serde(skip)] String);

    impl<R> fmt::Display for Both<R> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(&self.1)
        }
    }
    ui.report(&Both(report, if ui.json { String::new() } else { text() }))
}

pub fn time(at: Option<Timestamp>) -> String {
    at.map_or("-".into(), |at| local_time(at, &TimeZone::system()))
}

pub fn or_dash(text: &Option<String>) -> String {
    text.as_deref().unwrap_or("-").into()
}

/// As much of a session's id as `--session` needs.
pub fn session(id: Option<&str>) -> String {
    let id = id.unwrap_or("-");
    let first_group = id.split_once('-').filter(|(group, _)| id.len() == 36 && group.len() == 8);
    first_group.map_or(id, |(group, _)| group).into()
}

/// The first few names, and how many more there are.
pub fn some_of<'a>(names: impl IntoIterator<Item = &'a String>, most: usize) -> String {
    let names: Vec<_> = names.into_iter().map(String::as_str).collect();
    match names.split_at_checked(most) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

/// What became of a step, and what it was, in at most `width` characters of its summary.
pub fn happening(step: &Step, width: usize) -> [String; 2] {
    let word = match (step.kind, step.verdict, step.outcome) {
        (Kind::Call, _, Some(Outcome::Failed)) => "failed",
        (Kind::Call, _, Some(Outcome::Done)) => "done",
        (Kind::Call, Some(Verdict::Deny), _) => "denied",
        (Kind::Call, Some(Verdict::Ask), _) => "asked",
        (Kind::Call, ..) => "call",
        (Kind::Start, ..) => "start",
        (Kind::Prompt, ..) => "prompt",
        (Kind::Reply, ..) => "reply",
        (Kind::End, ..) => "end",
        (Kind::Other, ..) => "note",
    };
    let summary = step.summary.as_deref().filter(|_| !matches!(step.kind, Kind::Start | Kind::End));
    let unnamed = step.files.iter().filter(|file| summary.is_none_or(|it| it != *file));
    let changed = some_of(unnamed, 3);
    let doubt = if step.contested { ", perhaps not alone" } else { "" };
    let parts = [
        step.tool.clone(),
        summary.filter(|it| Some(*it) != step.tool.as_deref()).map(|it| shorten(it, width).into()),
        step.rule.as_ref().map(|rule| format!("[{rule}]")),
        (!changed.is_empty()).then(|| format!("(changed {changed}{doubt})")),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    [word.into(), printable(&parts.join("  ")).into()]
}

/// A step on one line, among those of other sessions.
pub fn step_cells(step: &Step) -> [String; 5] {
    let [word, what] = happening(step, 100);
    [time(step.at), or_dash(&step.agent), session(step.session.as_deref()), word, what]
}
