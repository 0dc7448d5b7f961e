//! Sends two samples through a client's installed command. They are data, and never run.

use std::process::Command;

use interlinked_clients::wrapper;
use interlinked_model::EventKind;
use serde_json::{Value, json};

use crate::health::{Check, SELF_TEST};
use crate::places::Places;
use crate::{Installed, binary};

const HARMLESS: &str = "echo hello";
/// Denied in every mode and every state of the repository.
const DESTRUCTIVE: &str = "rm -rf ~";

/// The command is rendered afresh and not read from the settings, so call this only once the
/// structural check has shown that the two are the same.
pub fn check(places: Places, installed: &Installed) -> Check {
    for (sample, must_stop) in [(HARMLESS, false), (DESTRUCTIVE, true)] {
        let problem = match refusal(places, installed, sample) {
            Ok(Some(reason)) if !must_stop => format!("`{sample}` was stopped: {reason}"),
            Ok(None) if must_stop => format!("`{sample}` would not be stopped"),
            Ok(_) => continue,
            Err(problem) => problem,
        };
        let test = format!("interlinked harness test '{sample}'");
        let fix = format!("if `{test}` agrees, undo the setting behind it; else reinstall");
        return Check::fail(SELF_TEST, problem, fix);
    }
    Check::pass(SELF_TEST, format!("`{HARMLESS}` passes and `{DESTRUCTIVE}` is stopped"))
}

/// The reason given, if the sample is stopped.
fn refusal(places: Places, installed: &Installed, sample: &str) -> Result<Option<String>, String> {
    let (client, project) = (installed.client, places.project);
    let groups = places.groups(client, installed.scope, &installed.binary);
    let gate = groups.iter().find(|(event, _)| client.kind_of(event) == EventKind::BeforeTool);
    let (event, group) = gate.ok_or("the client has no hook before tool calls")?;
    let payload = json!({
        "session_id": "interlinked-self-test",
        "cwd": project.root.to_string_lossy(),
        "hook_event_name": event,
        "tool_name": "Bash",
        "tool_input": { "command": sample },
    });
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(group["hooks"][0]["command"].as_str().unwrap_or_default());
    command.current_dir(&project.root).env_clear().envs(project.env.iter());
    command.envs(client.project_variable.map(|name| (name, &project.root)));
    command.env(wrapper::SELF_TEST, "1");
    let output = binary::run(&mut command, payload.to_string().as_bytes())
        .map_err(|cause| format!("the installed command did not run: {cause}"))?;
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(format!("the installed command failed ({}): {}", output.status, said.trim()));
    }
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let answer = &answer["hookSpecificOutput"];
    let stops = matches!(answer["permissionDecision"].as_str(), Some("deny" | "ask"));
    Ok(stops.then(|| answer["permissionDecisionReason"].as_str().unwrap_or_default().into()))
}
