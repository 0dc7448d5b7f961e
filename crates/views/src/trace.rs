//! The activity log as spans, to hand to someone else, and the way back. The format is the
//! TypeScript tool's. A span says what happened, and holds no tool's whole input or output.

use std::collections::HashMap;
use std::path::Path;

use interlinked_evidence::{Row, Scrub};
use interlinked_project::json;
use interlinked_reader::{Coverage, Field, Filter, Reader, Record};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub const FORMAT: &str = "interlinked-trace";
pub const VERSION: u64 = 1;

/// All that leaves with a span, and all that is taken from one.
const ATTRIBUTES: &str = "agent client model tool summary hook tool_use_id subagent_id parent_agent \
    tokens files_modified contested guard_decision guard_rule_id guard_reason";

#[derive(Debug, Serialize, Deserialize)]
pub struct Span {
    /// The session.
    pub trace_id: Option<String>,
    pub span_id: Option<String>,
    /// The row's type.
    pub name: String,
    pub timestamp: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duration_ms: Option<serde_json::Number>,
    #[serde(default)]
    pub attributes: Map<String, Value>,
}

impl Span {
    /// `None` for a row with no time or type.
    pub fn of(record: &Record, scrub: Scrub) -> Option<Self> {
        let mut attributes = attributes(record.row.fields());
        if let Some(files) = attributes.get_mut("files_modified") {
            *files = record.files().into();
        }
        Some(Self {
            trace_id: record.get(Field::Session).map(Into::into),
            span_id: Some(record.id()),
            name: record.row.text("type")?.into(),
            timestamp: record.time()?,
            duration_ms: record.row.get("duration_ms").and_then(Value::as_number).cloned(),
            attributes: Row::redacted(attributes, scrub).fields().clone(),
        })
    }

    /// The fields of its row, beside the type and time.
    pub fn fields(&self) -> Map<String, Value> {
        let mut fields = attributes(&self.attributes);
        fields.entry("agent").or_insert("unknown".into());
        fields.extend(self.trace_id.clone().map(|id| ("session".into(), id.into())));
        fields.extend(self.duration_ms.clone().map(|ms| ("duration_ms".into(), ms.into())));
        fields.insert("origin".into(), "imported".into());
        fields
    }
}

fn attributes(fields: &Map<String, Value>) -> Map<String, Value> {
    let present =
        |name: &str| Some((name.into(), fields.get(name).filter(|it| !it.is_null())?.clone()));
    ATTRIBUTES.split_whitespace().filter_map(present).collect()
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Json(#[from] json::Error),
    #[error("line {0} is not JSON: {1}")]
    Line(usize, String),
    #[error("it is of version {0}, and this release reads version {VERSION}")]
    Version(Value),
    #[error("span {0} is invalid: {1}")]
    Span(usize, serde_json::Error),
    #[error("span {0} has an empty name")]
    Nameless(usize),
}

/// Takes a document, a bare list of spans, or one span to a line. It takes all or nothing.
pub fn parse(path: &Path, bytes: &[u8]) -> Result<Vec<Span>, Error> {
    let (_, text) = json::decode(path, bytes)?;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    let first = lines.clone().next().and_then(|(_, line)| Row::parse(line.as_bytes()).ok());
    let values = if first.is_some_and(|first| first.get("spans").is_none()) {
        let parse = |(number, line): (usize, &str)| match Row::parse(line.as_bytes()) {
            Ok(row) => Ok(Value::Object(row.fields().clone())),
            Err(error) => Err(Error::Line(number, error.to_string().replace("line 1 ", ""))),
        };
        lines.map(parse).collect::<Result<_, _>>()?
    } else {
        spans_of(json::parse(path, bytes)?.unwrap_or(Value::Array(Vec::new())))?
    };
    let span = |(number, value)| match Span::deserialize::<Value>(value) {
        // A row with no type would fail every later audit.
        Ok(span) if span.name.is_empty() => Err(Error::Nameless(number)),
        other => other.map_err(|error| Error::Span(number, error)),
    };
    (1..).zip(values).map(span).collect()
}

fn spans_of(mut document: Value) -> Result<Vec<Value>, Error> {
    if document["format"] == FORMAT {
        if document["version"] != VERSION {
            return Err(Error::Version(document["version"].take()));
        }
        document = document["spans"].take();
    }
    Ok(match document {
        Value::Array(spans) => spans,
        single => vec![single],
    })
}

/// Leaves in `rows` those that the log does not have. Of rows that are alike, it keeps as many as
/// the log lacks.
pub fn drop_known(reader: &Reader, rows: &mut Vec<Row>) -> Coverage {
    let mut known: HashMap<_, usize> = rows.iter().map(|row| (identity(row), 0)).collect();
    let coverage = reader.each(&Filter::of_source("activity"), |record| {
        known.entry(identity(&record.row)).and_modify(|count| *count += 1);
    });
    rows.retain(|row| {
        let count = known.entry(identity(row)).or_default();
        count.checked_sub(1).map(|less| *count = less).is_none()
    });
    coverage
}

/// Without the session or the summary: the TypeScript tool makes up the one where a row has none,
/// and redaction may change the other.
fn identity(row: &Row) -> (Option<Timestamp>, [String; 3]) {
    (row.time(), ["type", "agent", "tool"].map(|name| row.text(name).unwrap_or("unknown").into()))
}
