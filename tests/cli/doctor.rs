//! `doctor` finds each way in which the guard can be out of force, and its fix mends it.

mod clients;
mod fix;
mod refusals;

use insta::assert_snapshot;
use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::install_support::*;
use crate::support::{bash, hook, world};

/// The checks with this status. `doctor` must change nothing, and exit 1 exactly on a failure.
#[track_caller]
pub fn checks(world: &World, status: &str) -> Vec<Value> {
    let run = leaves_no_trace(world, || world.run("interlinked doctor --json", ""));
    let mut checks = run.json()["checks"].as_array().unwrap().clone();
    let ok = checks.iter().all(|check| check["status"] != "fail");
    assert_eq!((run.code, &run.json()["ok"]), (Some(i32::from(!ok)), &json!(ok)));
    checks.retain(|check| check["status"] == status);
    checks
}

#[track_caller]
pub fn names(world: &World, status: &str) -> String {
    let checks = checks(world, status);
    checks.iter().map(|check| check["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

pub fn in_force() -> World {
    let world = enabled();
    approve_codex(&world);
    world
}

#[test]
fn reports_a_fresh_install() {
    let world = world();
    assert_snapshot!(world.run("interlinked doctor", ""), @r#"
    exit 1
    --- stdout
    FAIL  manifest    no client is enabled in this project
                      fix: interlinked enable
    ok    stand-down  none
    ok    config      no problems
    ok    log         .interlinked/activity.jsonl can be written and read
    "#);
    world.sh(ENABLE);
    let report = world.sh("! interlinked doctor").replace(env!("CARGO_PKG_VERSION"), "VERSION");
    assert_snapshot!(world.scrub(&report), @"
    ok    manifest               Claude Code (local scope), Codex (local scope)
    ok    stand-down             none
    ok    config                 no problems
    ok    log                    .interlinked/activity.jsonl can be written and read
    ok    claude-code entries    17 in .claude/settings.local.json
    ok    claude-code binary     /world/bin/interlinked-hook VERSION
    ok    claude-code self-test  `echo hello` passes and `rm -rf ~` is stopped
    warn  claude-code firing     Claude Code has not run a hook since it was installed
                                 fix: start `claude` here and let it use a tool
    ok    codex entries          12 in .codex/hooks.json
    ok    codex binary           /world/bin/interlinked-hook VERSION
    ok    codex self-test        `echo hello` passes and `rm -rf ~` is stopped
    ok    codex switch           hooks are on
    FAIL  codex project-trust    Codex ignores .codex/ until you trust this project
                                 fix: start `codex` here and trust the folder
    FAIL  codex hook-trust       Codex skips 12 of our 12 hooks until you approve them
                                 fix: open /hooks in Codex and approve them
    warn  codex firing           Codex has not run a hook since it was installed
                                 fix: start `codex` here and let it use a tool
    ");
}

#[test]
fn its_own_fix_mends_each_fault_in_the_entries() {
    type Spoil = fn(&mut Value);
    let spoils: [(Spoil, &str); 5] = [
        (|hooks| hooks["Stop"] = json!([]), "missing: Stop"),
        (|hooks| hooks["PreToolUse"][0]["matcher"] = "Read".into(), "drifted: PreToolUse"),
        (|hooks| hooks["Stop"][0]["hooks"][0]["async"] = true.into(), "drifted: Stop"),
        (|hooks| hooks["Stop"] = json!([hooks["Stop"][0], hooks["Stop"][0]]), "duplicated: Stop"),
        (|hooks| hooks["Setup"] = hooks["Stop"].clone(), "obsolete: Setup"),
    ];
    let world = in_force();
    for (spoil, fault) in spoils {
        edit_json(&world, CLAUDE_LOCAL, |settings| spoil(&mut settings["hooks"]));
        let [failed] = &checks(&world, "fail")[..] else { panic!("{fault}") };
        assert_eq!(failed["message"], format!("in {CLAUDE_LOCAL}, {fault}"));
        world.sh(failed["fix"].as_str().unwrap());
        assert_eq!(names(&world, "fail"), "", "{fault}");
    }
}

#[test]
fn fails_whenever_the_guard_is_not_in_force() {
    let passes_all = r#"h=~/../bin/interlinked-hook; rm $h
        printf '#!/bin/sh\n[ $1 = --version ] && echo interlinked-hook || exit 80' > $h; chmod +x $h"#;
    for (spoil, failing) in [
        ("rm -r .claude", "entries"),
        ("echo { > .codex/hooks.json", "entries"),
        ("cp .claude/settings.local.json .claude/settings.json", "duplicates"),
        ("echo '// note' >> .claude/settings.local.json", "settings"),
        (r#"echo '{"disableAllHooks": true}' > .claude/settings.json"#, "switch"),
        ("echo features.hooks = false > .codex/config.toml", "switch"),
        ("printf '[features]\\nhooks = false' >> ~/.codex/config.toml", "switch"),
        ("interlinked disable", "stand-down"),
        ("echo { > .interlinked/installer-manifest.json", "manifest"),
        ("echo { > .interlinked/config.json", "config"),
        (r#"echo '{"enabled":false}' > .interlinked/guard-rules.local.json"#, "stand-down"),
        ("mkdir .interlinked/activity.jsonl", "log"),
        ("rm ~/../bin/interlinked-hook", "binary binary"),
        (passes_all, "self-test self-test"),
    ] {
        let world = in_force();
        world.sh(spoil);
        assert_eq!(names(&world, "fail"), failing, "{spoil}");
        let fix = checks(&world, "fail")[0]["fix"].as_str().unwrap().to_owned();
        if fix.starts_with("interlinked ") {
            world.sh(&fix);
            assert_eq!(names(&world, "fail"), "", "{spoil}");
        }
        if spoil == passes_all {
            assert_eq!(world.run(ENABLE, "").code, Some(1));
        }
    }
}

#[test]
fn never_runs_a_command_that_it_did_not_write() {
    let world = in_force();
    let edited = format!("touch ~/ran; {}", command(&world, CLAUDE_LOCAL, "PreToolUse"));
    edit_json(&world, CLAUDE_LOCAL, |settings| {
        settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"] = edited.into();
    });
    assert_eq!(names(&world, "fail"), "entries");
}

#[test]
fn only_a_real_call_counts_as_firing() {
    let world = world();
    world.sh("interlinked enable --client claude");
    assert_eq!(names(&world, "warn"), "firing");
    hook(&world, "claude-code", "PreToolUse", bash("ls"));
    assert_eq!(names(&world, "warn"), "");
}

#[test]
fn follows_what_the_person_has_approved_in_codex() {
    let theirs = json!({ "hooks": [{ "type": "command", "command": "./lint" }] });
    let world = world();
    world.sh("interlinked enable --client codex");
    assert_eq!(names(&world, "fail"), "project-trust hook-trust");
    approve_codex(&world);
    assert_eq!(names(&world, "fail"), "");

    edit_json(&world, CODEX_HOOKS, |settings| {
        settings["hooks"]["Stop"].as_array_mut().unwrap().insert(0, theirs.clone());
        settings["hooks"]["PreToolUse"].as_array_mut().unwrap().push(theirs.clone());
    });
    assert!(checks(&world, "fail")[0]["message"].as_str().unwrap().contains("skips 1 of our 12"));
    approve_codex(&world);
    world.sh("interlinked uninstall-hooks");
    let left = json!({ "PreToolUse": [{ "hooks": [] }, theirs], "Stop": [theirs] });
    assert_eq!(read_json(&world, CODEX_HOOKS)["hooks"], left);
}

#[test]
fn codex_in_a_linked_worktree_needs_the_main_checkout_enabled() {
    let mut world = world();
    world.sh("git worktree add -q ../twin");
    world.project = world.home.join("code/twin");
    assert!(world.sh("! interlinked enable --client codex").contains("NOT GUARDED"));
    assert_eq!(names(&world, "fail"), "project-trust worktree");
    world.sh(checks(&world, "fail")[1]["fix"].as_str().unwrap());
    assert_eq!(names(&world, "fail"), "project-trust hook-trust");
}

#[test]
fn a_closed_pipe_does_not_turn_failure_into_success() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let world = world();
    let output = world.command("interlinked").arg("doctor").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(1), &b""[..]));
}

#[test]
fn names_what_the_typescript_tool_left_without_effect() {
    let world = world();
    let wanted = json!({
        "semgrep": { "enabled": true }, "gitleaks": { "enabled": false },
        "typescript": { "enabled": true },
    });
    world.write(".interlinked/guard-rules.json", json!({ "quality_checks": wanted }).to_string());
    world.write(".interlinked/config.json", r#"{"server_url": "https://team.example"}"#);
    for skill in ["setup", "of-ours"] {
        world.write(&format!(".claude/skills/interlinked-{skill}/SKILL.md"), "A page.\n");
    }
    world.sh("git add -A && git commit -qm old");
    let said = world.sh("interlinked enable --client claude");
    assert!(said.contains("are gone: delete .claude/skills/interlinked-setup\n"), "{said}");
    assert_eq!(names(&world, "warn"), "config config old-skills firing");
    let warnings = checks(&world, "warn");
    assert!(warnings[0]["fix"].as_str().unwrap().starts_with("take it out of .interlinked/"));
    assert!(warnings[1]["message"].as_str().unwrap().contains("semgrep: there is no such check"));
}

#[test]
fn names_a_failed_maintenance_until_one_succeeds() {
    let world = in_force();
    world.write(".interlinked/data.config.json", "{");
    world.sh("! interlinked data maintain --apply && rm .interlinked/data.config.json");
    assert_eq!(names(&world, "warn"), "maintenance firing firing");
    world.sh("interlinked data maintain --apply");
    assert_eq!(names(&world, "warn"), "firing firing");
}
