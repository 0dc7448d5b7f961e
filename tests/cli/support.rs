use std::time::{Duration, Instant};

use interlinked_testkit::{Run, World};
use serde_json::{Value, json};

pub const PROGRAMS: &[&str] =
    &[env!("CARGO_BIN_EXE_interlinked"), env!("CARGO_BIN_EXE_interlinked-hook")];

/// A committed project, with both programs on the `PATH` and nothing enabled.
pub fn world() -> World {
    World::new().install(PROGRAMS)
}

/// Each client that `.ci/run` installs: its program, and its version.
pub fn pinned_clients() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../../.ci/clients.txt").lines().map(|line| {
        let (package, program) = line.split_once(' ').unwrap();
        (program, package.rsplit_once('@').unwrap().1)
    })
}

/// A payload as Claude Code and Codex send it, with `fields` added.
pub fn payload(world: &World, event: &str, fields: Value) -> String {
    let mut payload =
        json!({ "session_id": "s-1", "cwd": world.project, "hook_event_name": event });
    payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    payload.to_string()
}

/// The fields of a shell call.
pub fn bash(command: &str) -> Value {
    json!({ "tool_name": "Bash", "tool_input": { "command": command }, "tool_use_id": "call-1" })
}

/// Sends one event straight to the hook program.
pub fn hook(world: &World, runner: &str, event: &str, fields: Value) -> Run {
    let line = format!("interlinked-hook --runner {runner} --event {event}");
    world.run(&line, payload(world, event, fields))
}

/// A hook's answer without Claude Code's list of files to watch, which no model or person sees.
pub fn spoken(stdout: &str) -> &str {
    let answer = serde_json::from_str::<Value>(stdout).unwrap_or_default();
    let fields =
        answer["hookSpecificOutput"].as_object().filter(|it| it.contains_key("watchPaths"));
    let is_only_that =
        fields.is_some_and(|it| it.len() == 2 && answer.as_object().unwrap().len() == 1);
    if is_only_that { "" } else { stdout }
}

/// For a test that the daemon's work on its edits would race with.
pub fn without_checks(world: World) -> World {
    world.write(".interlinked/config.local.json", r#"{ "check_edits": false }"#);
    world
}

/// Waits for what another process does.
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "never: {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

/// Ends every session at once, so that the next one meets no other agent and no reservation.
pub fn dismiss_agents(world: &World) {
    world.sh("rm -rf .git/interlinked/coordination");
}
