//! Stands in for a client: writes a call as it would, and reads an answer as it would.

use std::path::Path;

use interlinked_model::EventKind;
use serde_json::{Value, json};

use crate::payload::first;
use crate::{Client, Hook, Refusal};

/// The event at which `client` asks about a shell command, and its payload.
pub fn shell_call(
    client: &Client,
    session: &str,
    cwd: &Path,
    line: &str,
) -> (&'static Hook, Value) {
    let hook = client.hook_for(EventKind::BeforeTool).unwrap_or(&client.hooks[0]);
    let input = json!({ client.fields.command: line });
    (hook, call(client, hook, session, cwd, client.shell_tool, input))
}

/// The least that `client` sends with `hook` about a call of `tool`.
pub fn call(
    client: &Client,
    hook: &Hook,
    session: &str,
    cwd: &Path,
    tool: &str,
    input: Value,
) -> Value {
    let mut payload = event(client, hook, session, cwd);
    if hook.tool.is_none() {
        put(&mut payload, client.fields.tool, tool.into());
    }
    put(&mut payload, client.fields.input, input);
    payload
}

/// The least that `client` sends with `hook`.
pub fn event(client: &Client, hook: &Hook, session: &str, cwd: &Path) -> Value {
    let mut payload = json!({});
    put(&mut payload, client.fields.event, hook.event.into());
    put(&mut payload, client.fields.session, session.into());
    put(&mut payload, client.fields.cwd, cwd.to_string_lossy().into());
    payload
}

/// The reason that `client` finds in an answer before a call, if the answer stops the call.
pub fn refusal(client: &Client, status: Option<i32>, stdout: &str, stderr: &str) -> Option<String> {
    let (verdict, deny, reason) = match client.refusal {
        Refusal::Status => return (status == Some(2)).then(|| stderr.trim().into()),
        Refusal::Envelope => (
            "hookSpecificOutput/permissionDecision",
            "deny",
            "hookSpecificOutput/permissionDecisionReason",
        ),
        Refusal::Flat => ("permissionDecision", "deny", "permissionDecisionReason"),
        Refusal::Decision(deny) => ("decision", deny, "reason"),
        Refusal::Permission => ("permission", "deny", "user_message"),
    };
    let answer: Value = serde_json::from_str(stdout).ok().filter(|_| status == Some(0))?;
    let verdict = first(&answer, verdict)?;
    let stops = verdict == deny || verdict == "ask" && client.can_ask;
    first(&answer, reason)?.as_str().filter(|_| stops).map(Into::into)
}

fn put(payload: &mut Value, places: &str, value: Value) {
    if let Some(place) = places.split_ascii_whitespace().next() {
        *place.split('/').fold(payload, |object, step| &mut object[step]) = value;
    }
}
