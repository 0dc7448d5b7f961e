//! `context` and `env`.

use insta::assert_snapshot;
use interlinked_testkit::World;
use serde_json::json;

use crate::support::world;

fn layered() -> World {
    let world = world();
    world.write(
        ".interlinked/config.json",
        r#"{"agent_name": "team", "skip_paths": ["gen/**"], "colour": 1}"#,
    );
    world.write(
        ".interlinked/config.local.json",
        r#"{"agent_name": "wren", "skip_paths": ["tmp/**"]}"#,
    );
    world.write(".interlinked/check-policy.json", r#"{"mode": "strict"}"#);
    world.write(".interlinked/guard-rules.json", "{\n  \"enabled\": false,\n  oops\n}");
    world
}

#[test]
fn context_shows_each_value_its_source_and_the_problems() {
    let world = layered();
    let run = world.run("INTERLINKED_SYNC_MODE=local interlinked context", "");
    assert_snapshot!(world.scrub(&run.to_string()), @"
    exit 0
    --- stdout
    project  /world/home/code/shop
    config   /world/home/code/shop/.interlinked
    data     /world/home/code/shop/.interlinked

    guard.enabled          default                         true
    guard.mode             check-policy.json               strict
    checks.mode            check-policy.json               strict
    agent_name             config.local.json               wren
    mode                   default                         quality
    check_edits            default                         true
    skip_paths             config.json, config.local.json  gen/**, tmp/**
    guard_mode             default                         warn
    notify                 default                         false
    warm_up                default                         true
    sync_mode              INTERLINKED_SYNC_MODE           local
    active_server          default                         production
    default_workspace_key  default                         main
    default_project        default                         main

    Problems:
      .interlinked/config.json: colour: unknown key; it is ignored
      .interlinked/guard-rules.json, line 3, column 3: Expected string for object property; the file is ignored, and the built-in guard stays on
    ");
    assert_snapshot!(world.sh("interlinked context --short"), @"
    guard.mode   check-policy.json               strict
    checks.mode  check-policy.json               strict
    agent_name   config.local.json               wren
    skip_paths   config.json, config.local.json  gen/**, tmp/**
    Problems: 2. To see them, run: interlinked context
    ");
}

#[test]
fn context_keeps_what_was_overridden() {
    let world = layered();
    let context = world.run("INTERLINKED_AGENT_NAME=env interlinked context --json", "").json();
    let overridden = json!([
        { "value": "wren", "source": "config.local.json" },
        { "value": "team", "source": "config.json" },
    ]);
    assert_eq!(
        context["settings"]["agent_name"],
        json!({ "value": "env", "sources": ["INTERLINKED_AGENT_NAME"], "overridden": overridden })
    );
    assert_eq!(context["problems"][1]["severity"], "broken");
    assert_eq!(context["problems"][1]["line"], 3);
    assert!(world.sh("interlinked context --full").contains("team (overridden)"));
}

#[test]
fn looking_writes_nothing() {
    let world = world();
    world.sh("for look in context env mode 'harness mode' trust 'mode strict --diff'; do interlinked $look || exit; done");
    assert!(!world.path(".interlinked").exists());
    assert_snapshot!(world.sh("interlinked context --short"), @"Everything is at its default.");
}

#[test]
fn no_view_shows_a_credential() {
    let world = world();
    let secret = "sesame";
    let url = format!("https://me:{secret}@a.example/api?key={secret}");
    let local = json!({
        "access_token": secret, "refresh_token": [secret], "agent_handle": secret, "server_url": url,
        "servers": { "a": { "server_url": url, "token": secret }, "b": { "server_url": secret }, "c": secret },
    });
    world.write(".interlinked/config.local.json", local.to_string());
    world.write(".interlinked/config.json", local.to_string());
    world.sh("git add -f .interlinked");
    let env = format!(
        "INTERLINKED_TOKEN={secret} INTERLINKED_SERVER_URL='{url}' INTERLINKED_OTHER={secret}"
    );
    for view in
        ["trust --dry-run", "trust --json", "context --full", "context --json", "env", "env --json"]
    {
        let run = world.run(&format!("{env} interlinked {view}"), "").to_string();
        assert!(run.contains("https://(hidden)@a.example/api?(hidden)"), "{view}: {run}");
        assert!(!run.contains(secret), "{view}: {run}");
    }
}

#[test]
fn a_files_text_cannot_steer_the_terminal() {
    let world = world();
    world.write(".interlinked/config.json", r#"{"agent_name": "a\u001b[2J\nb", "c\u001b\n": 1}"#);
    let context = world.sh("interlinked context");
    assert!(
        context.contains(r"a\u{1b}[2J\nb") && context.contains(r"c\u{1b}\n: unknown key"),
        "{context}"
    );
}

#[test]
fn env_lists_what_is_read_and_names_what_is_not() {
    let line = "INTERLINKED_SYNC_MODE=often INTERLINKED_TOKEN=x INTERLINKED_DISABLE_SCRATCH_GUARD=1 interlinked env";
    assert_snapshot!(world().run(line, ""), @r#"
    exit 0
    --- stdout
    INTERLINKED_HOME                       (not set)
    INTERLINKED_CLIENTS                    (not set)
    INTERLINKED_DISABLE_LOCAL_LEASE_BLOCK  (not set)
    INTERLINKED_DATA_DIR                   (not set)
    INTERLINKED_AGENT_NAME                 (not set)
    INTERLINKED_SYNC_MODE                  often
    INTERLINKED_SERVER_URL                 (not set)
    INTERLINKED_WORKSPACE_ID               (not set)
    INTERLINKED_ACCESS_TOKEN               (not set)
    INTERLINKED_TOKEN                      (hidden)
    INTERLINKED_DISABLE_SCRATCH_GUARD      (set, but it has no effect)
    --- stderr
    warning: INTERLINKED_SYNC_MODE: expected one of realtime, manual, local, found "often"; it is ignored
    "#);
}

#[test]
fn interlinked_home_moves_the_configuration_and_the_data() {
    let world = world();
    let context =
        "export INTERLINKED_HOME=~/il; interlinked mode strict >&2; interlinked context --json";
    let context = world.run(context, "").json();
    assert_eq!(context["settings"]["guard.mode"]["value"], "strict");
    assert_eq!(context["data_dir"], json!(world.path("~/il")));
    assert!(!world.path(".interlinked").exists());
}

#[test]
fn doctor_names_what_loading_does_not_look_for() {
    let world = world();
    let rule = json!({ "id": "mine", "tool_match": ["*"], "action": "ask", "patterns": [{ "regex": "(" }] });
    world.write(".interlinked/guard-rules.json", json!({ "rules": [rule] }).to_string());
    let doctor = world.run("interlinked doctor", "").stdout;
    assert!(doctor.contains("rule mine: /(/i is not a valid regular expression"), "{doctor}");
}
