//! Sends two samples through a client's installed command. They are data, and never run.

use std::process::Command;

use interlinked_clients::{sample, wrapper};

use crate::health::{Check, SELF_TEST};
use crate::places::Places;
use crate::{Installed, binary, survey};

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
fn refusal(places: Places, installed: &Installed, line: &str) -> Result<Option<String>, String> {
    let (client, project) = (installed.client, places.project);
    let (hook, payload) = sample::shell_call(client, "interlinked-self-test", &project.root, line);
    let groups = places.groups(client, installed.scope, &installed.binary);
    let entry = groups.entries.iter().find(|(event, _)| *event == hook.event);
    let (_, entry) = entry.ok_or("the client has no hook before tool calls")?;
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(survey::command(&survey::handlers(entry)[0]).unwrap_or_default());
    command.current_dir(&project.root).env_clear().envs(project.env.iter());
    command.envs(client.project_variable.map(|name| (name, &project.root)));
    command.env(wrapper::SELF_TEST, "1");
    let output = binary::run(&mut command, payload.to_string().as_bytes())
        .map_err(|cause| format!("the installed command did not run: {cause}"))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    match sample::refusal(client, output.status.code(), &stdout, &stderr) {
        None if !output.status.success() => {
            Err(format!("the installed command failed ({}): {}", output.status, stderr.trim()))
        }
        reason => Ok(reason),
    }
}
