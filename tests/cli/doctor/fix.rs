//! `doctor --fix` mends what is ours, and leaves the person's decisions alone.

use insta::assert_snapshot;
use interlinked_install::skills::stamped;
use interlinked_testkit::World;
use serde_json::json;

use super::{checks, in_force, names};
use crate::install_support::*;
use crate::server::Site;
use crate::support::{bash, hook};

const FIX: &str = "interlinked doctor --fix";
const OLD: &str = ".claude/interlinked-session.json";
const SKILL: &str = ".claude/skills/interlinked-guard/SKILL.md";

/// The names of the checks that do not pass, other than that a client has yet to be started.
fn faults(world: &World) -> String {
    let all = format!("{} {}", names(world, "fail"), names(world, "warn"));
    all.split_whitespace().filter(|name| *name != "firing").collect::<Vec<_>>().join(" ")
}

#[test]
fn mends_many_faults_at_once_and_then_has_nothing_to_do() {
    let world = in_force();
    hook(&world, "codex", "PreToolUse", bash("ls"));
    world.write(SKILL, stamped("From an earlier release.\n"));
    world.write(OLD, r#"{"agent_name": "scout"}"#);
    world.write(CLAUDE_LOCAL, r#"{"permissions": {"allow": ["Bash(ls"]}}"#);
    world.sh("echo features.hooks = false > .codex/config.toml");
    world.sh("rm -r .agents/skills/interlinked-undo .interlinked/.gitignore");
    assert_eq!(faults(&world), "entries switch old-config log skills permissions");

    let report = world.sh(FIX);
    assert_snapshot!(report.split_once("ok  ").unwrap().0, @r#"
    fixed  took out of .claude/settings.local.json: allow "Bash(ls"
    fixed  copied the settings in .claude/interlinked-session.json to .interlinked/config.local.json, and moved it to .interlinked/interlinked-session.local.json
    fixed  rewrote the hooks of Claude Code
    fixed  rewrote the hooks of Codex
    fixed  refreshed the skills
    fixed  hid our folder's runtime files from git
    "#);
    assert_eq!(faults(&world), "");
    let again = leaves_no_trace(&world, || world.run(&format!("{FIX} --json"), ""));
    assert_eq!(again.json()["fixed"], json!([]));
}

#[test]
fn each_warnings_command_mends_it() {
    let world = in_force();
    hook(&world, "codex", "PreToolUse", bash("ls"));
    let untrusted =
        r#"echo '{"mode":"lenient"}' > .interlinked/guard-rules.json; git add .interlinked"#;
    let older = r#"mkdir ~/old; h=~/old/interlinked-hook
        printf '#!/bin/sh\n[ $1 = --version ] && exec echo interlinked-hook 0.0.1\nexec interlinked-hook "$@"' > $h
        chmod +x $h; interlinked install-hooks --runner claude --binary $h"#;
    for (spoil, name) in [
        ("echo activity.jsonl.old > .interlinked/.gitignore", "log"),
        (untrusted, "config"),
        ("mkdir ~/.claude; interlinked uninstall-hooks --runner claude", "clients"),
        (older, "binary"),
        ("cp .claude/settings.local.json ~/.claude/settings.json", "duplicates"),
    ] {
        world.sh(spoil);
        assert_eq!(faults(&world), name, "{spoil}");
        let warning = checks(&world, "warn").into_iter().find(|check| check["name"] == name);
        world.sh(warning.unwrap()["fix"].as_str().unwrap());
        assert_eq!(faults(&world), "", "{spoil}");
    }
}

#[test]
fn keeps_a_chosen_hook_program_until_it_is_gone() {
    let world = in_force();
    world.sh("mkdir ~/opt && ln ~/../bin/interlinked-hook ~/opt/");
    world.sh("interlinked install-hooks --runner claude --binary ~/opt/interlinked-hook");
    world.sh(&format!("rm {CLAUDE_LOCAL} && {FIX}"));
    assert!(world.read(CLAUDE_LOCAL).contains("/opt/"));
    world.sh(&format!("rm -r ~/opt && ! interlinked doctor && {FIX}"));
    assert!(!world.read(CLAUDE_LOCAL).contains("/opt/"));
}

#[test]
fn leaves_the_persons_decisions_and_broken_files_alone() {
    let world = enabled();
    world.sh("interlinked disable && echo { > .codex/hooks.json");
    world.write(CLAUDE_TEAM, r#"{"disableAllHooks": true}"#);
    let run = leaves_no_trace(&world, || world.run(FIX, ""));
    assert_eq!(run.code, Some(1), "{run}");
}

#[test]
fn a_repair_that_fails_says_why_and_holds_up_no_other() {
    let world = in_force();
    world.write(OLD, r#"{"agent_name": "scout"}"#);
    world.write(".interlinked/config.local.json", "[]");
    world.sh("rm .codex/hooks.json");
    let report = world.run(&format!("{FIX} --json"), "").json();
    assert_eq!(
        (&report["ok"], &report["fixed"]),
        (&json!(false), &json!(["rewrote the hooks of Codex"]))
    );
    let last = report["checks"].as_array().unwrap().last().unwrap();
    assert!(last["message"].as_str().unwrap().ends_with("it is not an object"), "{last}");
}

#[test]
fn strips_only_what_can_never_be_a_permission_rule() {
    let world = in_force();
    let good = r#""Read", "mcp__db__*", "Bash(echo :))", "Bash(-d) && cd *)""#;
    let file = |allow: &str, deny: &str| {
        format!(
            "\u{feff}{{\r\n\t\"permissions\": {{\r\n\t\t\"allow\": [{allow}],\r\n\t\t\"deny\": [{deny}]\r\n\t}}\r\n}}"
        )
    };
    let bad = r#""", "Bash(ls", "Bash()", "(ls)", "Bash(a) b", 5"#;
    world.write("~/.claude/settings.json", file(&format!("{good}, {bad}"), r#""Bash(rm *""#));
    assert!(world.sh(FIX).contains(r#"allow 5, deny "Bash(rm *""#));
    assert_eq!(world.read("~/.claude/settings.json"), file(good, ""));
}

#[test]
fn migrates_old_config_under_what_is_set_and_never_a_clones() {
    let (world, site) = (in_force(), Site::sqlite());
    let server = site.serve("");
    let old = json!({
        "agent_name": "old", "workspace_uuid": "main", "server_url": server.url, "other": 1,
        "servers": { "staging": { "server_url": "https://staging.example", "workspace_uuid": "w-2" } },
    });
    world.write(OLD, old.to_string());
    world.sh(&format!("{ENABLE} --agent new && git add {OLD}"));
    assert!(leaves_no_trace(&world, || world.sh(FIX)).contains("it may have come with a clone"));

    world.sh(&format!("git rm -q --cached {OLD} && {FIX}"));
    assert_eq!(
        read_json(&world, ".interlinked/config.local.json"),
        json!({
            "version": 1, "agent_name": "new", "workspace_id": "main", "server_url": server.url,
            "servers": { "staging": { "server_url": "https://staging.example", "workspace_id": "w-2" } },
        })
    );
    assert_eq!(read_json(&world, ".interlinked/interlinked-session.local.json"), old);
    assert_eq!(faults(&world), "");
}
