//! The generic runner's contract, and the TypeScript package that calls it.

use interlinked_testkit::{Run, World};
use serde_json::{Value, json};

use crate::logs::logged;
use crate::real_clients::env_with_clients;
use crate::support::world;

const PACKAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/packages/hook-bridge");

fn project() -> World {
    let world = world().with_unsaved_work();
    world.sh("interlinked enable --client claude");
    world
}

fn send(world: &World, event: &str, payload: Value) -> Run {
    world.run(&format!("interlinked-hook --runner generic --event {event}"), payload.to_string())
}

fn call(tool: &str, input: Value) -> Value {
    json!({ "version": 1, "session_id": "s", "tool_name": tool, "tool_input": input })
}

#[test]
fn every_event_is_answered_with_an_object_and_recorded() {
    let world = project();
    let mut ls = call("shell", json!({ "command": "ls" }));
    ls["output"] = "README.md".into();
    for event in ["session_start", "prompt", "before_tool", "after_tool", "stop", "session_end"] {
        let run = send(&world, event, ls.clone());
        assert_eq!((run.code, run.json()), (Some(0), json!({})), "{event}");
    }
    assert_eq!(logged(&world, "--type tool_use", "client"), ["generic"]);
}

#[test]
fn each_documented_tool_is_judged() {
    let world = project();
    let patch = "*** Begin Patch\n*** Delete File: notes.txt\n*** End Patch";
    for (tool, input, rule) in [
        ("shell", json!({ "command": "git reset --hard" }), "git.discard"),
        ("read", json!({ "path": ".env" }), "secret.reveal"),
        ("write", json!({ "path": "notes.txt", "content": "" }), "files.overwrite"),
        (
            "edit",
            json!({ "path": "~/.bashrc", "old_string": "a", "new_string": "b" }),
            "files.outside",
        ),
        ("delete", json!({ "path": "notes.txt" }), "files.delete"),
        ("apply_patch", json!({ "patch": patch }), "files.delete"),
        ("mcp__db__query", json!({ "sql": "DROP TABLE users" }), "data.erase"),
    ] {
        let answer = send(&world, "before_tool", call(tool, input)).json();
        assert_eq!(answer["decision"], "deny", "{tool}");
        assert!(
            answer["reason"].as_str().unwrap().starts_with(&format!("interlinked [{rule}]")),
            "{answer}"
        );
    }
}

#[test]
fn what_breaks_the_contract_is_refused_by_name() {
    let world = project();
    for (field, value, cause) in [
        ("version", Value::Null, "no usable `version`"),
        ("version", json!(2), "version 2 of the contract, and this release reads 1"),
        ("session_id", Value::Null, "no usable `session_id`"),
        ("tool_name", Value::Null, "no usable `tool_name`"),
        ("tool_input", json!({}), "no usable `tool_input.command`"),
    ] {
        let mut payload = call("shell", json!({ "command": "ls" }));
        payload[field] = value;
        let answer = send(&world, "before_tool", payload).json();
        assert!(answer["decision"] == "deny" && answer.to_string().contains(cause), "{answer}");
    }
    let run = send(&world, "before-tool", call("shell", json!({ "command": "rm -rf ~" })));
    assert!(run.code == Some(1) && run.stderr.contains("before_tool, after_tool"), "{run}");
}

#[test]
#[ignore = "needs node, and the Workers runtime from npm"]
fn the_packages_own_tests_pass() {
    let world = project();
    let mut sh = world.command("sh");
    sh.envs(env_with_clients(&world)).env("SCRATCH_PROJECT", &world.project).current_dir(PACKAGE);
    let line = "node_modules/.bin/tsc && node --test --test-reporter=tap test/*.test.js";
    let run = Run::of(sh.args(["-c", line]), b"");
    assert!(run.code == Some(0) && run.stdout.contains("a real Think agent"), "{run}");
}
