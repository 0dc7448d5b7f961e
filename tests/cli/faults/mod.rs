//! Each command that writes is killed, runs out of disk, meets a read-only folder, and races itself.
//!
//! `cases.toml` has a row for each. `FAULT_ROUNDS` and `FAULT_SEED` make this a longer search, and
//! `FAULT_CASE` keeps it to the commands that hold some text.

mod case;
mod disk;
mod trial;

use std::io::{self, Write};
use std::process::Command;
use std::sync::Mutex;
use std::{env, thread};

use fastrand::Rng;

use self::case::Case;
use self::disk::Disk;
use self::trial::Trials;

const INSIDE: &str = "FAULT_NAMESPACE";
const WORKERS: usize = 3;

#[test]
#[ignore = "needs strace, and unshare for a mount namespace"]
fn no_fault_loses_anything_and_the_next_run_recovers() {
    if env::var_os(INSIDE).is_some() {
        return search();
    }
    let mut again = Command::new("unshare");
    again.args(["--mount", "--map-root-user"]).arg(env::current_exe().unwrap()).env(INSIDE, "1");
    let run = again.args(["--ignored", "--exact", thread::current().name().unwrap()]).output();
    let run = run.expect("unshare is missing; run `.ci/run install`");
    io::stderr().write_all(&run.stderr).unwrap();
    let said = String::from_utf8_lossy(&run.stdout);
    assert!(run.status.success() && said.contains(" 1 passed"), "{said}");
}

fn search() {
    let number = |name, default| env::var(name).map_or(default, |text| text.parse().unwrap());
    let (rounds, seed) = (number("FAULT_ROUNDS", 1), number("FAULT_SEED", 0));
    let mut cases = Case::all();
    cases.retain(|case| case.run.contains(&env::var("FAULT_CASE").unwrap_or_default()));
    assert!(!cases.is_empty());

    let (queue, failures) = (Mutex::new(cases.iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap().next();
    let work = || {
        let disk = Disk::new();
        while let Some(case) = next() {
            // By the command, so that a new row changes no other's faults.
            let mut random =
                Rng::with_seed(seed as u64 ^ u64::from(crc32fast::hash(case.run.as_bytes())));
            let found = match Trials::prepare(&disk, case) {
                Ok(trials) => trials.run(rounds, &mut random),
                Err(why) => vec![format!("with no fault: {why}")],
            };
            let named = found.into_iter().map(|failure| format!("`{}`, {failure}", case.run));
            failures.lock().unwrap().extend(named);
        }
    };
    thread::scope(|scope| (0..WORKERS).for_each(|_| drop(scope.spawn(work))));
    let failures = failures.into_inner().unwrap();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
