//! A row of the log, or a step, on one line.

use std::path::Path;

use interlinked_evidence::Row;
use interlinked_model::Verdict;
use interlinked_model::text::{printable, shorten};
use interlinked_views::{Kind, Outcome, Step};

use crate::ui::{local_time, or_dash, session, some_of, time};

/// The word for a row that has none of its own, since its kind would not fit the column.
const NOTE: &str = "note";

/// A row on one line, with at most `width` characters of its summary.
pub fn headline(row: &Row, root: &Path, width: usize) -> String {
    let time = row.time().map(local_time).unwrap_or_default();
    let agent = row.text("agent").unwrap_or_default();
    let what = match (row.verdict(), row.kind()) {
        (Some(verdict), _) => &verdict.to_string(),
        (_, "tool_use_start") => "call",
        (_, "tool_use") => "done",
        (_, "tool_use_error") => "failed",
        (_, "session_start") => "start",
        (_, "session_end") => "end",
        (_, "user_prompt") => "prompt",
        (_, "agent_stop") => "reply",
        (_, "file_change") => "change",
        _ => NOTE,
    };
    let kind = (what == NOTE).then(|| row.kind().replace('_', " "));
    let tool = row.text("tool");
    let summary = row.text("summary").filter(|summary| Some(*summary) != tool);
    let summary = summary.map(|text| if tool.is_some() { from(root, text) } else { text.into() });
    let summary = summary.as_deref().map(|summary| shorten(summary, width));
    let rule = row.text("guard_rule_id").map(|rule| format!("[{rule}]"));
    let subject: Vec<_> = [kind.as_deref(), tool, summary.as_deref(), rule.as_deref()]
        .into_iter()
        .flatten()
        .collect();
    let line = format!("{time:19}  {agent:11}  {what:6}  {}", subject.join("  "));
    printable(line.trim_end()).into_owned()
}

/// A summary that is a list of paths, with those inside `root` named from there.
fn from(root: &Path, summary: &str) -> String {
    let (root, paths) = (format!("{}/", root.display()), summary.split(", "));
    if !paths.clone().all(|path| path.starts_with('/')) {
        return summary.into();
    }
    let names = paths.map(|path| path.strip_prefix(&root).unwrap_or(path));
    names.collect::<Vec<_>>().join(", ")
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
        (Kind::Other, ..) => NOTE,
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
