use std::collections::BTreeSet;
use std::fmt;

use interlinked_model::Verdict;
use interlinked_model::text::{is_listed, shorten};
use interlinked_reader::{Field, Record};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

const SUMMARY: usize = 300;
const REASON: usize = 500;
/// For the rows that have no `files_modified`: the TypeScript tool's, and those of transcripts.
const EDIT_TOOLS: &str = "Edit MultiEdit NotebookEdit Write create edit replace write_file";

/// One thing that happened: a tool call from its start to its end, a prompt, a reply.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Step {
    pub at: Option<Timestamp>,
    pub kind: Kind,
    pub session: Option<String>,
    pub agent: Option<String>,
    pub subagent: Option<String>,
    pub model: Option<String>,
    pub tool: Option<String>,
    /// The client's id for the call.
    pub call: Option<String>,
    pub summary: Option<String>,
    pub verdict: Option<Verdict>,
    pub rule: Option<String>,
    /// Why the guard objected, or else why the call failed.
    pub reason: Option<String>,
    pub outcome: Option<Outcome>,
    pub duration_ms: Option<u64>,
    pub checkpoint: Option<String>,
    /// What it changed.
    pub files: BTreeSet<String>,
    /// Whether someone else may have written to one of `files` during the call.
    pub contested: bool,
    /// The phases of a call that have a row.
    pub phases: BTreeSet<Phase>,
    pub sources: BTreeSet<String>,
    /// The ids of its rows, for `data show`.
    pub records: Vec<String>,
    /// The time of its latest row.
    #[serde(skip)]
    pub until: Option<Timestamp>,
    /// Every file that its rows name.
    #[serde(skip)]
    pub(crate) named: BTreeSet<String>,
    /// Whether it changes the files that it names, if it runs to its end.
    #[serde(skip)]
    is_edit: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Start,
    Prompt,
    Call,
    Reply,
    End,
    #[default]
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Start,
    Verdict,
    /// The client asked the person.
    Permission,
    End,
    /// Files were seen to have changed.
    Changes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Done,
    Failed,
}

impl Step {
    /// As much of a step as one row tells.
    pub(crate) fn of(record: &Record) -> Self {
        let (row, (kind, phase)) = (&record.row, classify(record));
        let get = |field| record.get(field).map(String::from);
        let text = |name| row.text(name).map(String::from);
        let named = record.files();
        let is_failed = record.get(Field::Kind) == Some("tool_use_error")
            || row.text("outcome") == Some("error")
            || row.get("is_error").is_some_and(|flag| flag == true);
        // A permission request is judged a second time, which is no second stop.
        let verdict =
            row.verdict().filter(|it| phase == Some(Phase::Verdict) || *it == Verdict::Deny);
        let mut step = Self {
            at: record.time(),
            until: record.time(),
            kind,
            session: get(Field::Session),
            agent: text("agent").or_else(|| text("agent_name")).or_else(|| get(Field::Provider)),
            subagent: text("subagent_id").or_else(|| text("agent_id")),
            model: get(Field::Model),
            tool: get(Field::Tool),
            call: get(Field::Call),
            summary: summary(record, kind, &named),
            verdict,
            rule: verdict.and(get(Field::Rule)),
            reason: reason(record),
            outcome: (phase == Some(Phase::End)).then_some(if is_failed {
                Outcome::Failed
            } else {
                Outcome::Done
            }),
            duration_ms: row.get("duration_ms").and_then(Value::as_u64),
            checkpoint: text("checkpoint_id"),
            files: BTreeSet::new(),
            contested: row.get("contested").is_some_and(|flag| flag == true),
            phases: phase.into_iter().collect(),
            sources: [record.source.name.clone()].into(),
            records: vec![record.id()],
            named: named.into_iter().collect(),
            is_edit: row.get("files_modified").is_some()
                || record.get(Field::Tool).is_some_and(|tool| is_listed(EDIT_TOOLS, tool)),
        };
        step.settle_files();
        step
    }

    /// Adds what a later row of the same call tells.
    pub(crate) fn absorb(&mut self, later: Self) {
        if later.verdict > self.verdict {
            (self.verdict, self.rule) = (later.verdict, later.rule);
            self.reason = later.reason.clone();
        }
        for (ours, theirs) in [
            (&mut self.reason, later.reason),
            (&mut self.summary, later.summary),
            (&mut self.tool, later.tool),
            (&mut self.model, later.model),
            (&mut self.checkpoint, later.checkpoint),
        ] {
            *ours = ours.take().or(theirs);
        }
        self.until = self.until.max(later.until);
        self.outcome = self.outcome.or(later.outcome);
        self.duration_ms = self.duration_ms.or(later.duration_ms);
        self.contested |= later.contested;
        self.is_edit |= later.is_edit && !later.phases.contains(&Phase::Changes);
        self.files.extend(later.files);
        self.named.extend(later.named);
        self.phases.extend(later.phases);
        self.sources.extend(later.sources);
        self.records.extend(later.records);
        self.settle_files();
    }

    fn settle_files(&mut self) {
        let has_run = self.outcome == Some(Outcome::Done) || self.phases.contains(&Phase::Changes);
        if self.is_edit && has_run && self.files.is_empty() {
            self.files.clone_from(&self.named);
        }
    }

    /// Whether the guard asked or denied.
    pub fn is_stop(&self) -> bool {
        self.verdict.is_some_and(Verdict::stops)
    }

    /// Whether the guard asked, denied or warned.
    pub fn is_objected_to(&self) -> bool {
        self.verdict > Some(Verdict::Pass)
    }
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["start", "verdict", "permission", "end", "changes"][*self as usize])
    }
}

fn classify(record: &Record) -> (Kind, Option<Phase>) {
    let event = record.get(Field::Phase).unwrap_or_default();
    let call = |phase| (Kind::Call, Some(phase));
    match record.get(Field::Kind).unwrap_or_default() {
        "session_start" => (Kind::Start, None),
        "user_prompt" => (Kind::Prompt, None),
        "agent_stop" | "agent_message" => (Kind::Reply, None),
        "session_end" => (Kind::End, None),
        "tool_use_start" | "worktree_create" => call(Phase::Start),
        // A transcript names the call so, and the activity log its end.
        "tool_use" if record.source.name == "timeline" => call(Phase::Start),
        "tool_event" if event == "pre" => call(Phase::Start),
        "tool_use" | "tool_use_error" | "tool_result" | "tool_event" => call(Phase::End),
        "file_change" => call(Phase::Changes),
        "permission_request" => call(Phase::Permission),
        _ if record.row.verdict().is_none() => (Kind::Other, None),
        _ if event.eq_ignore_ascii_case("PermissionRequest") => call(Phase::Permission),
        _ => call(Phase::Verdict),
    }
}

fn summary(record: &Record, kind: Kind, files: &[String]) -> Option<String> {
    let command = || record.row.get("tool_input")?.get("command")?.as_str();
    let text = record.get(Field::Summary).or_else(|| record.row.text("prompt")).or_else(command);
    let is_paths = |text: &str| text.starts_with('/') && files.iter().any(|it| text.ends_with(it));
    let text = match (kind, text) {
        (Kind::Start, _) => "Session started".into(),
        (Kind::End, _) => "Session ended".into(),
        (Kind::Call, text) if text.is_none_or(is_paths) => files.join(", "),
        (Kind::Other, text) => {
            let name = record.get(Field::Kind).unwrap_or(&record.source.name).replace('_', " ");
            text.map_or(name.clone(), |text| format!("{name}: {text}"))
        }
        (_, text) => text?.into(),
    };
    (!text.is_empty()).then(|| shorten(&text, SUMMARY).into_owned())
}

/// On one line, and without the heading that names the rule.
fn reason(record: &Record) -> Option<String> {
    let objection = record.row.text("guard_reason").and_then(|text| text.lines().next());
    let text = objection.or_else(|| record.row.text("error"))?;
    let heading = format!("interlinked [{}]", record.get(Field::Rule).unwrap_or_default());
    let words: Vec<_> = text.strip_prefix(&heading).unwrap_or(text).split_whitespace().collect();
    Some(shorten(&words.join(" "), REASON).into_owned())
}
