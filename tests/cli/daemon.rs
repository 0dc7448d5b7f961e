//! The daemon's life. A daemon that a test leaves running exits when its scratch folder goes.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;

use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::support::{bash, eventually, hook, payload, world};

const SOCKET: &str = ".interlinked/harness.sock";

fn set_up() -> World {
    let world = world();
    world.sh("mkdir .interlinked");
    world
}

fn status(world: &World) -> Value {
    world.run("interlinked harness status --json", "").json()
}

fn start(world: &World) -> u64 {
    world.run("interlinked harness start --json", "").json()["pid"].as_u64().unwrap()
}

fn reasons(world: &World) -> Vec<String> {
    let ledger = std::fs::read_to_string(world.path(".interlinked/daemon-events.jsonl"));
    let reason = |line| Some(serde_json::from_str::<Value>(line).ok()?["reason"].as_str()?.into());
    ledger.unwrap_or_default().lines().filter_map(reason).collect()
}

fn claims(world: &World) -> usize {
    world.home.join(".local/state/interlinked/daemons").read_dir().map_or(0, Iterator::count)
}

fn crash(world: &World) -> u64 {
    let pid = start(world);
    world.sh(&format!("kill -9 {pid}"));
    eventually("it is dead", || status(world)["state"] == "stopped");
    pid
}

#[test]
fn it_starts_once_on_a_private_socket_and_leaves_nothing() {
    let world = set_up();
    let pid = start(&world);
    assert_eq!(start(&world), pid);
    assert_eq!(world.path(SOCKET).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_ne!(world.run("interlinked harness restart --json", "").json()["pid"], pid);
    world.sh("interlinked harness stop && interlinked harness stop");
    assert_eq!((reasons(&world), claims(&world)), (vec!["stopped".to_owned(); 2], 0));
    assert!(!world.path(SOCKET).exists());
}

#[test]
fn racing_starts_give_one_daemon() {
    let world = &set_up();
    let mut pids: Vec<_> = std::thread::scope(|scope| {
        let racers: Vec<_> = (0..8).map(|_| scope.spawn(|| start(world))).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).collect()
    });
    pids.dedup();
    assert_eq!(pids.len(), 1);
}

#[test]
fn a_long_path_is_no_obstacle() {
    let mut world = world();
    world.project = world.home.join("a folder with a long name/".repeat(8));
    world.write(".interlinked/config.json", "{}");
    start(&world);
    assert!(world.path(SOCKET).exists());
    assert_eq!(status(&world)["running"], true);
}

#[test]
fn a_failed_start_exits_78_and_says_why() {
    let world = set_up();
    world.write(SOCKET, "mine");
    for line in ["interlinked harness start", "interlinked harness start --no-daemon"] {
        let run = world.run(line, "");
        assert_eq!(run.code, Some(78), "{run:?}");
        assert!(run.stderr.contains("not a socket"), "{run:?}");
    }
    assert_eq!(reasons(&world), ["startup-failed"; 2]);
    assert_eq!((world.read(SOCKET).as_str(), claims(&world)), ("mine", 0));
}

#[test]
fn a_live_socket_is_left_and_a_dead_one_replaced() {
    let world = set_up();
    let listener = UnixListener::bind(world.path(SOCKET)).unwrap();
    assert_eq!(world.run("interlinked harness start", "").code, Some(78));
    world.sh("interlinked harness start --no-daemon && interlinked harness reap --force");
    assert_eq!(
        (reasons(&world), &status(&world)["state"]),
        (vec!["socket-taken".into()], &json!("foreign"))
    );
    drop(listener);
    // Another test's child may hold the listener between its fork and its exec.
    eventually("the socket is dead", || status(&world)["state"] == "stopped");
    start(&world);
}

#[test]
fn a_zombie_is_a_failure_and_only_it_is_reaped() {
    let world = set_up();
    world.sh(
        "git init -q ../twin && mkdir ../twin/.interlinked && interlinked -C ../twin harness start",
    );
    let pid = start(&world);
    world.sh(&format!("kill -STOP {pid}"));
    let run = world.run("interlinked harness status --json", "");
    assert_eq!((run.code, &run.json()["state"]), (Some(1), &json!("zombie")));

    let reaped = world.run("interlinked harness reap --force --json", "").json();
    assert_eq!(
        reaped["orphans"],
        json!([{ "pid": pid, "root": world.project, "reason": "it does not answer" }])
    );
    assert_eq!(status(&world)["state"], "stopped");
    assert!(world.sh("interlinked -C ../twin harness status").contains("is running"));
}

#[test]
fn a_hook_revives_a_crashed_one_and_lends_it_no_pipe() {
    let world = set_up();
    hook(&world, "claude-code", "SessionStart", json!({}));
    assert_eq!(claims(&world), 0, "there is no work for a daemon");
    let dead = crash(&world);
    // `cat` ends only once every copy of the pipe is closed.
    let line = "interlinked-hook --runner claude-code --event PreToolUse 7>&1 2>&1 | cat";
    assert_eq!(world.run(line, payload(&world, "PreToolUse", bash("ls"))).code, Some(0));
    eventually("it is back", || status(&world)["running"] == true);
    assert_ne!(status(&world)["pid"], dead);
}

#[test]
fn a_stand_down_ends_it_and_keeps_it_down() {
    let world = set_up();
    start(&world);
    world.sh("interlinked disable");
    eventually("it has left", || reasons(&world) == ["stood-down"] && claims(&world) == 0);
    crash(&world);
    hook(&world, "claude-code", "PreToolUse", bash("ls"));
    // A daemon that the hook had started would be found by this one, or would find it.
    world.sh("interlinked harness start --no-daemon --idle-timeout 2");
    assert_eq!(reasons(&world), ["stood-down", "idle"]);
}

#[test]
fn it_leaves_when_its_project_does() {
    let world = set_up();
    start(&world);
    std::fs::remove_dir_all(&world.project).unwrap();
    eventually("it has left", || claims(&world) == 0);
    assert!(!world.project.exists());
}

#[test]
fn it_restarts_when_its_program_is_whole_again() {
    let world = set_up();
    start(&world);
    let before = status(&world);
    world.sh(r#"cd "$(dirname "$(command -v interlinked)")" && cp interlinked new && mv new interlinked"#);
    eventually("it has restarted", || {
        let now = status(&world);
        now["running"] == true && now["started_at"] != before["started_at"]
    });
    assert_eq!(reasons(&world), ["program-replaced"]);
}

#[test]
fn reload_restarts_it_only_when_told_to() {
    let world = world();
    world.sh("interlinked enable --client claude");
    let pid = start(&world);
    world.sh("rm .claude/settings.local.json && interlinked reload");
    assert!(world.read(".claude/settings.local.json").contains("interlinked-hook"));
    assert_eq!(status(&world)["pid"], pid);
    assert_eq!(world.run("interlinked reload --force --json", "").json()["daemon_restarted"], true);
    assert_ne!(status(&world)["pid"], pid);
}

#[test]
fn latency_counts_each_event() {
    let world = set_up();
    for _ in 0..3 {
        hook(&world, "claude-code", "PreToolUse", bash("ls"));
    }
    let report = world.run("interlinked harness latency --json", "").json();
    let times = &report["events"][0];
    assert_eq!((&times["event"], &times["count"]), (&json!("PreToolUse"), &json!(3)));
    assert!(
        times["p50_ms"].as_f64() > Some(0.0)
            && times["p50_ms"].as_f64() <= times["max_ms"].as_f64()
    );
}

#[test]
fn one_that_gives_way_says_so_and_hides_no_crash() {
    let world = set_up();
    start(&world);
    let second = world.run("interlinked harness start --no-daemon", "");
    assert!(second.code == Some(0) && second.stderr.contains("another process"), "{second:?}");
    crash(&world);
    assert!(world.sh("interlinked harness status").contains("killed, or crashed"));
}
