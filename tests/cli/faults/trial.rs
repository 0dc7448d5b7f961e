//! One command under each kind of fault, judged against its run under none.

use std::collections::HashMap;
use std::io::{self, Write};
use std::{fs, thread};

use fastrand::Rng;
use interlinked_testkit::Run;

use super::case::Case;
use super::disk::{Disk, Files, Room};

/// It follows our threads, and lets go of the programs that we start.
const STRACE: &str = "strace -f -b execve -qq -y -s 0 -o ~/../trace";
const WRITING_CALLS: &str = "write,writev,pwrite64,copy_file_range,ftruncate,fchmod,fchmodat,?chmod,\
    fsync,?rename,?renameat,renameat2,?unlink,unlinkat,?mkdir,mkdirat,?rmdir";
const FOLDERS: [&str; 6] = ["~/", ".git", ".git/interlinked", ".interlinked", ".codex", "src"];

const FULL: &[&str] = &["No space left on device", "disk is full", "Out of diskspace"];
const READ_ONLY: &[&str] = &["Read-only file system", "readonly database"];
const BUSY: &[&str] = &["another process"];

const PANIC: i32 = 101;

type Verdict = Result<(), String>;

#[derive(Debug, Clone)]
enum Fault {
    /// At a thread's so-manieth use of a system call.
    Kill(String, usize),
    BlocksLeft(u64),
    InodesLeft(u64),
    ReadOnly(&'static str),
    Race,
}

pub struct Trials<'a> {
    disk: &'a Disk,
    case: &'a Case,
    before: Files,
    after: Files,
    kills: Vec<Fault>,
    shortages: Vec<Fault>,
    folders: Vec<Fault>,
}

impl<'a> Trials<'a> {
    /// Sets the case up, and runs it once to learn what it writes.
    pub fn prepare(disk: &'a Disk, case: &'a Case) -> Result<Self, String> {
        let world = &disk.world;
        disk.restore("new");
        succeeded("the set-up", &world.run(&case.given, ""))?;
        disk.save("given");
        let (before, used) = (disk.files(), disk.used());
        let folders = FOLDERS.into_iter().filter(|folder| world.path(folder).exists());
        let folders = folders.map(Fault::ReadOnly).collect();
        let (after, kills, shortages) = Default::default();
        let mut trials = Self { disk, case, before, after, kills, shortages, folders };
        ensure(trials.is_done(1).is_err(), || "it counts as done before it has run".into())?;

        disk.restore("given");
        succeeded("it", &trials.start(1, &format!("{STRACE} -e 'trace={WRITING_CALLS}'")))?;
        trials.after = disk.files();
        trials.kills = kills_in(&fs::read_to_string(world.root.join("trace")).unwrap());
        // A replacement needs its room only for a moment.
        let Room { blocks, inodes } = disk.used();
        let blocks = (0..blocks.saturating_sub(used.blocks) + 1).map(Fault::BlocksLeft);
        let inodes = (0..inodes.saturating_sub(used.inodes) + 1).map(Fault::InodesLeft);
        trials.shortages = blocks.chain(inodes).collect();
        ensure(!trials.kills.is_empty(), || "strace saw it write nothing".into())?;
        trials.is_done(1).map(|()| trials)
    }

    /// Says what went wrong.
    pub fn run(&self, rounds: usize, random: &mut Rng) -> Vec<String> {
        let races = vec![Fault::Race; rounds.min(4)];
        let kinds = [(&self.kills, 2), (&self.shortages, 1), (&self.folders, 1), (&races, 1)];
        let chosen = kinds.map(|(all, share)| random.choose_multiple(all.clone(), share * rounds));
        if rounds > 1 {
            let tried = chosen.each_ref().map(Vec::len);
            let _ = writeln!(io::stderr(), "{tried:?} of {}: {}", self.kills.len(), self.case.run);
        }
        let failure = |fault| self.under(fault).err().map(|why| format!("{fault:?}: {why}"));
        chosen.iter().flatten().filter_map(failure).collect()
    }

    fn under(&self, fault: &Fault) -> Verdict {
        let (disk, plain) = (self.disk, || self.start(1, ""));
        disk.restore("given");
        let (run, causes) = match fault {
            Fault::Kill(call, count) => {
                let kill = format!("-e trace={call} -e inject={call}:signal=KILL:when={count}");
                (self.start(1, &format!("{STRACE} {kill}")), &[][..])
            }
            Fault::BlocksLeft(blocks) => (disk.with_blocks(*blocks, plain), FULL),
            Fault::InodesLeft(inodes) => (disk.with_inodes(*inodes, plain), FULL),
            Fault::ReadOnly(folder) => (disk.with_read_only(folder, plain), READ_ONLY),
            Fault::Race => return self.race(),
        };
        let was_killed = run.code.is_none() && matches!(fault, Fault::Kill(..));
        if !was_killed {
            self.answered(&run, causes)?;
        }
        self.lost_nothing(was_killed).map_err(|why| format!("{why}\nafter {run}"))?;
        // A success is taken at its word, but a hook answers whether or not it could write.
        if run.code != Some(0) || self.case.answer.is_some() {
            let again = plain();
            if !self.case.is_once {
                succeeded("the next run", &again)?;
            }
        }
        self.recovered(&[1]).map_err(|why| format!("{why}\nafter {run}"))
    }

    fn race(&self) -> Verdict {
        let runs = thread::scope(|scope| {
            [1, 2].map(|n| scope.spawn(move || (n, self.start(n, "")))).map(|it| it.join().unwrap())
        });
        if !self.case.is_once {
            runs.iter().try_for_each(|(_, run)| self.answered(run, BUSY))?;
        }
        let winners = runs.iter().filter(|(_, run)| run.code == Some(0));
        let winners: Vec<_> = winners.map(|(n, _)| *n).collect();
        ensure(!winners.is_empty(), || format!("both failed: {runs:?}"))?;
        self.lost_nothing(false)?;
        self.recovered(&winners)
    }

    /// Descriptor 3 makes this wait for the processes that a killed one leaves.
    fn start(&self, n: u8, prefix: &str) -> Run {
        let Case { agent, run, .. } = self.case;
        let line =
            format!("N={n}; export INTERLINKED_AGENT_NAME={agent}; exec {prefix} {run} 3>&1");
        self.disk.world.run(&line, "")
    }

    fn answered(&self, run: &Run, causes: &[&str]) -> Verdict {
        let names = |cause: &&str| run.stderr.contains(cause) || run.stdout.contains(cause);
        let is_fit = match &self.case.answer {
            Some(answer) => run.code == Some(0) && run.stdout.contains(answer),
            None => {
                run.code == Some(0)
                    || run.code.is_some_and(|it| it != PANIC) && causes.iter().any(names)
            }
        };
        ensure(is_fit, || format!("it gave neither its result nor the cause: {run}"))
    }

    /// Each file is as it was, or as it will be. A kill may also leave one under its next name.
    fn lost_nothing(&self, was_killed: bool) -> Verdict {
        let now = self.disk.files();
        for (path, before) in &self.before {
            let is_whole = [Some(before), self.after.get(path)].contains(&now.get(path))
                || was_killed
                    && now.iter().any(|(to, it)| it == before && !self.before.contains_key(to));
            ensure(is_whole, || format!("{} is damaged", path.display()))?;
        }
        succeeded("`keeps`", &self.disk.world.run(&self.case.keeps, ""))
    }

    fn recovered(&self, runs: &[u8]) -> Verdict {
        let now = self.disk.files();
        let differs =
            now.keys().chain(self.after.keys()).find(|it| now.get(*it) != self.after.get(*it));
        ensure(differs.is_none(), || format!("{differs:?} is not as a clean run leaves it"))?;
        let numbered = if self.case.done.contains("$N") { runs } else { &[1] };
        numbered.iter().try_for_each(|n| self.is_done(*n))
    }

    fn is_done(&self, n: u8) -> Verdict {
        succeeded("`done`", &self.disk.world.run(&format!("N={n}\n{}", self.case.done), ""))
    }
}

/// Each line of `trace` is a thread's id and a call.
fn kills_in(trace: &str) -> Vec<Fault> {
    let mut counts = HashMap::new();
    let kill = |line| {
        let (thread, rest) = str::split_once(line, ' ')?;
        let (call, _) = rest.trim_start().split_once('(').filter(|_| !rest.contains("resumed>"))?;
        let count = counts.entry((thread, call)).and_modify(|count| *count += 1).or_insert(1);
        // How often a runtime wakes its threads differs from run to run.
        (!rest.contains("eventfd")).then(|| Fault::Kill(call.into(), *count))
    };
    trace.lines().filter_map(kill).collect()
}

fn succeeded(what: &str, run: &Run) -> Verdict {
    ensure(run.code == Some(0), || format!("{what} failed: {run}"))
}

fn ensure(holds: bool, otherwise: impl FnOnce() -> String) -> Verdict {
    if holds { Ok(()) } else { Err(otherwise()) }
}
