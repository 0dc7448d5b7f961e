//! An automatic checkpoint against `git status`, on 50,000 files of which 10 have changed.
//!
//! Both run as whole processes, turn by turn, and their medians are compared. The checkpoint's
//! process is this program again, calling the library as the hook does.

use std::io::{self, Write};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use interlinked_checkpoint::{Request, Trigger, take};
use interlinked_project::{Environment, Project};
use interlinked_testkit::World;

const FILES: usize = 50_000;
const CHANGED: usize = 10;
const ROUNDS: usize = 41;
const LIMIT: f64 = 1.5;

fn main() -> anyhow::Result<ExitCode> {
    if std::env::args().any(|argument| argument == "take") {
        let project = Project::discover(&std::env::current_dir()?, Environment::of_process());
        take(&project, &Request { trigger: Trigger::Prompt, ..Request::default() })?;
        return Ok(ExitCode::SUCCESS);
    }

    let world = repository();
    let (mut status, mut checkpoint) =
        (world.command("git"), world.command(std::env::current_exe()?));
    status.arg("status");
    checkpoint.arg("take");
    let first = time(&mut checkpoint)?;

    let mut times: [Vec<Duration>; 3] = Default::default();
    for round in 0..ROUNDS {
        for file in (0..FILES).step_by(FILES / CHANGED) {
            world.write(&name(file), format!("file {file}, changed in round {round}\n"));
        }
        times[0].push(time(&mut status)?);
        times[1].push(time(&mut checkpoint)?);
        times[2].push(time(&mut checkpoint)?);
    }
    let taken = world.sh("git for-each-ref refs/interlinked").lines().count();
    anyhow::ensure!(taken == ROUNDS + 1, "{taken} checkpoints in {ROUNDS} rounds");

    let [status, changed, unchanged] = times.map(median);
    let rows = [
        ("git status", status),
        ("checkpoint", changed),
        ("checkpoint, nothing new", unchanged),
        ("a repository's first, once", first),
    ];
    for (name, time) in rows {
        let (milliseconds, ratio) = (time.as_secs_f64() * 1e3, time.div_duration_f64(status));
        writeln!(io::stdout(), "{name:28} {milliseconds:7.1} ms {ratio:5.2}x")?;
    }
    Ok(if changed <= status.mul_f64(LIMIT) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn repository() -> World {
    let world = World::empty();
    for file in 0..FILES {
        world.write(&name(file), format!("file {file}\n"));
    }
    // Git reads again every file that is as new as its index, which would slow both sides.
    world.sh("sleep 1 && git add -A && git -c gc.auto=0 commit -qm start && git gc -q && sync");
    world
}

fn name(file: usize) -> String {
    format!("packages/p{}/src/m{}/f{file}.ts", file / 1000, file / 50 % 20)
}

fn time(command: &mut Command) -> anyhow::Result<Duration> {
    let start = Instant::now();
    anyhow::ensure!(command.stdout(Stdio::null()).status()?.success(), "{command:?} failed");
    Ok(start.elapsed())
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}
