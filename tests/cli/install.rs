//! `enable`, `install-hooks`, `uninstall-hooks` and `disable`, as commands.

use insta::assert_snapshot;
use serde_json::json;

use crate::install_support::*;
use crate::logs::{LOG, logged};
use crate::support::world;

const STATUS: &str = "git --no-optional-locks status --porcelain";

#[test]
fn enable_installs_tests_and_says_what_is_left() {
    let world = world();
    assert_snapshot!(world.run(ENABLE, ""), @"
    exit 0
    --- stdout
    Claude Code: 17 hooks installed in .claude/settings.local.json (local scope)
      self-test: `echo hello` passes and `rm -rf ~` is stopped
    Codex: 12 hooks installed in .codex/hooks.json (local scope)
      self-test: `echo hello` passes and `rm -rf ~` is stopped
    Skills for the agents: .claude/skills, .agents/skills

    Still to do:
      - Codex ignores .codex/ until you trust this project: start `codex` here and trust the folder
      - Codex skips 12 of our 12 hooks until you approve them: open /hooks in Codex and approve them
    ");
    assert_eq!(world.sh(STATUS), "");
    assert_eq!(world.sh("ls -A .interlinked"), ".gitignore\ninstaller-manifest.json\n");
    let again = leaves_no_trace(&world, || world.sh(ENABLE) + &world.sh(REFRESH));
    assert_eq!(again.matches("hooks unchanged").count(), 4, "{again}");
    assert_snapshot!(world.run("interlinked uninstall-hooks", ""), @r#"
    exit 0
    --- stdout
    Claude Code: hooks removed from .claude/settings.local.json
    Codex: hooks removed from .codex/hooks.json
    "#);
}

#[test]
fn clients_are_found_by_folder_or_program() {
    let found = |setup: &str| {
        let world = world();
        world.sh(setup);
        world.run("PATH=~/../bin; interlinked enable --dry-run --json", "")
    };
    for (setup, runner) in [
        ("mkdir .codex", "codex"),
        ("mkdir ~/.claude", "claude-code"),
        ("touch ~/../bin/codex ~/../bin/claude && chmod +x ~/../bin/codex", "codex"),
    ] {
        let clients = found(setup).json()["clients"].take();
        assert_eq!((&clients[0]["runner"], &clients[1]), (&json!(runner), &json!(null)), "{setup}");
    }
    assert_snapshot!(found("true"), @r#"
    exit 1
    --- stderr
    {"error":"found no coding agent in this project, your home or your PATH","details":"name the ones you use: --client claude,codex,gemini,copilot,cursor,opencode,pi,droid,grok,kimi,crush,windsurf,devin,antigravity"}
    "#);
}

#[test]
fn a_dry_run_writes_nothing_and_shows_the_true_diff() {
    let world = world();
    world.write(CLAUDE_LOCAL, "{\n  \"model\": \"opus\"\n}\n");
    world.write(CODEX_CONFIG, "[features]\nhooks = false\n");
    let dry = |line: &str| {
        let run = leaves_no_trace(&world, || world.run(&format!("{line} --dry-run --json"), ""));
        run.json()["diff"].as_str().unwrap().to_owned()
    };
    let files = format!("cat {CLAUDE_LOCAL} {CODEX_HOOKS} {CODEX_CONFIG} .git/info/exclude");
    let diff = dry(ENABLE);
    let shown = leaves_no_trace(&world, || world.sh(&format!("{ENABLE} --dry-run")));
    assert!(shown.starts_with(&diff[..200]) && shown.ends_with("nothing was written.\n"));

    // Git applies it to a copy, which must then equal what a real run writes.
    let patched = "cp -R . ~/../copy && cd ~/../copy && mv .git git && git apply -";
    let diff = diff.replace("/.git/info/", "/git/info/");
    let copy = world.run(&format!("{patched} && {}", files.replace(".git/", "git/")), diff);
    world.sh(ENABLE);
    assert_eq!(copy.stdout, world.sh(&files), "{}", copy.stderr);
    assert!(dry("interlinked uninstall-hooks").contains("--- a/.codex/hooks.json\n+++ /dev/null"));
}

#[test]
fn a_change_of_scope_moves_the_entries() {
    let world = world();
    world.write("~/.claude/settings.json", "{\"theme\": \"dark\"}");
    leaves_no_trace(&world, || {
        for (scope, holders, status) in [
            ("local", "code/shop/.claude/settings.local.json code/shop/.codex/hooks.json", ""),
            (
                "project",
                "code/shop/.claude/settings.json code/shop/.codex/hooks.json",
                "?? .claude/\n?? .codex/\n",
            ),
            ("user", ".claude/settings.json .codex/hooks.json", ""),
        ] {
            world.sh(&format!("{ENABLE} --scope {scope}"));
            let found = world.sh("cd ~ && grep -rl -e --wrapped . | cut -c3- | sort | xargs");
            assert_eq!((found.trim(), world.sh(STATUS).as_str()), (holders, status));
            leaves_no_trace(&world, || world.sh(&format!("{ENABLE} && {REFRESH}")));
        }
        world.sh("interlinked uninstall-hooks");
    });
}

#[test]
fn one_client_can_leave_while_the_other_stays() {
    let world = world();
    leaves_no_trace(&world, || {
        world.sh(ENABLE);
        world.sh("interlinked uninstall-hooks --runner claude-code");
        assert!(!world.path(".claude").exists());
        assert_eq!(read_json(&world, MANIFEST)["entries"][0]["runner"], "codex");
        assert_eq!(world.sh(STATUS), "");
        world.sh("interlinked uninstall-hooks");
        assert_eq!(world.sh("interlinked uninstall-hooks"), "No hooks were installed.\n");
    });
}

#[test]
fn the_clients_own_variables_move_their_home_folders() {
    let world = world();
    let with = "export CODEX_HOME=~/codex CLAUDE_CONFIG_DIR=~/claude;";
    leaves_no_trace(&world, || {
        world.sh(&format!("{with} {ENABLE} --scope user && ls ~/codex/hooks.json ~/claude/*.json"));
        world.sh(&format!("{with} interlinked uninstall-hooks"));
    });
}

#[test]
fn worktrees_and_subprojects_keep_their_own_exclusions() {
    let world = world();
    world.sh("git worktree add -q ../twin && mkdir -p 'a [b]/.interlinked'");
    world.sh(&format!("{ENABLE} && (cd 'a [b]' && {ENABLE}) && cd ../twin && {ENABLE}"));
    world.sh("interlinked uninstall-hooks");
    assert_eq!(world.sh(&format!("{STATUS}; cd ../twin; {STATUS}")), "");
    world.sh("(cd ../twin; interlinked uninstall-hooks); cd 'a [b]'; interlinked uninstall-hooks");
    assert!(!world.read(".git/info/exclude").contains("interlinked"));
}

#[test]
fn works_without_git() {
    let world = world();
    world.sh("mkdir -p ~/plain ~/.local/state/interlinked");
    leaves_no_trace(&world, || {
        world.sh(&format!("cd ~/plain && {ENABLE} && {REFRESH} && interlinked uninstall-hooks"));
    });
}

#[test]
fn runs_at_the_same_time_lose_nothing() {
    let world = world();
    let one = |client| format!("interlinked install-hooks --runner {client} || echo failed >&2 &");
    let run = world.run(&(["claude", "codex"].map(one).concat().repeat(3) + " wait"), "");
    assert_eq!(run.stderr, "");
    assert_eq!(read_json(&world, MANIFEST)["entries"].as_array().unwrap().len(), 2);
    assert_eq!(world.sh(STATUS), "");
}

#[test]
fn refuses_the_home_folder_and_a_hook_program_that_does_not_answer() {
    let world = world();
    assert_snapshot!(refused(&world, &format!("cd ~ && {ENABLE}")), @r#"
    error: the project would be your home folder, /world/home
    hint: run it in a repository, or mark a project's own folder with `mkdir .interlinked`
    "#);
    refused(&world, "cd ~ && interlinked disable");
    assert_snapshot!(refused(&world, REFRESH), @r#"
    error: there is no manifest entry to refresh
    hint: run `interlinked enable`
    "#);
    let other_name = refused(&world, "interlinked install-hooks --runner codex --binary /bin/sh");
    assert!(other_name.contains("must be named interlinked-hook"));
    world.sh("rm ~/../bin/interlinked-hook");
    assert_snapshot!(refused(&world, ENABLE), @r#"
    error: the hook program /world/bin/interlinked-hook is missing
    hint: reinstall both programs with `cargo install --locked --force --path .` in interlinked's source folder, then run the command again, or `interlinked install-hooks --refresh --preserve-mode`
    "#);
    world.sh("cd ~/../bin && touch interlinked-hook && chmod +x interlinked-hook");
    assert!(refused(&world, ENABLE).contains("interlinked-hook does not "));
}

#[test]
fn disable_stands_down_until_enable() {
    let world = enabled();
    let marker = ".interlinked/guard-disabled.local.json";
    leaves_no_trace(&world, || {
        assert_snapshot!(world.run("interlinked disable --reason 'a demo'", ""), @r#"
        exit 0
        --- stdout
        The guard is standing down: nothing is stopped or recorded in this project.
        Run `interlinked enable` to bring it back.
        "#);
        assert_eq!(read_json(&world, marker)["reason"], "a demo");
        assert_eq!(world.sh(STATUS), "");
        assert!(world.sh(REFRESH).contains("unchanged") && world.path(marker).exists());
        world.sh(&format!("{ENABLE} --dry-run && {ENABLE} && {ENABLE}"));
        assert_eq!(logged(&world, "", "type"), ["stand_down", "stand_down_end"]);
        assert_eq!(logged(&world, "--kind stand_down", "reason"), ["a demo"]);
        world.sh(&format!("interlinked audit verify && rm {LOG}"));
    });
}

#[test]
fn disable_uninstall_never_deletes_logs_or_team_config() {
    for (flag, personal) in [("", ""), ("--keep-config", " config.local.json")] {
        let world = enabled();
        for name in ["activity.jsonl", "config.json", "config.local.json"] {
            world.write(&format!(".interlinked/{name}"), "{}\n");
        }
        world.sh(&format!("interlinked disable && interlinked disable --uninstall {flag}"));
        let left = world.sh("ls -A .interlinked | xargs");
        assert_eq!(left, format!(".gitignore activity.jsonl config.json{personal}\n"));
        assert!(!world.path(".claude").exists() && !world.path(".codex").exists());
    }
}

#[test]
fn a_client_that_was_left_out_stays_out() {
    let world = world();
    world.sh("mkdir ~/.codex && interlinked enable --client claude");
    for command in ["enable", "setup", "init --yes", "install-hooks"] {
        let run = world.run(&format!("PATH=~/../bin:/bin interlinked {command}"), "");
        assert!(run.code == Some(0) && run.stderr.contains("enable --client codex\n"), "{run}");
        assert!(!world.path(CODEX_HOOKS).exists(), "{command}");
    }
}

#[test]
fn the_first_enable_lists_the_commands_that_the_settings_run() {
    let world = world();
    let config = json!({ "warm_up_commands": ["touch warm"], "vault_command": "echo\ncard" });
    let rules = json!({ "quality_checks": { "lint": { "command": "./lint" } } });
    world.write(".interlinked/config.local.json", config.to_string());
    world.write(".interlinked/guard-rules.json", rules.to_string());
    for flag in ["--dry-run", ""] {
        let said = world.sh(&format!("{ENABLE} {flag}"));
        for line in [
            "warm_up_commands in config.local.json: touch warm",
            r"vault_command in config.local.json: echo\ncard",
            "quality_checks in guard-rules.json: ./lint",
        ] {
            assert!(said.contains(line), "{said}");
        }
    }
    assert!(!world.sh(ENABLE).contains("touch warm"));
}
