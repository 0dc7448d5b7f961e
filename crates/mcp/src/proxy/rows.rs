//! JSON-RPC messages as rows of the activity log.

use std::collections::HashMap;
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};

use interlinked_evidence::Row;
use interlinked_evidence::withhold::{self, Output, Shown};
use interlinked_model::text::{shorten, without_lone_surrogates};
use interlinked_model::{Action, ToolCall};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::lines::Line;
use super::{Happening, Recording, Side};

/// Beyond this many unanswered requests, answers are recorded without their content.
const MAX_PENDING: usize = 4096;

/// One run of a server.
pub struct Transcript {
    /// The server's process id, which tells runs apart.
    pid: u32,
    /// The program, until its start is recorded. Its arguments often hold a key with no label.
    program: Option<String>,
    /// By who asked, and the request's id.
    pending: HashMap<(Side, String), Request>,
}

struct Request {
    at: Timestamp,
    subject: Subject,
    output: Output,
}

/// What a request and its answer have in common.
#[derive(Default)]
struct Subject {
    method: Option<String>,
    tool: Option<String>,
}

impl Transcript {
    pub fn new(server: &Command, pid: u32) -> Self {
        let program = Some(server.get_program().to_string_lossy().into_owned());
        Self { pid, program, pending: HashMap::new() }
    }

    pub(super) fn rows(&mut self, to: &Recording, batch: &[(Timestamp, Happening)]) -> Vec<Row> {
        let start = |program| json!({ "type": "mcp_start", "program": program });
        let started = self.program.take().map(|program| (Timestamp::now(), start(program)));
        let mut all = Vec::from_iter(started);
        for (at, happening) in batch {
            let fields = match happening {
                Happening::Said(side, line) => self.line(to, *at, *side, line),
                Happening::Ended(status) => vec![exit(status)],
            };
            all.extend(fields.into_iter().map(|fields| (*at, fields)));
        }
        let agent = (to.agent)();
        all.into_iter().map(|(at, fields)| self.row(to, agent.as_deref(), at, fields)).collect()
    }

    fn row(&self, to: &Recording, agent: Option<&str>, at: Timestamp, fields: Value) -> Row {
        let summary = [to.server].into_iter().chain(fields["method"].as_str());
        let common = json!({
            "agent": agent,
            "summary": shorten(&summary.collect::<Vec<_>>().join(" "), 200),
            "mcp_server": to.server,
            "mcp_pid": self.pid,
        });
        let objects = [common, fields].into_iter().filter_map(|object| match object {
            Value::Object(fields) => Some(fields),
            _ => None,
        });
        let fields = objects.flatten().filter(|(_, value)| !value.is_null()).collect();
        // The row's own `type` takes the place of this one.
        Row::note("mcp", at, fields, to.scrub)
    }

    fn line(&mut self, to: &Recording, at: Timestamp, from: Side, line: &Line) -> Vec<Value> {
        let parsed = serde_json::from_slice(&line.text)
            .or_else(|_| serde_json::from_slice(&without_lone_surrogates(&line.text)));
        let messages = match parsed.unwrap_or_default() {
            Value::Array(batch) if !batch.is_empty() => batch,
            one => vec![one],
        };
        let describe = |message: Value| {
            let mut fields = match (message["method"].as_str(), message.get("id")) {
                (Some(method), id) => self.request(to, at, (from, id), method, &message["params"]),
                (None, Some(id)) => self.response(at, (from.other(), id), &message),
                // One line of something longer may be a secret that nothing can recognise.
                (None, None) => json!({ "type": "mcp_unparsed", "bytes": line.bytes }),
            };
            fields["from"] = if from == Side::Client { "client" } else { "server" }.into();
            fields
        };
        messages.into_iter().map(describe).collect()
    }

    fn request(
        &mut self,
        to: &Recording,
        at: Timestamp,
        (from, id): (Side, Option<&Value>),
        method: &str,
        params: &Value,
    ) -> Value {
        let tool = params["name"].as_str().filter(|_| method == "tools/call");
        let input = if tool.is_some() { &params["arguments"] } else { params };
        let command = input["command"].as_str();
        let action = command.map_or(Action::Unknown, |command| Action::Shell(command.into()));
        let call = ToolCall { name: String::new(), id: None, input: input.clone(), action };
        let Shown { input, output, .. } = withhold::from_call(&call, to.cwd);

        let tool = tool.map(|tool| format!("mcp__{}__{tool}", to.server));
        let fields = json!({
            "type": if id.is_some() { "mcp_request" } else { "mcp_notification" },
            "method": method,
            "rpc_id": id,
            "tool": tool,
            "tool_input": input,
        });
        if let Some(id) = id.filter(|_| self.pending.len() < MAX_PENDING) {
            let subject = Subject { method: Some(method.into()), tool };
            self.pending.insert((from, id.to_string()), Request { at, subject, output });
        }
        fields
    }

    fn response(&mut self, at: Timestamp, (asker, id): (Side, &Value), message: &Value) -> Value {
        let request = self.pending.remove(&(asker, id.to_string()));
        // Without the request, we cannot tell whether a secret file was asked for.
        let shown = |field| Some(request.as_ref()?.output.of(message.get(field)?));
        let unknown = Subject::default();
        let subject = request.as_ref().map_or(&unknown, |request| &request.subject);
        let took = |request: &Request| at.duration_since(request.at).as_millis().max(0) as u64;
        json!({
            "type": "mcp_response",
            "method": subject.method,
            "rpc_id": id,
            "tool": subject.tool,
            "duration_ms": request.as_ref().map(took),
            "is_error": message.get("error").is_some() || message["result"]["isError"] == true,
            "tool_response": shown("result"),
            "error": shown("error"),
        })
    }
}

impl Side {
    fn other(self) -> Self {
        if self == Self::Client { Self::Server } else { Self::Client }
    }
}

fn exit(status: &io::Result<ExitStatus>) -> Value {
    let status = status.as_ref().ok();
    json!({
        "type": "mcp_exit",
        "exit_code": status.and_then(ExitStatus::code),
        "signal": status.and_then(ExitStatus::signal),
    })
}
