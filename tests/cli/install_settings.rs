//! People's files through an install and back.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;

use insta::assert_snapshot;
use interlinked_testkit::{Run, World};
use serde_json::json;

use crate::install_support::*;
use crate::support::{hook, world};

const FOREIGN: &str = r#"{
  "hooks": {
    "PreToolUse": [
      { "matcher": "Bash", "hooks": [{ "type": "command", "command": "echo interlinked-hook é" }] }
    ],
    "Stop": []
  },
  "description": "caf\u00e9"
}
"#;

fn forms() -> Vec<String> {
    let compact = serde_json::from_str::<serde_json::Value>(FOREIGN).unwrap().to_string();
    let edited = [
        FOREIGN.replace("  ", "\t"),
        FOREIGN.replace('\n', "\r\n"),
        format!("\u{feff}{FOREIGN}"),
        format!("// mine\n{}", FOREIGN.replace("[]", "[ /* later */ ] // none")),
        FOREIGN.replace("}] }\n", "}] },\n"),
        compact,
    ];
    let small = [FOREIGN, "", "\n", "{}", "// only a note", r#"{"hooks": null}"#, "\u{feff}"];
    edited.into_iter().chain(small.map(Into::into)).collect()
}

fn with_both(text: &str) -> World {
    let world = world();
    world.write(CLAUDE_LOCAL, text);
    world.write(CODEX_HOOKS, text);
    world
}

#[test]
fn every_form_of_file_comes_back_byte_for_byte() {
    for text in forms() {
        let world = with_both(&text);
        world.sh(&format!("chmod 600 {CLAUDE_LOCAL}"));
        leaves_no_trace(&world, || {
            world.sh(ENABLE);
            let after = world.read(CLAUDE_LOCAL);
            let mut written = after.chars();
            let mut kept = text.replace("null", "");
            kept.retain(|c| !c.is_whitespace());
            assert!(kept.chars().all(|c| written.any(|w| w == c)), "{text:?} lost text: {after}");
            if text.contains("\r\n") {
                assert_eq!(after.matches('\n').count(), after.matches("\r\n").count());
            }
            assert!(!text.contains('\t') || !after.contains("\n "), "{after}");
            assert_eq!(world.path(CLAUDE_LOCAL).metadata().unwrap().mode() & 0o777, 0o600);
            for file in [CLAUDE_LOCAL, CODEX_HOOKS] {
                assert!(command(&world, file, "PreToolUse").contains("--wrapped"));
            }
            leaves_no_trace(&world, || world.sh(ENABLE));
            world.sh("interlinked uninstall-hooks");
        });
    }
}

#[test]
fn a_symlink_stays_a_symlink() {
    for target_exists in [true, false] {
        let world = world();
        world.sh("mkdir .claude ~/dotfiles");
        world.sh(&format!("ln -s ../../../dotfiles/claude.json {CLAUDE_LOCAL}"));
        if target_exists {
            world.write("~/dotfiles/claude.json", FOREIGN);
        }
        leaves_no_trace(&world, || {
            assert!(world.sh(ENABLE).contains("leads from there to ~/dotfiles/claude.json"));
            assert!(world.path(CLAUDE_LOCAL).is_symlink());
            assert!(command(&world, "~/dotfiles/claude.json", "Stop").contains("--wrapped"));
            world.sh("interlinked uninstall-hooks");
        });
    }
}

#[test]
fn two_scopes_linked_to_one_file_keep_their_entries() {
    let world = world();
    world.write(CLAUDE_TEAM, "{}");
    world.sh(&format!("ln -s settings.json {CLAUDE_LOCAL}"));
    leaves_no_trace(&world, || {
        for scope in ["local", "project"] {
            world.sh(&format!("{ENABLE} --scope {scope}"));
            assert!(command(&world, CLAUDE_TEAM, "Stop").contains("--wrapped"));
        }
        world.sh("interlinked uninstall-hooks");
    });
}

#[test]
fn a_committed_link_cannot_make_us_create_a_file_elsewhere() {
    for link in [".interlinked", ".codex"] {
        let world = world();
        world.sh(&format!("ln -s ~/Documents {link} && git add {link} && git commit -qm link"));
        assert!(refused(&world, ENABLE).contains("committed symlink"));
    }
}

#[test]
fn later_edits_survive_a_refresh_and_an_uninstall() {
    let theirs = json!({ "hooks": [{ "type": "command", "command": "./lint" }] });
    let world = enabled();
    edit_json(&world, CLAUDE_LOCAL, |settings| {
        settings["model"] = "opus".into();
        settings["hooks"]["Stop"].as_array_mut().unwrap().insert(0, theirs.clone());
        settings["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = 1.into();
    });
    // Saved again by an editor, with nothing added.
    world.write(CODEX_HOOKS, read_json(&world, CODEX_HOOKS).to_string());
    let exclude = world.sh("grep -v -e interlinked -e json .git/info/exclude") + "*.swp\n";
    world.sh(&format!("echo '*.swp' >> .git/info/exclude && {REFRESH}"));
    world.sh("interlinked uninstall-hooks");
    let left = json!({ "hooks": { "Stop": [theirs] }, "model": "opus" });
    assert_eq!(world.read(CLAUDE_LOCAL), format!("{left:#}\n"));
    assert_eq!(world.read(".git/info/exclude"), exclude);
    assert!(!world.path(".codex").exists());
}

#[test]
fn a_file_that_cannot_be_used_stops_the_whole_install() {
    let said = |content: &[u8]| {
        let world = world();
        world.write(CODEX_HOOKS, content);
        refused(&world, ENABLE).replace("/world/home/code/shop/", "")
    };
    assert_snapshot!(said(b"{\n  \"a\": 1\n  \"b\": 2\n}"), @r#"
    error: cannot parse .codex/hooks.json: Expected comma at line 2, column 9
    hint: nothing was changed; fix the file and run the command again
    "#);
    let others: [&[u8]; 4] =
        [b"[]", br#"{"hooks":[]}"#, br#"{"hooks":{"Stop":5}}"#, b"\xff\xfe{\0"];
    let first_lines = others.map(|content| said(content).lines().next().unwrap().to_owned());
    assert_snapshot!(first_lines.join("\n"), @r#"
    error: cannot use .codex/hooks.json: its content must be an object
    error: cannot use .codex/hooks.json: `hooks` must be an object
    error: cannot use .codex/hooks.json: `hooks.Stop` must be a list
    error: cannot read .codex/hooks.json: it is UTF-16; save it as UTF-8
    "#);
}

#[test]
fn a_read_only_folder_rolls_back_what_was_already_written() {
    const NOBODY: u32 = 65534;
    let world = with_both(FOREIGN);
    let mut enable = world.command("/bin/sh");
    if world.root.metadata().unwrap().uid() == 0 {
        world.sh(&format!("chmod 755 ~/.. && chown -R {NOBODY} ~"));
        enable.uid(NOBODY).gid(NOBODY);
    }
    world.sh("chmod 555 .codex");
    let run = leaves_no_trace(&world, || Run::of(enable.args(["-c", ENABLE]), b""));
    world.sh("chmod 755 .codex");
    assert_eq!(run.code, Some(1));
    assert!(run.stderr.contains("cannot write") && run.stderr.contains(CODEX_HOOKS), "{run}");
}

#[test]
fn says_so_when_the_client_would_drop_the_file() {
    let world = with_both(&format!("\u{feff}{FOREIGN}"));
    let said = world.sh(ENABLE);
    assert!(
        said.contains(
            "Codex ignores .codex/hooks.json and every hook in it, because it has a byte"
        )
    );
    assert_eq!(said.matches("NOT GUARDED").count(), 1, "{said}");
    let run = world.run(&format!("{ENABLE} --json"), "");
    assert!(run.json()["ok"] == false && run.stderr.starts_with("warning: not guarded"), "{run}");
}

#[test]
fn codex_hooks_are_switched_on_only_when_something_is_in_the_way() {
    let on = "[features]\nhooks = true\n";
    for (file, before, after) in [
        (CODEX_CONFIG, "model = 'x'\n", Some("model = 'x'\n")),
        (CODEX_CONFIG, "[features]\nhooks = false\n", Some(on)),
        (CODEX_CONFIG, "[features]\nhooks = true\n[features]\ncodex_hooks = false\n", Some(on)),
        ("~/.codex/config.toml", "[features]\nhooks = false\n", Some(on)),
        ("~/.codex/config.toml", "[other]\nhooks = false\n", None),
    ] {
        let world = world();
        world.write(file, before);
        world.sh("git add -A && git commit -qm config --allow-empty");
        leaves_no_trace(&world, || {
            world.sh(ENABLE);
            assert_eq!(std::fs::read_to_string(world.path(CODEX_CONFIG)).ok().as_deref(), after);
            assert!(!world.sh("git --no-optional-locks status --porcelain").contains("??"));
            leaves_no_trace(&world, || world.sh(ENABLE));
            world.sh("interlinked uninstall-hooks");
        });
    }
}

#[test]
fn a_failed_repair_fails_the_install() {
    let world = world();
    world.write(CODEX_CONFIG, "[features]\nhooks = false\nmodel = \n");
    assert_snapshot!(refused(&world, ENABLE), @r#"
    error: cannot turn Codex's hooks on in /world/home/code/shop/.codex/config.toml: string values must be quoted, expected literal string at line 3, column 9
    hint: nothing was changed; fix the file and run the command again
    "#);
    let run = world.run("interlinked install-hooks --runner codex --json", "");
    assert_eq!(run.json(), json!({ "ok": false, "post_install_failures": ["codex"] }));
}

#[test]
fn no_copy_of_a_token_in_the_settings_is_kept() {
    let world = world();
    world.write(CLAUDE_LOCAL, r#"{"hooks": null, "env": {"API_TOKEN": "hush"}}"#);
    leaves_no_trace(&world, || {
        world.sh(ENABLE);
        assert_eq!(world.sh("grep -rl hush ."), format!("./{CLAUDE_LOCAL}\n"));
        world.sh("interlinked uninstall-hooks");
    });
}

#[test]
fn enable_fails_while_the_client_has_its_hooks_switched_off() {
    let world = world();
    world.write(CLAUDE_TEAM, r#"{"disableAllHooks": true}"#);
    let run = world.run(ENABLE, "");
    assert!(run.code == Some(1) && run.stderr.contains("disableAllHooks"), "{run}");
}

#[test]
fn a_committed_link_for_our_folder_gets_nothing_written_behind_it() {
    let world = world();
    world.sh("ln -s ~/Documents .interlinked && git add .interlinked && git commit -qm link");
    leaves_no_trace(&world, || hook(&world, "codex", "Stop", json!({})));
    for line in ["interlinked mode strict", "interlinked rules disable git.discard"] {
        assert!(refused(&world, line).contains("committed symlink"));
    }
    assert!(world.sh("interlinked status").contains("NOT recording: a committed symlink"));
}

#[test]
fn a_teams_own_gitignore_in_our_folder_exposes_no_runtime_file() {
    let world = world();
    world.write(".interlinked/.gitignore", "*.local.json\n");
    world.sh("git add .interlinked && git commit -qm ignore");
    leaves_no_trace(&world, || world.sh(&format!("{ENABLE} && interlinked uninstall-hooks")));
    world.sh(ENABLE);
    hook(&world, "codex", "Stop", json!({}));
    world.write(".interlinked/config.json", "{}");
    for line in ["true", "interlinked uninstall-hooks"] {
        world.sh(line);
        assert_eq!(world.sh("git status --porcelain"), "?? .interlinked/config.json\n");
    }
}
