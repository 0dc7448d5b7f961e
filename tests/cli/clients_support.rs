//! Stands in for any client of the table, through the command that was installed for it.

use interlinked_clients::bridge::{self, Reading};
use interlinked_clients::{CLIENTS, Client, Hook, Scope, sample, wrapper};
use interlinked_model::EventKind;
use interlinked_testkit::{Run, World};
use serde_json::Value;

pub fn enable(world: &World, clients: &[&Client]) {
    let names: Vec<_> = clients.iter().map(|client| client.short_name).collect();
    world.sh(&format!("interlinked enable --client {}", names.join(",")));
}

/// A project that holds a person's unsaved work, with every client enabled.
pub fn all_enabled() -> World {
    let world = crate::support::world().with_unsaved_work();
    enable(&world, CLIENTS);
    world
}

#[track_caller]
pub fn installed_line(world: &World, client: &Client, hook: &Hook) -> String {
    let path = client.settings_path(Scope::Local, &world.project, &world.home);
    let text = std::fs::read_to_string(path).unwrap();
    let settings = match bridge::read(text.as_bytes()) {
        Reading::Intact(handlers) => Value::Object(handlers),
        _ => serde_json::from_str(&text).unwrap_or_else(|_| {
            let commands = text.lines().filter_map(|line| line.strip_prefix("command = "));
            commands.filter_map(|line| serde_json::from_str::<Value>(line).ok()).collect()
        }),
    };
    find(&settings, &wrapper::signature(client, hook)).expect(hook.event).into()
}

fn find<'a>(value: &'a Value, text: &str) -> Option<&'a str> {
    match value {
        Value::Array(list) => list.iter().find_map(|value| find(value, text)),
        Value::Object(members) => members.values().find_map(|value| find(value, text)),
        _ => value.as_str().filter(|line| line.contains(text)),
    }
}

#[track_caller]
pub fn send(world: &World, client: &Client, hook: &Hook, payload: &Value) -> Run {
    world.run(&installed_line(world, client, hook), payload.to_string())
}

/// The event of this kind that is about `tool`.
pub fn hook_about(client: &Client, kind: EventKind, tool: &str) -> Option<&'static Hook> {
    let is_about = |hook: &&Hook| hook.kind == kind && hook.tool.is_none_or(|it| it == tool);
    client.hooks.iter().find(is_about)
}

/// Asks about a call, as `client`'s own session. Returns the reason if the client would stop it.
#[track_caller]
pub fn refusal(world: &World, client: &Client, tool: &str, input: Value) -> Option<String> {
    let hook = hook_about(client, EventKind::BeforeTool, tool).expect(tool);
    let payload = sample::call(client, hook, client.id, &world.project, tool, input);
    verdict(client, hook, &send(world, client, hook, &payload))
}

#[track_caller]
pub fn shell_refusal(world: &World, client: &Client, line: &str) -> Option<String> {
    refusal(world, client, client.shell_tool, serde_json::json!({ client.fields.command: line }))
}

/// Fails on an answer that is neither a refusal nor exactly the neutral one.
#[track_caller]
pub fn verdict(client: &Client, hook: &Hook, run: &Run) -> Option<String> {
    let reason = sample::refusal(client, run.code, &run.stdout, &run.stderr);
    let is_neutral = (run.code, run.stdout.as_str()) == (Some(0), hook.neutral);
    assert!(reason.is_some() || is_neutral, "{}: {run}", client.id);
    reason
}

/// Each row of the log as `client type`. The log is then emptied.
pub fn drain_log(world: &World) -> Vec<String> {
    let path = world.path(".interlinked/activity.jsonl");
    let text = std::fs::read_to_string(&path).unwrap_or_default();
    let _ = std::fs::remove_file(path);
    let row = |line: &str| {
        let row: Value = serde_json::from_str(line).unwrap();
        format!("{} {}", row["client"].as_str().unwrap(), row["type"].as_str().unwrap())
    };
    text.lines().map(row).collect()
}

/// The payloads of `client` by name, which starts with the event, for a project in `root`.
pub fn captures(client: &Client, root: &str) -> Vec<(String, Value)> {
    let folder = format!("{}/tests/payloads/{}", env!("CARGO_MANIFEST_DIR"), client.short_name);
    let read = |file: std::io::Result<std::fs::DirEntry>| {
        let path = file.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap().replace("/home/dev/project", root);
        (path.file_stem().unwrap().display().to_string(), serde_json::from_str(&text).unwrap())
    };
    let mut captures: Vec<(String, _)> = std::fs::read_dir(folder).unwrap().map(read).collect();
    captures.sort_by(|a, b| a.0.cmp(&b.0));
    captures
}

pub fn event_of(capture: &str) -> &str {
    capture.split('-').next().unwrap()
}
