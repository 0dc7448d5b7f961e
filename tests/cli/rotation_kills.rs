//! Real hooks append while real rotations run, and some of each are killed.

use std::collections::HashMap;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;
use interlinked_evidence::Log;
use interlinked_testkit::World;
use serde_json::Value;

use crate::rotation::{COMPACT, whole, with_rows};
use crate::support::{bash, payload};

const WRITERS: u64 = 32;
/// The writers go on until this many rotations have ended in each way.
const ROTATIONS: usize = 5;

/// Whether it ran to its end. One that was not killed must succeed.
fn run(command: &mut Command, input: &str, kill_after: Option<Duration>) -> bool {
    let quiet = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = quiet.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    if let Some(delay) = kill_after {
        thread::sleep(delay);
        child.kill().unwrap();
    }
    let ended = child.wait_with_output().unwrap();
    let said = String::from_utf8_lossy(&ended.stderr);
    assert!(ended.status.code().is_none_or(|code| code == 0), "{command:?}: {said}");
    ended.status.success()
}

/// Each call's command, and whether its hook lived to answer.
fn write(world: &World, writer: u64, is_over: &AtomicBool) -> Vec<(String, bool)> {
    let (mut random, mut calls, mut took) = (Rng::with_seed(writer), Vec::new(), Duration::ZERO);
    while !is_over.load(SeqCst) {
        let command =
            format!("echo {writer} {} {}", calls.len(), "- ".repeat(random.usize(..3000)));
        let kill_after = (random.u8(..4) == 0).then(|| took.mul_f64(random.f64()));
        let mut hook = world.command("interlinked-hook");
        hook.args(["--runner", "codex", "--event", "PreToolUse"]);
        let started = Instant::now();
        let has_answered =
            run(&mut hook, &payload(world, "PreToolUse", bash(&command)), kill_after);
        took = if has_answered { started.elapsed() } else { took };
        calls.push((command, has_answered));
    }
    calls
}

/// Returns how many rows it tore.
fn rotate(world: &World) -> u64 {
    let (mut random, mut took) = (Rng::with_seed(99), Duration::ZERO);
    let (mut finished, mut killed, mut torn) = (0, 0, 0);
    while finished < ROTATIONS || killed < ROTATIONS {
        // A signal hardly ever lands within a write, so this stands in for one that does.
        let log = Log::new(&world.path(".interlinked"));
        let (mut locked, _) = log.open_locked(Duration::from_secs(60)).unwrap();
        let is_whole = std::fs::read(log.path()).unwrap().ends_with(b"\n");
        if is_whole {
            locked.write_all(br#"{"schema_version":5,"ts":"20"#).unwrap();
            torn += 1;
        }
        // Closing would not do, while a child of another thread has yet to close its copy.
        locked.unlock().unwrap();

        let kill_after = (killed < finished).then(|| took.mul_f64(random.f64()));
        let mut compact = world.command("interlinked");
        let started = Instant::now();
        if run(compact.args(["compact", "--keep-recent-mb", "0.02"]), "", kill_after) {
            (finished, took) = (finished + 1, started.elapsed());
        } else {
            killed += 1;
        }
    }
    torn
}

#[test]
fn thirty_two_writers_lose_nothing_through_rotations_and_kills() {
    let (world, is_over) = (&with_rows(200), &AtomicBool::new(false));
    let (calls, torn) = thread::scope(|scope| {
        let writers: Vec<_> =
            (0..WRITERS).map(|writer| scope.spawn(move || write(world, writer, is_over))).collect();
        scope.spawn(|| {
            while !is_over.load(SeqCst) {
                world.sh("interlinked audit verify");
            }
        });
        let torn = scope.spawn(|| rotate(world)).join();
        is_over.store(true, SeqCst);
        let calls = writers.into_iter().flat_map(|writer| writer.join().unwrap());
        (calls.collect::<Vec<_>>(), torn.unwrap())
    });

    world.sh(COMPACT);
    let mut recorded = HashMap::<String, usize>::new();
    let text = whole(world);
    for row in text.lines().filter_map(|line| line.parse::<Value>().ok()) {
        if let Some(command) = row["tool_input"]["command"].as_str() {
            *recorded.entry(command.into()).or_default() += 1;
        }
    }
    for (command, has_answered) in &calls {
        let times = recorded.remove(command).unwrap_or(0);
        assert!(times == 1 || times == 0 && !has_answered, "{times} rows of {command:.12}");
    }
    let killed = calls.iter().filter(|(_, has_answered)| !has_answered).count();
    assert!(recorded.is_empty() && killed > 0 && calls.len() - killed >= WRITERS as usize);

    let audit = world.run("interlinked audit verify --json", "").json();
    assert_eq!(audit["valid"], true, "{audit:#}");
    let count = |name: &str| audit[name].as_u64().unwrap();
    assert!(count("files") > 2 && count("torn_row_count") >= torn, "{audit:#}");
    assert_eq!(count("total_events") + count("torn_row_count"), text.lines().count() as u64);
}
