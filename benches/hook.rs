//! Times the installed PreToolUse command as a whole process, as a client runs it.
//!
//! Each figure is a ratio to a floor that is run in turn with it, so that the machine and its load
//! cancel out. `cargo bench --bench hook -- 'COMMAND'` times another tool's hook beside ours.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::process::Stdio;
use std::time::Instant;

use interlinked_testkit::World;
use serde_json::{Value, json};

/// The same shell, starting one program that only reads the payload.
const FLOOR: &str = "cat >/dev/null";
const ROUNDS: usize = 600;
const LOG: &str = ".interlinked/activity.jsonl";

/// What agents run all day. None of it needs a fact from git.
const EVERYDAY: &str = include_str!("everyday.jsonl");

fn main() -> io::Result<()> {
    let programs = [env!("CARGO_BIN_EXE_interlinked"), env!("CARGO_BIN_EXE_interlinked-hook")];
    let world = World::new().with_unsaved_work().install(&programs);
    world.sh("interlinked enable --client claude");
    let settings: Value = serde_json::from_str(&world.read(".claude/settings.local.json"))?;
    let hook =
        settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap_or_default();

    let everyday: Vec<String> =
        EVERYDAY.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;

    writeln!(io::stdout(), "{:44}{:>18}{:>18}{:>12}", "", "median", "p95", "floor")?;
    compare(&world, "everyday commands", hook, FLOOR, &everyday, ROUNDS)?;
    for peer in std::env::args().skip(1).filter(|arg| !arg.starts_with('-')) {
        compare(&world, "the same, by the other hook", &peer, FLOOR, &everyday, ROUNDS / 10)?;
    }
    grow_log(&world, 1 << 30)?;
    compare(&world, "everyday commands, 1 GB log", hook, FLOOR, &everyday, ROUNDS)?;

    let (oversized, deep) = ("x".repeat(2 << 20), "$(".repeat(100_000));
    let (long, busy) = ("true; ".repeat(170_000), format!("a=xx; {}", "a=$a$a; ".repeat(60)));
    compare(&world, "refusing a 2 MiB command", hook, FLOOR, &[&oversized], 20)?;
    compare(&world, "refusing 100,000 levels of nesting", hook, FLOOR, &[&deep], 20)?;
    compare(&world, "refusing 170,000 commands", hook, FLOOR, &[&long], 20)?;
    compare(&world, "refusing endless expansion", hook, FLOOR, &[&busy], 20)?;

    (0..20_000).for_each(|n| world.write(&format!("vendor/{}/{n}.txt", n / 100), n.to_string()));
    // An index as new as its files makes every status read them all.
    world.sh("git add vendor && git commit -qm vendor && sleep 2 && git status");
    let with_status = format!("{FLOOR}; git --no-optional-locks status --porcelain >/dev/null");
    let needs_git = ["git restore legacy && rm src/util.ts README.md"];
    compare(
        &world,
        "git facts, 20,000 files (floor: + git status)",
        hook,
        &with_status,
        &needs_git,
        100,
    )
}

fn compare(
    world: &World,
    title: &str,
    hook: &str,
    floor: &str,
    commands: &[impl AsRef<str>],
    rounds: usize,
) -> io::Result<()> {
    let mut times = [Vec::new(), Vec::new()];
    for command in commands.iter().cycle().take(rounds) {
        let payload = json!({
            "session_id": "bench", "cwd": world.project, "hook_event_name": "PreToolUse",
            "tool_name": "Bash", "tool_input": { "command": command.as_ref() }, "tool_use_id": "call",
        });
        for (line, times) in [hook, floor].into_iter().zip(&mut times) {
            times.push(milliseconds(world, line, payload.to_string().as_bytes())?);
        }
    }
    let [hook, floor] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        [times[times.len() / 2], times[times.len() * 95 / 100]]
    });
    let cell = |at: usize| format!("{:.2} ms {:.2}x", hook[at], hook[at] / floor[at]);
    writeln!(io::stdout(), "{title:44}{:>18}{:>18}{:>9.2} ms", cell(0), cell(1), floor[0])
}

fn milliseconds(world: &World, line: &str, payload: &[u8]) -> io::Result<f64> {
    let mut command = world.command("/bin/sh");
    command.args(["-c", line]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let started = Instant::now();
    let mut child = command.spawn()?;
    child.stdin.take().map(|mut stdin| stdin.write_all(payload)).transpose()?;
    let status = child.wait_with_output()?.status;
    let elapsed = started.elapsed();
    assert!(status.success(), "`{line}` failed");
    Ok(elapsed.as_secs_f64() * 1000.0)
}

/// Repeats the rows that are there until the log has `size` bytes.
fn grow_log(world: &World, size: usize) -> io::Result<()> {
    let rows = world.read(LOG);
    let mut log = OpenOptions::new().append(true).open(world.path(LOG))?;
    (0..size / rows.len()).try_for_each(|_| log.write_all(rows.as_bytes()))?;
    log.sync_all()
}
