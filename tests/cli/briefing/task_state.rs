use insta::assert_snapshot;
use interlinked_clients::{CLAUDE, CLIENTS, CODEX, COPILOT};
use interlinked_model::EventKind::*;
use serde_json::json;

use super::*;
use crate::support::spoken;

const STATE: &str = ".ai-session/state.json";

fn pointer(world: &World, folder: &str) -> String {
    format!("task state in {}", world.path(folder).join(STATE).display())
}

#[test]
fn each_client_is_pointed_to_it_once() {
    let world = enabled(CLIENTS);
    world.write(STATE, "{\"goal\": \"private\"");
    let row = |client: &&Client| {
        let events = events_with(&world, client, &pointer(&world, ""), TURN);
        format!("{}: {}\n", client.short_name, events.join(" "))
    };
    assert_snapshot!(CLIENTS.iter().map(row).collect::<String>());
    assert!(!fire(&world, &CLAUDE, SessionStart).stdout.contains("private"));
    assert_eq!(world.read(STATE), "{\"goal\": \"private\"");
}

#[test]
fn a_compaction_is_recorded_and_points_to_it_again() {
    let world = enabled(&[&CLAUDE, &COPILOT]);
    assert!(events_with(&world, &CLAUDE, "additionalContext", TURN).is_empty());
    assert_eq!(fire(&world, &CLAUDE, BeforeCompact).to_string(), "exit 0\n");

    world.write(STATE, "{}");
    let pointer = pointer(&world, "");
    assert!(fire(&world, &CLAUDE, BeforeCompact).stdout.ends_with(&pointer));
    assert_eq!(fire(&world, &CLAUDE, SessionStart).stdout.matches(&pointer).count(), 1);
    assert_eq!(fire(&world, &CLAUDE, Prompt).stdout, "");
    let events = events_with(&world, &COPILOT, &pointer, &[BeforeCompact, Prompt, Prompt]);
    assert_eq!(events, ["userPromptSubmitted"]);
    let rows = world.run("interlinked logs --json --type context_compact", "").json();
    assert!(rows[2]["ts"].is_string(), "{rows}");
}

#[test]
fn a_compaction_in_mid_turn_does_not_wait_for_a_prompt() {
    let world = enabled(&[&CODEX, &COPILOT]);
    world.write(STATE, "{}");
    for client in [&CODEX, &COPILOT] {
        let turn = [BeforeCompact, BeforeTool, AfterTool, AfterTool, Prompt];
        let events = events_with(&world, client, &pointer(&world, ""), &turn);
        assert_eq!(events, [client.hook_for(AfterTool).unwrap().event]);
    }
}

#[test]
fn it_is_never_another_projects() {
    let world = enabled(&[&CLAUDE]);
    world.write(STATE, "{}");
    world.write(&format!("legacy/{STATE}"), "{}");
    world.sh("git init -q nested");
    let start = |cwd| fire_with(&world, &CLAUDE, SessionStart, json!({ "cwd": cwd })).stdout;
    assert!(start(json!(world.path("legacy"))).contains(&pointer(&world, "legacy")));
    for cwd in [json!(world.path("src")), Value::Null] {
        assert!(start(cwd).contains(&pointer(&world, "")));
    }
    let elsewhere = ["nested", "gone", "README.md", "~/Documents"].map(|it| json!(world.path(it)));
    for cwd in elsewhere.into_iter().chain([json!({}), json!([]), json!(7), json!(false)]) {
        assert_eq!(spoken(&start(cwd.clone())), "", "{cwd}");
    }
    for payload in ["", "{", "[]"] {
        let run = world.run("interlinked-hook --runner claude --event SessionStart", payload);
        assert_eq!(spoken(&run.stdout), "");
    }
    world.sh(&format!("ln -sf ~/Documents/thesis.txt {STATE} && git add {STATE}"));
    assert_eq!(spoken(&start(Value::Null)), "");
}

#[test]
fn other_agents_and_unread_mail_take_one_line() {
    let world = enabled(&[&CLAUDE, &CODEX]);
    let start = |name: &str, runner: &str| {
        let hook = format!("interlinked-hook --runner {runner} --event SessionStart");
        let payload = json!({ "session_id": name, "hook_event_name": "SessionStart" });
        world.run(&format!("INTERLINKED_AGENT_NAME={name} {hook}"), payload.to_string())
    };
    assert_eq!(spoken(&start("ann", "claude").stdout), "");
    assert!(start("bo", "codex").stdout.contains("You are bo. Also active here: ann ("));
    world.sh("interlinked send ann 'The build is red'");
    assert_snapshot!(start("ann", "claude").json()["hookSpecificOutput"]["additionalContext"], @r#""interlinked [agents] You are ann. Also active here: bo (interlinked agents). Unread messages: 1 (interlinked inbox).""#);
}
