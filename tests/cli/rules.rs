//! `rules`, and that what people set reaches the hook.

use insta::assert_snapshot;
use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::support::{bash, hook, world};

const RESET: &str = "git reset --hard";

fn seed_rule() -> Value {
    json!({
        "id": "shop-no-seed", "enabled": true, "trigger": "PreToolUse", "tool_match": ["Bash"],
        "action": "block", "severity": "high", "reason": "seeding wipes the shared database",
        "suggestion": "Run make seed ENV=dev.",
        "patterns": [{ "field": "command", "regex": r"\bmake\s+seed\b(?!.*ENV=dev)", "executed_only": true }],
    })
}

fn write_rules(world: &World, file: Value) {
    world.write(".interlinked/guard-rules.json", file.to_string());
}

fn with_seed_rule() -> World {
    let world = world().with_unsaved_work();
    write_rules(&world, json!({ "rules": [seed_rule()] }));
    world
}

/// The id of the rule that stops the call, as the agent is told it.
fn stopped_by(world: &World, fields: Value) -> Option<String> {
    let run = hook(world, "claude-code", "PreToolUse", fields);
    let reply: Value = serde_json::from_str(&run.stdout).unwrap_or_default();
    let reason = reply["hookSpecificOutput"]["permissionDecisionReason"].as_str()?;
    Some(reason.split(['[', ']']).nth(1).unwrap().into())
}

fn stops(world: &World, command: &str) -> bool {
    stopped_by(world, bash(command)).is_some()
}

#[test]
fn a_committed_custom_rule_sees_what_a_line_executes() {
    let world = with_seed_rule();
    world.sh("git add .interlinked");
    for line in [
        "make seed",
        "cd db && sudo make  seed",
        "make seed ENV=dev\nmake seed",
        "sh -c 'make seed'",
    ] {
        assert_eq!(stopped_by(&world, bash(line)).as_deref(), Some("shop-no-seed"), "{line}");
    }
    for line in
        ["make seed ENV=dev", "echo 'make seed'", "ls # make seed", "cat <<EOF\nmake seed\nEOF"]
    {
        assert!(!stops(&world, line), "{line}");
    }
}

#[test]
fn protected_files_hold_for_edit_tools_and_the_shell() {
    let world = world();
    let entry =
        json!({ "glob": "legacy/**", "operations": ["Edit", "Delete"], "reason": "frozen" });
    write_rules(&world, json!({ "protected_files": [entry] }));
    let input =
        json!({ "file_path": world.path("legacy/old.ts"), "old_string": "{}", "new_string": "1" });
    assert!(stopped_by(&world, json!({ "tool_name": "Edit", "tool_input": input })).is_some());
    assert!(stops(&world, "rm -r legacy") && stops(&world, "sed -i s/a/b/ legacy/old.ts"));
    assert!(!stops(&world, "cat legacy/old.ts") && !stops(&world, "rm src/util.ts"));
}

#[test]
fn a_clone_cannot_switch_the_guard_off_and_neither_can_a_typo() {
    let world = world().with_unsaved_work();
    write_rules(&world, json!({ "enabled": false }));
    world.sh("git add .interlinked");
    assert!(stops(&world, RESET));
    world.sh("interlinked trust");
    assert!(!stops(&world, RESET));
    world.write(".interlinked/guard-rules.json", r#"{"enabled": false"#);
    assert!(stops(&world, RESET));
}

#[test]
fn the_id_in_a_refusal_switches_its_rule_off_and_on() {
    let world = with_seed_rule();
    world.write(
        ".interlinked/guard-rules.local.json",
        "{\r\n  // mine\r\n  \"disabled_rules\": []\r\n}\r\n",
    );
    let before = world.read(".interlinked/guard-rules.local.json");
    for line in [RESET, "make seed"] {
        let id = stopped_by(&world, bash(line)).unwrap();
        world.sh(&format!("interlinked rules disable {id} && interlinked rules disable {id} {id}"));
        assert_eq!(
            world.read(".interlinked/guard-rules.local.json"),
            before.replace("[]", &format!("[\"{id}\"]"))
        );
        assert!(!stops(&world, line));
        world.sh(&format!("interlinked rules enable {id}"));
        assert!(stops(&world, line));
    }
    assert_eq!(world.read(".interlinked/guard-rules.local.json"), before);
}

#[test]
fn the_typescript_tools_ids_still_count() {
    let world = world().with_unsaved_work();
    write_rules(&world, json!({ "disabled_rules": ["builtin-git-reset-hard"] }));
    assert!(!stops(&world, RESET));
    let shown = world.run("interlinked rules show builtin-git-reset-hard --json", "").json();
    assert_eq!(shown["rules"][0]["disabled_by"], json!(["guard-rules.json"]));
    world.sh(&format!("interlinked rules enable --team {}", shown["rules"][0]["id"]));
    assert!(stops(&world, RESET));
}

#[test]
fn a_switch_that_has_no_effect_fails_and_says_why() {
    let world = with_seed_rule();
    world.sh("interlinked rules disable --team shop-no-seed");
    assert_snapshot!(world.run("interlinked rules enable shop-no-seed", ""), @"
    exit 1
    --- stdout
    shop-no-seed is off.
    --- stderr
    error: shop-no-seed is still off
    hint: guard-rules.json switches it off; run: interlinked rules enable shop-no-seed --team
    ");

    write_rules(&world, json!({ "rules": [seed_rule()], "linked_projects": ["/"] }));
    world.sh("git add .interlinked");
    assert_snapshot!(world.run("interlinked rules disable --team shop-no-seed", ""), @"
    exit 1
    --- stdout
    Wrote .interlinked/guard-rules.json.
    shop-no-seed is on.
    --- stderr
    warning: .interlinked/guard-rules.json: disabled_rules: committed, and it switches rules off; inert until you run `interlinked trust`
    error: shop-no-seed is still on
    hint: the file is committed; run: interlinked trust
    ");
}

#[test]
fn an_unknown_id_is_an_error_with_a_guess() {
    let world = with_seed_rule();
    for verb in ["show", "disable shop-no-seed", "enable", "replay --rule"] {
        assert_eq!(
            world.run(&format!("interlinked rules {verb} shop-no-sead"), "").to_string(),
            "exit 1\n--- stderr\nerror: there is no rule shop-no-sead\nhint: did you mean shop-no-seed?\n"
        );
    }
    assert!(!world.path(".interlinked/guard-rules.local.json").exists());
    assert!(world.run("interlinked rules show git.reset", "").stderr.contains("mean git.discard?"));

    world.write(".interlinked/guard-rules.local.json", r#"{"disabled_rules": ["no-seed"]}"#);
    assert_snapshot!(world.run("interlinked rules list", "").stderr, @"warning: .interlinked/guard-rules.local.json: disabled_rules: there is no rule no-seed (did you mean shop-no-seed?); it is ignored");
    assert_eq!(world.run("interlinked rules enable no-seed && interlinked rules", "").stderr, "");
}

#[test]
fn switches_made_at_once_are_all_kept() {
    let world = world();
    let ids: Vec<_> = interlinked_guard::RULES.iter().take(8).map(|rule| rule.id).collect();
    world
        .sh(&format!("for id in {}; do interlinked rules disable $id & done; wait", ids.join(" ")));
    let list = world.run("interlinked rules list --json", "").json();
    let off = list["rules"].as_array().unwrap().iter().filter(|rule| rule["state"] == "off");
    assert_eq!(off.map(|rule| rule["id"].as_str().unwrap()).collect::<Vec<_>>(), ids);
}

#[test]
fn show_describes_a_custom_rule() {
    assert_snapshot!(with_seed_rule().sh("interlinked rules show shop-no-seed"), @r"
    rule     shop-no-seed
    about    seeding wipes the shared database
    instead  Run make seed ENV=dev.
    source   guard-rules.json
    verdict  deny
    state    on
    tools    Bash
    when     command matches /\bmake\s+seed\b(?!.*ENV=dev)/i, in what is executed
    ");
}

#[test]
fn replay_tries_todays_rules_on_what_was_recorded() {
    let world = world();
    assert_snapshot!(world.sh("interlinked rules replay"), @"There is no recorded call to replay.");
    let old = json!({ "id": "old", "tool_match": ["*"], "action": "ask", "patterns": [{ "regex": "^ls" }] });
    write_rules(&world, json!({ "rules": [old] }));
    for line in ["make seed", "ls", "make seed ENV=dev", "touch ran && make seed"] {
        hook(&world, "claude-code", "PreToolUse", bash(line));
    }
    write_rules(&world, json!({ "rules": [seed_rule()] }));
    let log = world.read(".interlinked/activity.jsonl");
    assert_snapshot!(world.sh("interlinked rules replay"), @"
    Would stop 2 of 4 recorded calls.
    They were judged against today's files, not those of their time.

    shop-no-seed: 2
      deny  Bash  touch ran && make seed
      deny  Bash  make seed

    Verdicts that differ from the record: 3
      pass -> deny [shop-no-seed]  Bash  touch ran && make seed
      ask -> pass [old]            Bash  ls
      pass -> deny [shop-no-seed]  Bash  make seed
    ");
    assert!(!world.path("ran").exists());
    assert_eq!(world.read(".interlinked/activity.jsonl"), log);

    world.sh("interlinked rules disable shop-no-seed");
    let counts = |flags: &str| {
        let report = world.run(&format!("interlinked rules replay --json {flags}"), "").json();
        json!([report["calls"], report["stopped"], report["differences"]["count"]])
    };
    assert_eq!(counts(""), json!([4, 0, 1]));
    assert_eq!(counts("--rule shop-no-seed"), json!([4, 2, 2]));
    assert_eq!(counts("--rule shop-no-seed --limit 2"), json!([2, 1, 1]));
    assert_eq!(counts("--since 2999-01-01"), json!([0, 0, 0]));
}

#[test]
fn replay_reads_the_typescript_tools_log_and_shows_no_secret() {
    let world = with_seed_rule();
    let row = |kind, id, command: &str| {
        json!({
            "schema_version": 5, "ts": "2026-03-04T09:15:02.120Z", "agent": "wren", "type": kind,
            "tool": "Bash", "session": "s-71", "hook": "PreToolUse", "tool_use_id": id,
            "tool_input": { "command": command }, "cwd": world.project,
        })
    };
    let with_token = format!("make seed TOKEN={}{}", "ghp_", "aB3dE6gH9jK2".repeat(3));
    let (first, second) =
        (row("tool_use_start", 1, "make seed"), row("tool_use_start", 2, &with_token));
    world.write(
        ".interlinked/activity.jsonl",
        format!("{first}\n{second}\n{{torn\n{}\n", row("guard_block", 1, "")),
    );
    assert_snapshot!(world.sh("interlinked rules replay"), @"
    Would stop 2 of 2 recorded calls.
    They were judged against today's files, not those of their time.
    Rows that could not be replayed: 1

    shop-no-seed: 2
      deny  Bash  make seed TOKEN=[REDACTED]
      deny  Bash  make seed

    Verdicts that differ from the record: 1
      pass -> deny [shop-no-seed]  Bash  make seed TOKEN=[REDACTED]
    ");
}

#[test]
fn a_rule_that_the_others_rely_on_stays_on() {
    let world = world();
    let fixed = interlinked_guard::RULES.iter().find(|rule| rule.is_fixed()).unwrap().id;
    let run = world.run(&format!("interlinked rules disable {fixed}"), "");
    assert!(run.code == Some(1) && run.stderr.contains("cannot be switched off"), "{run}");
    assert!(!world.path(".interlinked").exists());
}

#[test]
fn the_rule_of_protected_files_shows_them() {
    let world = world();
    let file = json!({ "glob": "legacy/", "operations": ["Edit", "Delete"], "reason": "frozen" });
    write_rules(&world, json!({ "protected_files": [file] }));
    let id = stopped_by(&world, bash("rm legacy/old.ts")).unwrap();
    let shown = world.sh(&format!("interlinked rules show {id}"));
    assert!(shown.contains("protects  legacy/ from Edit, Delete: frozen"), "{shown}");
    let run = world.run(&format!("interlinked rules disable {id}"), "");
    assert!(run.code == Some(1) && run.stderr.contains("out of `protected_files`"), "{run}");
}
