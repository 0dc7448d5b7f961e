//! The facts that rows have in common, however each source spells them.

use interlinked_clients::Client;
use interlinked_evidence::Row;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Kind,
    Session,
    /// The agent. A subagent's row has two: its own id, and its agent's name.
    Actor,
    /// The client.
    Provider,
    Model,
    Tool,
    /// The id of a tool call.
    Call,
    /// The client's name for the event, or `pre` and `post`.
    Phase,
    Decision,
    Rule,
    /// `production`, `imported`, `test`, `probe` or `unknown`.
    Origin,
    Summary,
    File,
}

impl Field {
    /// Where sources keep it, the preferred first. The index stores some of these values, so a
    /// change here needs a new version of the index.
    fn paths(self) -> &'static [&'static str] {
        match self {
            Self::Kind => &["kind", "type", "category", "event", "op"],
            Self::Session => &["session", "session_id", "sessionId", "capture.session"],
            Self::Actor => &[
                "agent",
                "agent_name",
                "actor",
                "capture.actor",
                "subagent_id",
                "agent_id",
                "agentId",
            ],
            Self::Provider => &["client", "provider", "agent_source", "capture.provider"],
            Self::Model => &["model", "message.model"],
            Self::Tool => &["tool", "provider_tool", "tool_name"],
            Self::Call => &["tool_use_id", "call_id", "tool_call_id"],
            Self::Phase => &["phase", "hook", "hook_event"],
            Self::Decision => &[
                "actual_decision",
                "guard_decision",
                "decision",
                "outcome",
                "tool_outcome",
                "status",
            ],
            Self::Rule => &["guard_rule_id", "rule_id", "rule"],
            Self::Origin => &["capture.origin", "origin"],
            Self::Summary => &["summary", "message", "text", "reason", "command", "action.command"],
            Self::File => &[
                "files_modified",
                "files",
                "file",
                "file_path",
                "path",
                "tool_input.file_path",
                "tool_input.notebook_path",
                "tool_input.path",
                "action.file_path",
                "action.path",
                "checks.file",
            ],
        }
    }

    /// The row's value, as it is stored.
    pub fn of(self, row: &Row) -> Option<&str> {
        let stored = self.paths().iter().find_map(|path| strings_at(row, path).next());
        stored.or_else(|| match self {
            // The TypeScript tool's activity names no client, unless the agent has no name.
            Self::Provider => row.text("agent").filter(|name| Client::named(name).is_some()),
            Self::Origin if row.get("row_version").is_some() => Some("production"),
            Self::Origin => Some("unknown"),
            _ => None,
        })
    }

    /// Every value that a filter on this field is compared with.
    pub fn all(self, row: &Row) -> Vec<&str> {
        let stored = self.paths().iter().flat_map(|path| strings_at(row, path));
        match self {
            Self::Actor => stored.chain(Self::Provider.of(row)).collect(),
            Self::File => stored.collect(),
            _ => self.of(row).into_iter().collect(),
        }
    }

    /// The stored values that a person means by `wanted`.
    pub(crate) fn spellings(self, wanted: &str) -> Vec<String> {
        let wanted = wanted.to_ascii_lowercase();
        let also = match (self, wanted.as_str()) {
            (Self::Actor | Self::Provider, name) => {
                Client::named(name).map_or(vec![], |client| vec![client.id, client.short_name])
            }
            (Self::Decision, "deny") => vec!["block"],
            (Self::Decision, "pass") => vec!["allow"],
            _ => vec![],
        };
        let mut all: Vec<_> =
            also.into_iter().filter(|name| *name != wanted).map(Into::into).collect();
        all.push(wanted);
        all
    }
}

/// The strings at `name` or `outer.name`, looking through lists at either level.
fn strings_at<'a>(row: &'a Row, path: &'static str) -> impl Iterator<Item = &'a str> {
    let (outer, inner) = path.split_once('.').map_or((path, None), |(a, b)| (a, Some(b)));
    let found = items(row.get(outer)).flat_map(move |value| match inner {
        Some(name) => items(value.get(name)),
        None => items(Some(value)),
    });
    found.filter_map(Value::as_str).filter(|text| !text.is_empty())
}

fn items(value: Option<&Value>) -> std::slice::Iter<'_, Value> {
    match value {
        Some(Value::Array(items)) => items.iter(),
        Some(value) => std::slice::from_ref(value).iter(),
        None => [].iter(),
    }
}

/// When it happened: a date with an offset, or seconds or milliseconds since 1970.
pub fn time_of(row: &Row) -> Option<Timestamp> {
    /// As seconds, this would be in the year 5138; as milliseconds it is in 1973.
    const FIRST_MILLISECOND: f64 = 1e11;
    let names = ["ts", "timestamp", "at", "occurred_at", "created_at", "time"];
    names.iter().find_map(|name| match row.get(name)? {
        Value::String(text) => text.parse().ok(),
        number => {
            let count = number.as_f64()?;
            let scale = if count < FIRST_MILLISECOND { 1000.0 } else { 1.0 };
            Timestamp::from_millisecond((count * scale) as i64).ok()
        }
    })
}

/// A check that a row speaks of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Check<'a> {
    pub id: &'a str,
    /// `finding` for an entry of a list that states none, `observed` for such a row.
    pub status: &'a str,
    pub severity: Option<&'a str>,
}

pub fn checks_of(row: &Row) -> Vec<Check<'_>> {
    let listed = items(row.get("execution")).chain(items(row.get("checks"))).filter_map(|check| {
        let text = |name| check.get(name)?.as_str();
        let id = text("id").or_else(|| text("name"))?;
        Some(Check { id, status: text("status").unwrap_or("finding"), severity: text("severity") })
    });
    let own = ["check_id", "check", "check_name"].iter().find_map(|name| row.text(name));
    let status = row.text("outcome").or_else(|| row.text("status")).unwrap_or("observed");
    listed.chain(own.map(|id| Check { id, status, severity: row.text("severity") })).collect()
}
