use interlinked_model::text::{shorten, without_lone_surrogates};
use interlinked_model::{Action, Decision, Event, EventKind, FileChange, ToolCall, Verdict};
use interlinked_secrets::redact;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::clean::{Scrub, clean, redact_row};
use crate::withhold;

/// The version of our row format. The TypeScript tool's rows have none, and only some of them
/// are chained; from the first row that has one, all must be.
pub const ROW_VERSION: u32 = 1;
/// The version of the TypeScript tool's format whose field names we keep.
const SCHEMA_VERSION: u32 = 5;
const SUMMARY_CHARACTERS: usize = 200;

/// One line of the log. It keeps the fields that it does not know, since the hash covers them
/// and other releases write others. `docs/record.md` lists ours.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Row(pub(crate) Map<String, Value>);

/// Whose rows they are, as the configuration has it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Identity<'a> {
    /// Without one, the agent goes by its client's id.
    pub agent: Option<&'a str>,
    pub workspace_key: Option<&'a str>,
    pub project_key: Option<&'a str>,
}

impl Row {
    pub fn parse(line: &[u8]) -> serde_json::Result<Self> {
        serde_json::from_slice(line)
            .or_else(|_| serde_json::from_slice(&without_lone_surrogates(line)))
    }

    /// The row of `event`, then that of the decision on it. Both are redacted and bounded.
    pub fn of(
        event: &Event,
        decision: Option<&Decision>,
        who: Identity,
        at: Timestamp,
    ) -> Vec<Self> {
        Self::scrubbed(event, decision, who, at, &|_| None)
    }

    /// As [`Row::of`], and without personal data.
    pub fn scrubbed(
        event: &Event,
        decision: Option<&Decision>,
        who: Identity,
        at: Timestamp,
        scrub: Scrub,
    ) -> Vec<Self> {
        let shown = event.call.as_ref().map(|call| withhold::from_call(call, &event.cwd));
        let summary = shown.as_ref().map(|shown| &shown.summary).or(event.text.as_ref());
        let summary = summary.map(|text| {
            let text = redact(text);
            shorten(scrub(&text).as_deref().unwrap_or(&text), SUMMARY_CHARACTERS).into_owned()
        });

        let mut row = Self::heading(event, who, at, summary);
        let verdict = decision.map(|decision| row.clone().with_decision(decision));
        row.put("model", event.model.as_deref());
        row.put("transcript_path", event.transcript.as_ref().map(|path| path.to_string_lossy()));
        row.put(text_field(event.kind), event.text.as_deref());
        row.put("reentry", event.is_reentry.then_some(true));
        row.put("files_modified", event.call.as_ref().and_then(files_modified));
        row.put("duration_ms", event.outcome.as_ref().and_then(|outcome| outcome.duration_ms));
        if let Some(shown) = shown {
            row.put("tool_input", shown.input);
            let failed = event.kind == EventKind::ToolFailed;
            let output = event.outcome.as_ref().map(|outcome| shown.output.of(&outcome.output));
            row.put(if failed { "error" } else { "tool_response" }, output);
        }
        std::iter::once(row).chain(verdict).map(|row| Self::cleaned(row.0, scrub)).collect()
    }

    /// A row of any fields, redacted and bounded.
    pub fn cleaned(fields: Map<String, Value>, scrub: Scrub) -> Self {
        Self(clean(fields, scrub))
    }

    /// For stored fields that are passed on: the TypeScript tool's were never redacted, and a
    /// pattern for personal data may be newer than ours.
    pub fn redacted(fields: Map<String, Value>, scrub: Scrub) -> Self {
        Self(redact_row(fields, scrub))
    }

    /// A row of the activity log about no client's event, redacted and bounded.
    pub fn note(kind: &str, at: Timestamp, fields: Map<String, Value>, scrub: Scrub) -> Self {
        let mut row = Self(Map::new());
        row.put("schema_version", SCHEMA_VERSION);
        row.put("row_version", ROW_VERSION);
        row.put("ts", format!("{at:.3}"));
        row.put("agent", "interlinked");
        row.put("type", kind);
        row.0.extend(fields);
        Self::cleaned(row.0, scrub)
    }

    /// What an event's row and its verdict's have in common, so that each reads alone.
    fn heading(event: &Event, who: Identity, at: Timestamp, summary: Option<String>) -> Self {
        let call = event.call.as_ref();
        let subagent = event.subagent.as_ref();
        let mut row = Self(Map::with_capacity(24));
        row.put("schema_version", SCHEMA_VERSION);
        row.put("row_version", ROW_VERSION);
        row.put("ts", format!("{at:.3}"));
        row.put("agent", who.agent.unwrap_or(event.client));
        row.put("workspace_key", who.workspace_key);
        row.put("project_key", who.project_key);
        row.put("client", event.client);
        row.put("type", row_type(event.kind));
        row.0.insert("tool".into(), call.map(|call| call.name.as_str()).into());
        row.0.insert("summary".into(), summary.into());
        row.put("session", event.session.as_str());
        row.put("hook", event.native.as_str());
        row.put("cwd", event.cwd.to_string_lossy());
        row.put("tool_use_id", call.and_then(|call| call.id.as_deref()));
        row.put("subagent_id", subagent.map(|subagent| subagent.id.as_str()));
        row.put("subagent_type", subagent.and_then(|subagent| subagent.kind.as_deref()));
        row
    }

    fn with_decision(mut self, decision: &Decision) -> Self {
        let (kind, word) = match decision.verdict {
            Verdict::Pass => ("guard_allow", "allow"),
            Verdict::Warn => ("guard_warn", "warn"),
            Verdict::Ask => ("guard_block", "ask"),
            Verdict::Deny => ("guard_block", "block"),
        };
        self.put("type", kind);
        self.put("guard_decision", word);
        self.put("guard_rule_id", decision.rule.as_deref());
        self.put("guard_reason", Some(decision.message.as_str()).filter(|text| !text.is_empty()));
        self.put("guard_code", decision.code.as_deref());
        self.put("checkpoint_id", decision.checkpoint.as_deref());
        self
    }

    /// Sets a field, unless the value is null.
    pub fn put(&mut self, field: &str, value: impl Into<Value>) {
        let value = value.into();
        if !value.is_null() {
            self.0.insert(field.into(), value);
        }
    }

    /// How long the hook took to answer the row's event.
    pub fn set_hook_time(&mut self, took: std::time::Duration) {
        self.put("hook_us", u32::try_from(took.as_micros()).ok());
    }

    pub fn fields(&self) -> &Map<String, Value> {
        &self.0
    }

    pub fn get(&self, field: &str) -> Option<&Value> {
        self.0.get(field)
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        self.get(field)?.as_str()
    }

    /// Whether `trace import` brought it, to the log's end however old it is.
    pub fn is_imported(&self) -> bool {
        self.text("origin") == Some("imported")
    }

    /// The `type` field.
    pub fn kind(&self) -> &str {
        self.text("type").unwrap_or_default()
    }

    pub fn time(&self) -> Option<Timestamp> {
        self.text("ts")?.parse().ok()
    }

    /// What the guard said, if this is the row of a verdict.
    pub fn verdict(&self) -> Option<Verdict> {
        Some(match (self.kind(), self.text("guard_decision")) {
            ("guard_allow", _) => Verdict::Pass,
            ("guard_warn", _) => Verdict::Warn,
            ("guard_block", Some("ask")) => Verdict::Ask,
            ("guard_block", _) => Verdict::Deny,
            _ => return None,
        })
    }

    /// Whether this is the verdict on `event`, the row before it.
    pub fn judges(&self, event: &Self) -> bool {
        let agree = |field: &&str| self.get(field) == event.get(field);
        self.verdict().is_some()
            && event.verdict().is_none()
            && ["session", "hook", "tool_use_id", "summary"].iter().all(agree)
    }
}

fn row_type(kind: EventKind) -> &'static str {
    match kind {
        EventKind::SessionStart => "session_start",
        EventKind::SessionEnd => "session_end",
        EventKind::Prompt => "user_prompt",
        EventKind::BeforeTool => "tool_use_start",
        EventKind::PermissionRequest => "permission_request",
        EventKind::AfterTool => "tool_use",
        EventKind::ToolFailed => "tool_use_error",
        EventKind::Stop => "agent_stop",
        EventKind::SubagentStart => "subagent_start",
        EventKind::SubagentStop => "subagent_stop",
        EventKind::BeforeCompact => "context_compact",
        EventKind::AfterCompact => "context_compacted",
        EventKind::Interrupt => "interrupt",
        EventKind::Notification => "notification",
        EventKind::WorktreeCreate => "worktree_create",
        EventKind::AfterBatch | EventKind::Other => "other",
    }
}

fn text_field(kind: EventKind) -> &'static str {
    match kind {
        EventKind::Prompt => "prompt",
        EventKind::Stop | EventKind::SubagentStop => "last_assistant_message",
        EventKind::SessionEnd => "reason",
        _ => "message",
    }
}

fn files_modified(call: &ToolCall) -> Option<Value> {
    let Action::Change(changes) = &call.action else { return None };
    let mut paths: Vec<_> = changes.iter().flat_map(FileChange::paths).collect();
    paths.dedup();
    Some(paths.iter().map(|path| path.to_string_lossy()).collect())
}
