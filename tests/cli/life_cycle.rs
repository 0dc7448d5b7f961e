//! Setting up and switching off: the wizard, `init`, `setup`, `disable`, `clean` and `reset`.

use std::time::Duration;

use insta::assert_snapshot;
use interlinked_testkit::{Run, World};
use jiff::Timestamp;
use serde_json::json;

use crate::install_support::*;
use crate::server::Site;
use crate::support::{bash, hook, payload, world};

const MARKER: &str = ".interlinked/guard-disabled.local.json";
const PERSONAL: &str = ".interlinked/config.local.json";

/// Runs a command on a terminal of its own, at which `answers` are typed.
fn at_terminal(world: &World, line: &str, answers: &str) -> Run {
    use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
    let keyboard = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    grantpt(&keyboard).and_then(|()| unlockpt(&keyboard)).unwrap();
    let terminal = ptsname(&keyboard, Vec::new()).unwrap().into_string().unwrap();
    // Held open, so that what is typed ahead waits for the program.
    let flags = rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY;
    let _screen = rustix::fs::open(&terminal, flags, rustix::fs::Mode::empty()).unwrap();
    rustix::io::write(&keyboard, answers.as_bytes()).unwrap();
    world.run(&format!("{line} <{terminal} 2>{terminal}"), "")
}

fn guard(world: &World) -> String {
    world.sh("interlinked status --short").trim().into()
}

/// Whether the installed command lets a wipe of the home through. The call is only data.
fn lets_all_through(world: &World) -> bool {
    let call = payload(world, "PreToolUse", bash("rm -rf ~"));
    !world.run(&command(world, CLAUDE_LOCAL, "PreToolUse"), call).stdout.contains("deny")
}

#[test]
fn alone_it_prints_help_or_sets_up_or_shows_the_status() {
    let world = world();
    let help = world.sh("interlinked -h");
    leaves_no_trace(&world, || {
        assert_eq!(world.sh("interlinked"), help);
        assert_eq!(at_terminal(&world, "cd ~ && interlinked", "").stdout, help);
        for gives_up in ["claude\n\nno\n", "claude\n\x04"] {
            assert_eq!(at_terminal(&world, "interlinked", gives_up).code, Some(1));
        }
    });
    let run = at_terminal(&world, "interlinked", "clod\nClaude\nharsh\nstrict\n\n");
    assert!(run.stdout.contains("`rm -rf ~` is stopped"), "{run}");
    assert_eq!(guard(&world), "in force (strict)");
    assert_eq!(world.sh("git status --porcelain"), "");
    assert!(at_terminal(&world, "interlinked", "").stdout.starts_with("Guard"));
}

#[test]
fn the_wizards_defaults_are_those_of_enable() {
    let world = world();
    world.sh("mkdir ~/.claude");
    let run = at_terminal(&world, "PATH=~/../bin:/bin interlinked init", "\n\n\n");
    assert_eq!(guard(&world), "in force (balanced)", "{run}");
    assert_eq!(world.sh("ls .interlinked"), "installer-manifest.json\n");
}

#[test]
fn init_asks_nothing_in_a_script() {
    let world = world();
    assert!(refused(&world, "INTERLINKED_CLIENTS=clod interlinked init").contains("\"clod\""));
    leaves_no_trace(&world, || world.sh("interlinked init --client codex --agent a --dry-run"));
    let run =
        at_terminal(&world, "INTERLINKED_CLIENTS=claude interlinked init -y --agent scout", "");
    assert_eq!(guard(&world), "in force (balanced)", "{run}");
    hook(&world, "claude-code", "PreToolUse", bash("ls"));
    assert!(world.sh("interlinked logs").contains("scout"));
}

#[test]
fn setup_stores_settings_and_never_shows_the_token() {
    let world = world();
    let setup = "interlinked setup --client claude";
    for bad in ["--server example.com", "--sync-mode often", "--agent ' '", "--token -"] {
        assert!(refused(&world, &format!("{setup} {bad}")).contains(" takes "), "{bad}");
    }
    world.write(PERSONAL, "{");
    assert!(refused(&world, &format!("{setup} --agent a")).contains("line 1"));

    world.write(PERSONAL, "{\n  // mine\n  \"agent_name\": \"old\"\n}\n");
    let site = Site::sqlite();
    let (token, server) = (site.add("ada", "shop"), site.serve("--auth"));
    let line = format!("{setup} --server {} --sync-mode Manual --token -", server.url);
    let dry = leaves_no_trace(&world, || world.run(&format!("{line} --dry-run"), &token));
    let wrong = world.run(&line, "made-up\n");
    assert!(wrong.code == Some(1) && wrong.stderr.contains("the hooks are installed"), "{wrong}");
    let real = world.run(&line, &token);
    assert!(!format!("{dry}{real}").contains(&token) && real.code == Some(0), "{real}");
    let id = site.admin("workspace list")["workspaces"][0]["id"].to_string();
    assert_snapshot!(world.read(PERSONAL).replace(&server.url, "URL").replace(&id, "ID"), @r#"
    {
      // mine
      "agent_name": "old",
      "server_url": "URL",
      "sync_mode": "manual",
      "workspace_id": ID
    }
    "#);
    let overridden = world.run(&format!("INTERLINKED_AGENT_NAME=b {setup} --agent a"), "");
    assert!(overridden.stderr.contains("another agent_name, which wins"), "{overridden}");
}

#[test]
fn until_takes_durations_and_dates_in_the_future() {
    let world = enabled();
    let end = |when: &str| -> Timestamp {
        let line = format!("TZ=XXX-9 interlinked disable --json --until '{when}'");
        world.run(&line, "").json()["expires_at"].as_str().expect(when).parse().unwrap()
    };
    for (when, minutes) in [("30m", 30), ("1.5h", 90), ("2d", 2880), ("1w", 10_080)] {
        let away = end(when).duration_since(Timestamp::now()).as_secs_f64() / 60.0;
        assert_eq!(away.round(), f64::from(minutes), "{when}");
    }
    assert_eq!(end("2999-03-04 17:00").to_string(), "2999-03-04T08:00:00.999Z");
    assert_eq!(end("2999-03-04T17:00-02:00").to_string(), "2999-03-04T19:00:00.999Z");
    for bad in ["soon", "5", "", "0m", "2h ago", "2001-01-01", "99999w9999y"] {
        refused(&world, &format!("interlinked disable --until '{bad}'"));
    }
}

#[test]
fn a_stand_down_ends_by_itself_also_while_the_hook_is_broken() {
    let world = enabled();
    for spoil in ["true", "rm ~/../bin/interlinked-hook"] {
        world.sh(&format!("{spoil} && interlinked disable --until 1h --by sam --reason demo"));
        assert!(lets_all_through(&world), "{spoil}");
        assert!(guard(&world).starts_with("stood down by sam until 2"));
        world.sh("interlinked disable --until 1ms");
        let end = read_json(&world, MARKER)["expires_at"].as_str().unwrap().parse().unwrap();
        while Timestamp::now() <= end {
            std::thread::sleep(Duration::from_millis(20));
        }
        assert!(!lets_all_through(&world), "{spoil}");
    }
}

#[test]
fn a_team_marker_counts_for_its_author_and_whoever_trusts_it() {
    let mut world = enabled();
    world.sh("interlinked disable --team && git add -A && git commit -qm off");
    assert!(lets_all_through(&world));
    let shorter = world.run("interlinked disable --until 1h", "");
    assert!(shorter.stderr.contains("guard-disabled.json keeps the guard off after that"));
    world.sh(ENABLE);
    assert!(!lets_all_through(&world));
    assert_eq!(world.sh("git status --porcelain"), "");

    world.sh("git clone -q . ../clone");
    world.project = world.home.join("code/clone");
    world.sh(ENABLE);
    assert!(!lets_all_through(&world));
    world.sh("interlinked trust");
    assert!(lets_all_through(&world));
}

/// Enabled, with settings, a log, a waiting code and a checkpoint.
fn used(world: &World) {
    world.sh(&format!("{ENABLE} --agent scout && echo draft > draft.txt"));
    let asked = hook(world, "claude-code", "PreToolUse", bash("rm draft.txt"));
    assert!(asked.stdout.contains("Saved first"), "{asked}");
    world.sh("rm draft.txt");
}

#[test]
fn clean_deletes_only_what_is_stale_and_only_with_force() {
    let world = world();
    used(&world);
    world.sh("find .interlinked .git/interlinked -type f -exec touch -t 200101010000 {} +");
    world.write(".interlinked/.interlinked-Young1", "");
    leaves_no_trace(&world, || {
        world.write(MARKER, r#"{"disabled":true,"expires_at":"2001-01-01T00:00:00Z"}"#);
        let code = world.sh("cat .git/interlinked/asks/*");
        let mut code: serde_json::Value = serde_json::from_str(&code).unwrap();
        code["at"] = json!("2001-01-01T00:00:00Z");
        world.write(".git/interlinked/asks/00000000.asked", code.to_string());
        world.sh("touch -t 200101010000 .interlinked/.interlinked-a1B2c3");
        assert_snapshot!(leaves_no_trace(&world, || world.sh("interlinked clean")), @r"
        .git/interlinked/asks/00000000.asked    an expired code for `allow`
        .interlinked/.interlinked-a1B2c3        a write that never finished
        .interlinked/guard-disabled.local.json  a stand-down that is over
        Dry run. To delete these, run: interlinked clean --force
        The record and the checkpoints stay.
        ");
        assert!(world.sh("interlinked clean --force").contains("Deleted 3 of 3."));
    });
}

#[test]
fn reset_keeps_the_evidence_unless_told_to_purge() {
    let world = world();
    used(&world);
    let log = world.read(".interlinked/activity.jsonl");
    assert!(refused(&world, "interlinked reset --purge").contains("reset --force --purge"));
    let declined =
        leaves_no_trace(&world, || at_terminal(&world, "interlinked reset --force --purge", "\n"));
    let listed = declined.stdout.split_once("Deletes for good:\n").unwrap().1;
    assert!(listed.contains("activity.jsonl") && listed.contains("checkpoints: 1"), "{listed}");

    world.sh("interlinked reset --force");
    assert!(guard(&world).starts_with("not enabled"));
    assert!(!world.path(PERSONAL).exists() && !world.path(".claude").exists());
    assert_eq!(world.read(".interlinked/activity.jsonl"), log);
    assert_eq!(world.sh("git for-each-ref refs/interlinked").lines().count(), 1);
    assert_eq!(world.sh("git status --porcelain"), "");

    world.sh("interlinked reset --force --purge");
    assert_eq!(world.sh("git for-each-ref refs/interlinked"), "");
    assert!(!world.path(".interlinked").exists() && !world.path(".git/interlinked").exists());
    assert_eq!(world.sh("interlinked reset --force"), "Nothing of ours is here.\nDone.\n");
}

#[test]
fn a_purge_spares_committed_files_and_folders_that_are_not_ours_alone() {
    let world = world();
    world.write(".interlinked/guard-rules.json", "{}");
    world.write(".interlinked/notes/why.md", "Ours.");
    world.sh("git add .interlinked && git commit -qm rules");
    world.sh(&format!("{ENABLE} --data-dir ~/Documents"));
    hook(&world, "claude-code", "PreToolUse", bash("ls"));
    assert!(world.sh("interlinked reset --force --purge").contains("~/Documents/activity.jsonl"));
    world.sh(&format!(
        "export INTERLINKED_HOME=~/Documents; {ENABLE}; interlinked reset --force --purge"
    ));
    world.sh("ls ~/Documents/thesis.txt ~/Documents/activity.jsonl");
    assert_eq!(world.sh("git status --porcelain"), "");
}

#[test]
fn an_agent_cannot_weaken_the_guard_with_these_commands() {
    let world = enabled();
    let rule = |command: &str| {
        let mut test = world.command("interlinked");
        Run::of(test.args(["harness", "test", "--json", command]), b"").json()["rule"].take()
    };
    let weakens = rule("interlinked disable");
    assert!(weakens.is_string());
    for command in [
        "interlinked disable --until 5m --team --by me",
        "interlinked --json disable --uninstall",
        "interlinked reset --force --purge",
        "interlinked clean --force",
        "interlinked init",
        "interlinked init -y --data-dir=/tmp/elsewhere",
        "interlinked enable --server https://hub.example",
        "interlinked setup --agent help --sync-mode local",
        "interlinked setup --token made-up",
    ] {
        assert_eq!(rule(command), weakens, "{command}");
    }
    assert!(rule("echo {} > .claude/interlinked-session.json").is_string());
    for command in ["", "clean", "init -y", "enable", "setup --client codex", "doctor --fix"] {
        assert!(rule(&format!("interlinked {command}")).is_null(), "{command}");
    }
}

#[test]
fn a_nested_repository_is_a_project_of_its_own() {
    let world = enabled();
    world.sh("git init -q vendor/lib && git worktree add -q linked");
    for inner in ["vendor/lib", "linked"] {
        world
            .sh(&format!("cd {inner} && interlinked disable && interlinked reset --force --purge"));
        assert_eq!(world.run(&format!("interlinked -C {inner} doctor"), "").code, Some(1));
        assert!(!lets_all_through(&world) && world.path(MANIFEST).exists());
    }
    world.sh("cd src && interlinked disable");
    assert!(lets_all_through(&world));
}
