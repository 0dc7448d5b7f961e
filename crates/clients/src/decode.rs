use std::path::Path;

use interlinked_model::text::is_listed;
use interlinked_model::{Action, Event, EventKind, Outcome, Subagent, ToolCall};
use serde_json::{Map, Value, json};

use crate::payload::first;
use crate::{CLAUDE, Client, InvalidCall, Payload};

/// Tools that call the MCP tool which their arguments name.
const DISPATCHERS: &str = "use_tool mcp_tool_use mcp_call_tool call_mcp_tool";
const REENTRY: &str = "stop_hook_active stopHookActive loop_count";
const NOTIFICATION_KIND: &str = "notification_type notificationType";

/// Decodes the payload of `client`'s event `native`. Unknown fields and events are tolerated.
/// `hook_dir` stands in when the payload names no folder.
pub fn decode(
    client: &'static Client,
    native: &str,
    payload: &[u8],
    hook_dir: &Path,
) -> Result<Event, InvalidCall> {
    Payload::parse(payload)?.decode(client, native, hook_dir)
}

impl Payload {
    /// As [`decode`].
    pub fn decode(
        mut self,
        client: &'static Client,
        native: &str,
        hook_dir: &Path,
    ) -> Result<Event, InvalidCall> {
        let fields = client.fields;
        let session = self.text(fields.session);
        if let Some(known) = fields.version {
            let stated = self.get("version").and_then(Value::as_u64);
            match stated.ok_or(InvalidCall::Missing("version"))? {
                found if found != known => return Err(InvalidCall::Version { known, found }),
                _ if session.is_none() => return Err(InvalidCall::Missing("session_id")),
                _ => {}
            }
        }
        match self.text(fields.event) {
            Some(found) if !is_same_event(client, native, &found) => {
                return Err(InvalidCall::WrongEvent { expected: native.into(), found });
            }
            None if session.is_none() => return Err(InvalidCall::Missing("hook_event_name")),
            _ => {}
        }
        let kind = match client.kind_of(native) {
            EventKind::AfterTool if self.get(fields.error).is_some() => EventKind::ToolFailed,
            // Grok Build 1.0.41 sends one more of these after the session's end.
            EventKind::Stop if self.get("reason").is_some_and(|why| why == "shutdown") => {
                EventKind::Other
            }
            kind => kind,
        };
        let folder = self.text(fields.cwd).or_else(|| self.text(fields.workspace));
        let mut cwd = folder.map_or_else(|| hook_dir.to_owned(), |folder| hook_dir.join(folder));
        let outcome = self.outcome(client, kind);
        let call = self.call(client, native, kind)?;
        if let Some(ToolCall { action: Action::Shell(_), input, .. }) = &call {
            cwd.extend(first(input, fields.workdir).and_then(Value::as_str));
        }
        let subagent = self.text(fields.subagent);
        Ok(Event {
            client: client.id,
            native: native.into(),
            kind,
            session: session.unwrap_or_default(),
            subagent: subagent.map(|id| Subagent { id, kind: self.text(fields.subagent_kind) }),
            cwd,
            model: self.text(fields.model),
            transcript: self.text(fields.transcript).map(Into::into),
            call,
            outcome,
            text: self.text(fields.text),
            is_reentry: self.get(REENTRY).is_some_and(|it| *it == true || it.as_u64() > Some(0)),
            awaits_approval: self
                .text(NOTIFICATION_KIND)
                .is_some_and(|kind| kind.to_ascii_lowercase().contains("permission")),
        })
    }

    fn call(
        &mut self,
        client: &Client,
        native: &str,
        kind: EventKind,
    ) -> Result<Option<ToolCall>, InvalidCall> {
        use EventKind::*;
        if kind == WorktreeCreate {
            let name = self.text("name").ok_or(InvalidCall::Missing("name"))?;
            let input = json!({ "name": name });
            let action = Action::CreateWorktree { name };
            return Ok(Some(ToolCall { name: "WorktreeCreate".into(), id: None, input, action }));
        }
        if !matches!(kind, BeforeTool | PermissionRequest | AfterTool | ToolFailed) {
            return Ok(None);
        }
        let fields = client.fields;
        let id = self.text(fields.call_id);
        let implied = client.hook(native).and_then(|hook| hook.tool);
        let name = match implied.map(Into::into).or_else(|| self.text(fields.tool)) {
            Some(name) => name,
            // Older releases of Antigravity only give the number of the step that has ended.
            None if id.is_some() && !kind.gates() => String::new(),
            None => return Err(InvalidCall::Missing("tool_name")),
        };
        let input = self.input(client, implied.is_some());
        if self.get(fields.is_cut).is_some() {
            return cut_call(client, name, kind).map(|call| Some(ToolCall { id, ..call }));
        }
        let call = match self.text(fields.mcp_server) {
            Some(server) => mcp_call(name, server, input),
            None if is_listed(DISPATCHERS, &name) => dispatched(client, name, input)?,
            None => client.tool_call(name, input)?,
        };
        Ok(Some(ToolCall { id, ..call }))
    }

    /// The arguments as an object. An event that is about one tool may keep them at the top.
    fn input(&mut self, client: &Client, may_be_at_top: bool) -> Value {
        match self.take(client.fields.input) {
            Value::Null if may_be_at_top => {
                let member = |name: &str| Some((name.to_owned(), self.get(name)?.clone()));
                Value::Object(["command", "file_path"].into_iter().filter_map(member).collect())
            }
            input => as_object(input),
        }
    }

    fn outcome(&mut self, client: &Client, kind: EventKind) -> Option<Outcome> {
        let fields = client.fields;
        let output = match kind {
            EventKind::AfterTool => self.take(fields.output),
            EventKind::ToolFailed => match self.take(fields.error) {
                Value::Bool(_) => self.take(fields.output),
                error => error,
            },
            _ => return None,
        };
        Some(Outcome { output, duration_ms: self.take(fields.duration_ms).as_u64() })
    }
}

/// A client that runs Claude Code's hooks may call the event by Claude Code's name for it.
fn is_same_event(client: &Client, native: &str, found: &str) -> bool {
    found.eq_ignore_ascii_case(native)
        || client.guest.is_some()
            && CLAUDE.hook(found).is_some_and(|hook| hook.kind == client.kind_of(native))
}

/// Cursor may send the arguments as JSON in a string, and Copilot sends a patch as a bare one.
fn as_object(input: Value) -> Value {
    match input {
        Value::String(text) => serde_json::from_str::<Map<_, _>>(&text)
            .map_or_else(|_| json!({ "command": text }), Value::Object),
        other => other,
    }
}

/// Grok Build cuts arguments at 128 KiB, which only a tool that does nothing itself can get past.
fn cut_call(client: &Client, name: String, kind: EventKind) -> Result<ToolCall, InvalidCall> {
    match client.tool_call(name.clone(), Value::Null) {
        Ok(call) if call.action == Action::Inert => Ok(call),
        _ if kind.gates() => Err(InvalidCall::Cut),
        _ => Ok(ToolCall { name, id: None, input: Value::Null, action: Action::Unknown }),
    }
}

fn mcp_call(name: String, server: String, input: Value) -> ToolCall {
    let tool = name.strip_prefix(&format!("mcp_{server}_")).unwrap_or(&name).into();
    ToolCall { name, id: None, input, action: Action::Mcp { server, tool } }
}

/// The call that a dispatcher makes, named as if the client had made it directly.
fn dispatched(client: &Client, name: String, input: Value) -> Result<ToolCall, InvalidCall> {
    let text = |names| first(&input, names).and_then(Value::as_str);
    let Some(tool) = text("mcp_tool_name tool_name ToolName") else {
        return Ok(ToolCall { name, id: None, input, action: Action::Unknown });
    };
    let (prefix, separator) = client.mcp_name;
    let name = match text("mcp_server_name server_name ServerName") {
        Some(server) => format!("{prefix}{server}{separator}{tool}"),
        None => tool.into(),
    };
    let arguments = first(&input, "mcp_tool_arguments tool_input arguments Arguments");
    client.tool_call(name, as_object(arguments.cloned().unwrap_or_default()))
}
