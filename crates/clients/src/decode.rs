use std::path::Path;

use interlinked_model::text::without_lone_surrogates;
use interlinked_model::{Action, Event, EventKind, MAX_PAYLOAD, Outcome, Subagent, ToolCall};
use serde_json::{Map, Value};

use crate::{Client, tool_call};

/// A payload that does not say what the client is doing.
#[derive(Debug, thiserror::Error)]
pub enum InvalidCall {
    #[error("the payload is empty")]
    Empty,
    #[error("the payload is larger than {} MiB", MAX_PAYLOAD >> 20)]
    Oversized,
    #[error("the payload is not a JSON object ({0})")]
    Malformed(serde_json::Error),
    #[error("the payload is for {found}, not {expected}")]
    WrongEvent { expected: String, found: String },
    #[error("the payload has no usable `{0}`")]
    Missing(&'static str),
}

/// Decodes the payload of `client`'s event `native`. Unknown fields and events are tolerated.
/// `hook_dir` stands in when the payload names no folder.
pub fn decode(
    client: &'static Client,
    native: &str,
    payload: &[u8],
    hook_dir: &Path,
) -> Result<Event, InvalidCall> {
    let mut fields = Fields(parse(payload)?);
    let session = fields.text("session_id");
    match fields.text("hook_event_name") {
        Some(found) if found != native => {
            return Err(InvalidCall::WrongEvent { expected: native.into(), found });
        }
        None if session.is_none() => return Err(InvalidCall::Missing("hook_event_name")),
        _ => {}
    }
    let kind = client.kind_of(native);
    Ok(Event {
        client: client.id,
        native: native.into(),
        kind,
        session: session.unwrap_or_default(),
        subagent: fields
            .text("agent_id")
            .map(|id| Subagent { id, kind: fields.text("agent_type") }),
        cwd: fields.text("cwd").map_or_else(|| hook_dir.to_owned(), |cwd| hook_dir.join(cwd)),
        model: fields.text("model"),
        transcript: fields.text("transcript_path").map(Into::into),
        call: fields.call(kind)?,
        outcome: fields.outcome(kind),
        text: ["prompt", "last_assistant_message", "message", "source", "reason", "trigger"]
            .into_iter()
            .find_map(|name| fields.text(name)),
    })
}

fn parse(payload: &[u8]) -> Result<Map<String, Value>, InvalidCall> {
    if payload.len() > MAX_PAYLOAD {
        return Err(InvalidCall::Oversized);
    }
    if payload.trim_ascii().is_empty() {
        return Err(InvalidCall::Empty);
    }
    serde_json::from_slice(payload)
        .or_else(|_| serde_json::from_slice(&without_lone_surrogates(payload)))
        .map_err(InvalidCall::Malformed)
}

struct Fields(Map<String, Value>);

impl Fields {
    fn take(&mut self, name: &str) -> Value {
        self.0.get_mut(name).map(Value::take).unwrap_or_default()
    }

    fn text(&mut self, name: &str) -> Option<String> {
        match self.take(name) {
            Value::String(text) if !text.is_empty() => Some(text),
            _ => None,
        }
    }

    fn call(&mut self, kind: EventKind) -> Result<Option<ToolCall>, InvalidCall> {
        use EventKind::*;
        if kind == WorktreeCreate {
            let name = self.text("name").ok_or(InvalidCall::Missing("name"))?;
            let input = serde_json::json!({ "name": name });
            let action = Action::CreateWorktree { name };
            return Ok(Some(ToolCall { name: "WorktreeCreate".into(), id: None, input, action }));
        }
        if !matches!(kind, BeforeTool | PermissionRequest | AfterTool | ToolFailed) {
            return Ok(None);
        }
        let name = self.text("tool_name").ok_or(InvalidCall::Missing("tool_name"))?;
        let call = tool_call(name, self.take("tool_input"))?;
        Ok(Some(ToolCall { id: self.text("tool_use_id"), ..call }))
    }

    fn outcome(&mut self, kind: EventKind) -> Option<Outcome> {
        let output = match kind {
            EventKind::AfterTool => self.take("tool_response"),
            EventKind::ToolFailed => self.take("error"),
            _ => return None,
        };
        Some(Outcome { output, duration_ms: self.take("duration_ms").as_u64() })
    }
}
