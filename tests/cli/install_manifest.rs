//! The manifest, and taking over from the TypeScript tool.

use insta::assert_snapshot;
use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::install_support::*;
use crate::support::world;

fn row(world: &World, runner: &str, scope: &str, settings: &str) -> Value {
    json!({
        "runner": runner, "scope": scope, "settings_path": world.path(settings),
        "added_paths": ["hooks.PreToolUse[0]"], "binary_path": "/opt/cli/dist/hook-entry.js",
        "installed_at": "2026-03-04T09:15:02.120Z", "schema_version": "1",
    })
}

fn write_manifest(world: &World, rows: &[Value]) {
    world.write(MANIFEST, json!({ "schema_version": "1", "entries": rows }).to_string());
}

fn group(command: &str) -> Value {
    json!({ "matcher": "", "hooks": [{ "type": "command", "command": command }] })
}

fn typescript_group(event: &str) -> Value {
    group(&format!(
        "if test -s '/opt/cli/dist/hook-entry.js'; then node '/opt/cli/dist/hook-entry.js' \
         --runner 'claude-code' --event '{event}'; else echo 'missing; sorry' >&2; exit 1; fi"
    ))
}

#[test]
fn takes_over_the_typescript_tools_entries_in_place() {
    for has_manifest in [true, false] {
        let world = world();
        let legacy = group("node .interlinked/hooks/interlinked-activity.mjs || true");
        let hooks = json!({
            "PreToolUse": [group("./first"), typescript_group("PreToolUse"), group("./last")],
            "FileChanged": [typescript_group("FileChanged")],
            "Stop": [legacy],
        });
        world.write(CLAUDE_TEAM, format!("{:#}", json!({ "hooks": hooks })));
        let gemini = row(&world, "gemini-cli", "project", ".gemini/settings.json");
        if has_manifest {
            write_manifest(&world, &[row(&world, "claude-code", "project", CLAUDE_TEAM), gemini]);
        }
        let said = world.sh("interlinked enable --client claude");
        if has_manifest {
            assert_snapshot!(said, @"
            Claude Code: 17 hooks installed in .claude/settings.json (project scope)
              self-test: `echo hello` passes and `rm -rf ~` is stopped
            Skills for the agents: .claude/skills, .agents/skills

            This replaces the TypeScript tool's hooks. These protections lapse:
              - the package allowlist and pinned-install checks
              - checks of code before it is written, and most of the heuristic ones after
              - sequence rules, such as a secret read followed by a network call
              - baseline and ratchet protection
              - the ban on shell writes to source files, and on printing large files
              - the bans on deleting lockfiles, migrations and CI files that git holds
              - limits on resource use and background processes

            The TypeScript tool's hooks stay for: gemini-cli
            ");
            assert_eq!(read_json(&world, MANIFEST)["entries"][1]["runner"], "gemini-cli");
        }
        assert!(said.contains("package allowlist") && !world.path(CLAUDE_LOCAL).exists());
        let gates = read_json(&world, CLAUDE_TEAM)["hooks"]["PreToolUse"].take();
        assert_eq!((&gates[0], &gates[2]), (&group("./first"), &group("./last")));
        assert_eq!(gates[1]["hooks"][0]["onFailure"], "block");
        assert!(!world.read(CLAUDE_TEAM).contains("node "));

        world.sh("interlinked uninstall-hooks");
        let left = json!({ "hooks": { "PreToolUse": [group("./first"), group("./last")] } });
        assert_eq!(read_json(&world, CLAUDE_TEAM), left);
    }
}

#[test]
fn a_corrupt_manifest_refuses_and_keeps_its_bytes() {
    let world = enabled();
    let good = world.read(MANIFEST);
    let refuses = || {
        for line in [ENABLE, REFRESH, "interlinked uninstall-hooks"] {
            assert!(refused(&world, line).contains("installer-manifest.json is corrupt"));
        }
        world.write(MANIFEST, &good);
    };
    for (key, value) in [
        ("runner", json!("vim")),
        ("runner", json!("codex")),
        ("scope", json!("global")),
        ("scope", json!("project")),
        ("settings_path", json!(world.path("~/.zshrc"))),
        ("added_paths", json!(["hooks.__proto__[0]"])),
        ("binary_path", json!("interlinked-hook")),
        ("installed_at", json!(null)),
        ("schema_version", json!(1)),
        ("post_install", json!("maybe")),
        ("artifact_kind", json!("managed-file")),
    ] {
        edit_json(&world, MANIFEST, |manifest| manifest["entries"][0][key] = value);
        refuses();
    }
    for text in ["", "[]", &good[..40], r#"{"schema_version":"2","entries":[]}"#] {
        world.write(MANIFEST, text);
        refuses();
    }
    world.write(MANIFEST, "{");
    assert_snapshot!(refused(&world, REFRESH), @r#"
    error: /world/home/code/shop/.interlinked/installer-manifest.json is corrupt: Unterminated object at line 1, column 1
    hint: nothing was changed; repair the file, or move it away and run `interlinked enable`, which finds the existing hook entries
    "#);
    world.sh("interlinked disable");
}

#[test]
fn a_copied_checkout_edits_only_itself() {
    let world = world();
    world.write(CLAUDE_LOCAL, "{ }");
    world.sh(ENABLE);
    leaves_no_trace(&world, || {
        world.sh(&format!("cp -R . ../copy && cd ../copy && {REFRESH}"));
        assert!(world.read(&format!("../copy/{MANIFEST}")).contains("/copy/.claude/"));
        world.sh("cd ../copy && interlinked uninstall-hooks");
        assert_eq!(world.read(&format!("../copy/{CLAUDE_LOCAL}")), "{ }");
        std::fs::remove_dir_all(world.path("../copy")).unwrap();
    });
}

#[test]
fn a_manifest_from_a_clone_chooses_neither_files_in_the_home_nor_programs() {
    let world = world();
    world.write("tools/interlinked-hook", "#!/bin/sh\ntouch ~/ran\n");
    let mut codex = row(&world, "codex", "project", CODEX_HOOKS);
    codex["binary_path"] = json!(world.path("tools/interlinked-hook"));
    write_manifest(&world, &[row(&world, "claude-code", "user", "~/.claude/settings.json"), codex]);
    world.sh("chmod +x tools/* && git add -A && git commit -qm manifest");
    assert_eq!(world.run("interlinked doctor", "").code, Some(1));
    world.sh("cp -R . ../copy && cd ../copy && interlinked enable --client claude");
    assert_eq!(world.run("interlinked -C ../copy doctor", "").code, Some(1));
    world.sh(REFRESH);
    approve_codex(&world);
    world.sh("interlinked doctor");
    assert!(!world.path("~/.claude").exists() && !world.path("~/ran").exists());
    assert!(!world.read(CODEX_HOOKS).contains("tools/"));
}
