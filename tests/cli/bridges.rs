//! The installed bridges, loaded by Node in place of their clients.

use interlinked_clients::{Client, OPENCODE, PI, Scope};
use interlinked_testkit::{Run, World};
use serde_json::{Value, json};

use crate::clients_support::*;
use crate::install_support::REFRESH;
use crate::support::{dismiss_agents, world};

const HOST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/clients/bridges/test-host.js");

fn project() -> World {
    let world = world().with_unsaved_work();
    enable(&world, &[&OPENCODE, &PI]);
    world
}

/// Hands each event to the bridge, and returns what the client would get back from each.
fn host(world: &World, client: &Client, settings: Value, events: &[Value]) -> Vec<Value> {
    // Node goes by the ending, where the clients do not.
    let copy = world.root.join("bridge.mjs");
    std::fs::copy(client.settings_path(Scope::Local, &world.project, &world.home), &copy).unwrap();
    let mut node = world.command("node");
    let path = std::env::var_os("PATH").unwrap();
    let script = json!({ "bridge": copy, "events": events, "settings": settings });
    let run = Run::of(node.env("PATH", path).arg(HOST), script.to_string().as_bytes());
    serde_json::from_value(run.json()).unwrap()
}

fn call(client: &Client, tool: &str, input: Value) -> Value {
    match client.id {
        "pi" => json!(["tool_call", { "type": "tool_call", "toolName": tool, "input": input }]),
        _ => {
            let about = json!({ "tool": tool, "sessionID": "s", "callID": "1" });
            json!(["tool.execute.before", { "input": about, "output": { "args": input } }])
        }
    }
}

/// Why the client would not run each call, or nothing.
fn refusals(world: &World, client: &Client, settings: Value, calls: &[Value]) -> Vec<String> {
    let reason = |result: &Value| result["reason"].as_str().unwrap_or_default().into();
    host(world, client, settings, calls).iter().map(reason).collect()
}

#[test]
#[ignore = "needs node"]
fn every_capture_passes_and_is_recorded() {
    let world = project();
    world.sh("rm notes.txt");
    for client in [&OPENCODE, &PI] {
        let captures = captures(client, world.project.to_str().unwrap());
        for (name, capture) in &captures {
            dismiss_agents(&world);
            let result = &host(&world, client, json!({}), &[json!([event_of(name), capture])])[0];
            assert!(result["reason"].is_null(), "{result}");
        }
        let is_taken =
            |name: &&String| client.hook(event_of(name)).is_some() && !name.contains("subagent");
        let taken = captures.iter().map(|(name, _)| name).filter(is_taken).count();
        let events = drain_log(&world).into_iter().filter(|row| !row.ends_with("guard_allow"));
        assert_eq!(events.count(), taken, "{}", client.id);
    }
}

#[test]
#[ignore = "needs node"]
fn a_deny_stops_the_call_and_an_ask_needs_a_yes() {
    let world = project();
    for client in [&OPENCODE, &PI] {
        let calls = ["ls", "cat .env", "rm notes.txt"].map(|it| json!({ "command": it }));
        let calls = calls.map(|input| call(client, "bash", input));
        for says in [Value::Null, false.into(), true.into()] {
            let reasons = refusals(&world, client, json!({ "confirms": says }), &calls);
            assert!(reasons[0].is_empty() && reasons[1].contains(".env"), "{reasons:?}");
            assert_eq!(reasons[2].is_empty(), says == true && client.can_ask, "{reasons:?}");
        }
    }
    let typed = json!({ "type": "user_bash", "command": "cat .env", "cwd": world.project });
    let result = host(&world, &PI, json!({}), &[json!(["user_bash", typed])]);
    assert_eq!(result[0]["result"]["exitCode"], 1);
}

#[test]
#[ignore = "needs node"]
fn a_warning_is_added_to_the_result() {
    let world = project();
    world.sh("interlinked mode lenient --local --force");
    for (client, after) in [(&OPENCODE, "tool.execute.after-bash"), (&PI, "tool_result-bash")] {
        dismiss_agents(&world);
        let captures = captures(client, world.project.to_str().unwrap());
        let mut end = captures.into_iter().find(|(name, _)| name == after).unwrap().1;
        end["input"]["sessionID"] = "s".into();
        let remove = call(client, "bash", json!({ "command": "rm notes.txt" }));
        let result = host(&world, client, json!({}), &[remove, json!([event_of(after), end])]);
        let shown = result[1].to_string();
        assert!(shown.contains("(no output)") && shown.contains("notes.txt"), "{shown}");
    }
}

#[test]
#[ignore = "needs node"]
fn a_missing_or_hanging_hook_fails_closed() {
    let world = project();
    for client in [&OPENCODE, &PI] {
        let calls = ["write", "read"].map(|tool| call(client, tool, json!({ "path": "a" })));
        world.sh("rm -f ~/../bin/interlinked-hook");
        let reasons = refusals(&world, client, json!({}), &calls);
        assert!(reasons[0].contains(REFRESH) && reasons[1].is_empty(), "{reasons:?}");

        let program = "cd ~/../bin && cat > interlinked-hook && chmod +x interlinked-hook";
        for (script, fault) in
            [("sleep 600", "took more than"), ("echo '[1]'; exit 80", "understood")]
        {
            world.run(program, format!("#!/bin/sh\n{script}\n"));
            let settings = json!({ "deadline_ms": (fault == "took more than").then_some(100) });
            let reasons = refusals(&world, client, settings, &calls[..1]);
            assert!(reasons[0].contains(fault), "{reasons:?}");
        }
    }
}
