//! `harness conformance` and `capabilities` with a stand-in for a client that never gets going.
//! What they make of real clients is in `real_clients/conformance.rs`.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use interlinked_testkit::{Run, World};
use rustix::process::{Pid, Signal, kill_process, test_kill_process};
use serde_json::{Value, json};

use crate::support::{bash, hook, world};

const STORE: &str = "~/.local/state/interlinked/conformance/claude-code";

/// A world whose `bin` is a whole `PATH`, so that no client of this machine is found.
fn sealed() -> World {
    let world = world();
    world.sh("mkdir ~/../tmp && for p in env git sleep; do ln -s $(which $p) ~/../bin; done");
    world
}

/// Puts a script in place of Claude Code. `turn` is what it does when it is not asked its version.
fn stand_in(world: &World, version: &str, turn: &str) {
    let script = format!("#!/bin/sh\n[ \"$1\" = --version ] && {{ {version}; exit; }}\n{turn}\n");
    assert_eq!(world.run("cat >~/../bin/claude && chmod +x ~/../bin/claude", script).code, Some(0));
}

fn line(arguments: &str) -> String {
    format!("cd ~/.. && export PATH=$PWD/bin TMPDIR=$PWD/tmp && cd - >/dev/null && {arguments}")
}

fn harness(world: &World, arguments: &str) -> Run {
    world.run(&line(&format!("interlinked harness {arguments}")), "")
}

fn claude(world: &World) -> Value {
    harness(world, "capabilities --json").json()["clients"][0].take()
}

fn scratch_folders(world: &World) -> usize {
    fs::read_dir(world.root.join("tmp")).unwrap().count()
}

#[test]
fn a_client_that_cannot_be_found_or_driven_is_named() {
    let world = sealed();
    for (arguments, cause) in [
        ("", "found no client to try\nhint: put one of these on the PATH: claude, codex"),
        ("--client cursor", "no way yet to run Cursor on a scripted model\nhint: "),
        ("--client codex", "`codex` is not on the PATH\nhint: install it"),
    ] {
        let run = harness(&world, &format!("conformance {arguments}"));
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{run}");
    }
}

#[test]
fn a_repository_cannot_supply_the_client() {
    let world = sealed();
    stand_in(&world, "echo 1.0.0", "");
    world.sh("mv ~/../bin/claude .");
    let run = world.run(&line("PATH=.::$PATH interlinked harness conformance"), "");
    assert!(run.stderr.contains("found no client"), "{run}");
}

#[test]
fn the_client_gets_nothing_of_the_persons_but_the_path() {
    let world = sealed();
    let seen = format!("env >>{}/seen", world.root.display());
    stand_in(&world, &format!("{seen}; echo 1.0.0"), &seen);
    let variables = "ANTHROPIC_API_KEY=theirs CLAUDE_CONFIG_DIR=theirs SSH_AUTH_SOCK=theirs";
    world.run(&line(&format!("{variables} interlinked harness conformance")), "");

    let seen = world.read("~/../seen");
    assert_eq!(seen.matches("ANTHROPIC_BASE_URL=http://127.0.0.1:").count(), 3, "{seen}");
    assert!(!seen.contains("theirs") && !seen.contains(world.home.to_str().unwrap()), "{seen}");
    assert!(!world.path("~/.claude").exists() && !world.path(".interlinked").exists());
    assert_eq!(scratch_folders(&world), 0);
}

#[test]
fn a_client_that_does_nothing_passes_nothing() {
    let world = sealed();
    stand_in(&world, "echo 1.0.0", r"printf 'please \033[2Jlog in\n' >&2; exit 3");
    let run = harness(&world, "conformance");
    assert_eq!(run.code, Some(1));
    assert!(run.stdout.contains("claude exited with status 3; it printed: please"), "{run}");
    assert!(
        run.stdout.contains("NOT proven: Claude Code") && !run.stdout.contains('\x1b'),
        "{run}"
    );

    let report = harness(&world, "conformance --keep --json").json();
    let tried = &report["clients"][0];
    let probes = tried["result"]["probes"].as_array().unwrap();
    assert!(!probes.is_empty() && probes.iter().all(|probe| probe["status"] == "untested"));
    assert!(
        world
            .read(&format!("{}/working-hook.output.txt", tried["kept"].as_str().unwrap()))
            .contains("log in")
    );
    assert_eq!(claude(&world)["conformance"]["state"], "failed");
}

#[test]
fn a_client_that_does_not_start_gets_no_result() {
    let world = sealed();
    stand_in(&world, "echo 'no tool 1.2 in this home' >&2; false", "");
    let run = harness(&world, "conformance --json");
    let tried = &run.json()["clients"][0];
    assert_eq!((run.code, &tried["result"]), (Some(1), &Value::Null));
    assert!(tried["error"].as_str().unwrap().contains("no tool 1.2 in this home"), "{run}");
    assert!(tried["fix"].as_str().unwrap().contains("shim"), "{run}");
    assert!(!world.path(STORE).exists());
}

#[test]
fn a_client_that_hangs_is_given_up_on() {
    let world = sealed();
    stand_in(&world, "echo 1.0.0", "sleep 600");
    let run = harness(&world, "conformance --timeout 1");
    assert!(run.code == Some(1) && run.stdout.contains("claude did not finish in 1 s"), "{run}");
}

#[test]
fn an_interrupt_ends_the_client_and_leaves_nothing() {
    let world = sealed();
    let noted = world.root.join("pid");
    stand_in(&world, "echo 1.0.0", &format!("echo $$ >{}; exec sleep 600", noted.display()));
    let mut command = world.command("/bin/sh");
    command.args(["-c", &line("exec interlinked harness conformance")]).stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let started = Instant::now();
    let client = loop {
        if let Some(pid) = fs::read_to_string(&noted).ok().and_then(|id| id.trim().parse().ok()) {
            break Pid::from_raw(pid).unwrap();
        }
        assert!(started.elapsed() < Duration::from_secs(120), "the client never started");
        std::thread::sleep(Duration::from_millis(10));
    };
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(test_kill_process(client).is_err(), "the client lives on");
    assert_eq!((scratch_folders(&world), world.path(STORE).exists()), (0, false));
}

#[test]
fn installed_and_firing_are_not_proven() {
    let world = sealed();
    stand_in(&world, "echo 1.0.0", "");
    let stage = || {
        let claude = claude(&world);
        json!([
            claude["installed"]["intact"],
            claude["firing"]["event"],
            claude["conformance"]["state"]
        ])
    };
    assert_eq!(stage(), json!([null, null, "unproven"]));
    world.sh("interlinked enable --client claude");
    assert_eq!(stage(), json!([true, null, "unproven"]));
    hook(&world, "claude-code", "PreToolUse", bash("ls"));
    assert_eq!(stage(), json!([true, "PreToolUse", "unproven"]));
    world.write(".claude/settings.local.json", "{}");
    assert_eq!(stage(), json!([false, "PreToolUse", "unproven"]));
    assert!(harness(&world, "capabilities").stdout.contains("local, DAMAGED"));
}

#[test]
fn a_result_counts_only_for_what_was_tried() {
    let world = sealed();
    let summary = || claude(&world)["conformance"]["summary"].take();
    stand_in(&world, "echo 1.0.0", "");
    harness(&world, "conformance");
    let file = format!("{STORE}/1.0.0.json");
    let mut good: Value =
        serde_json::from_str(&world.read(&file).replace("untested", "pass")).unwrap();
    good["problems"] = json!([]);
    world.write(&file, good.to_string());
    assert_eq!(summary(), "proven for 1.0.0");

    stand_in(&world, "echo 1.1.0", "");
    assert_eq!(summary(), "unproven: 1.1.0 was not tried, only 1.0.0");
    harness(&world, "conformance");
    assert_eq!(summary(), "FAILED for 1.1.0");
    stand_in(&world, "echo 1.0.0", "");
    assert_eq!(summary(), "proven for 1.0.0");

    for (field, value) in [("hook_version", json!("0.0.1")), ("probes", json!([good["probes"][0]]))]
    {
        let mut stale = good.clone();
        stale[field] = value;
        world.write(&file, stale.to_string());
        assert_eq!(summary(), "unproven: 1.0.0 was tried with another release of interlinked");
    }
    for (text, cause) in [("{", "EOF"), (r#"{"version": 2}"#, "its format is version 2")] {
        world.write(&file, text);
        let run = harness(&world, "capabilities");
        assert!(run.stderr.contains("1.0.0.json") && run.stderr.contains(cause), "{run}");
        assert!(run.code == Some(0) && run.stdout.contains("1.0.0 was not tried"), "{run}");
    }
}
