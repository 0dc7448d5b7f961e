//! The daemon's life: one thread, which answers its socket and looks around once a second.
//!
//! Work runs in child processes, so that the daemon's own memory stays small and a crash in
//! the work costs only that.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use interlinked_project::{Project, stand_down};
use jiff::Timestamp;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::claim::Claim;
use crate::socket::{self, Bound, Request, Status};
use crate::{STARTUP_FAILED, detach, ledger};

pub struct Options {
    /// The program that is running, by the path at which an upgrade would replace it.
    pub program: PathBuf,
    pub idle_timeout: Duration,
    /// Whether to leave the starter's session, and so its terminal and its signals.
    pub detaches: bool,
}

/// One lane of work. Lanes run side by side, each with one process at a time.
pub trait Chores {
    /// Whether an agent has done anything since the last call.
    fn has_news(&mut self) -> bool;
    /// What is due now. It is not asked again until that has ended.
    fn next(&mut self) -> Option<Command>;
    /// Whether its processes are a reason to stay.
    fn defers_idleness(&self) -> bool {
        true
    }
}

struct Daemon<'a> {
    project: &'a Project,
    options: &'a Options,
    socket: Bound,
    _claim: Claim,
    is_signalled: Arc<AtomicBool>,
    started_at: Timestamp,
    /// Of the program's file, at the start.
    build: Option<Build>,
    /// One that was in force at the start is no reason to leave.
    was_stood_down: bool,
    busy_at: Instant,
    lanes: Vec<Lane>,
}

#[derive(Default)]
struct Lane {
    running: Option<Child>,
    /// A chore that fails is likely to be due again at once, and to fail again.
    failed_at: Option<Instant>,
}

type Build = (u64, u64, i64, i64);

const REPLACED: &str = "program-replaced";

/// Runs until there is a reason to leave. Losing a race to another daemon is no failure.
pub fn serve(
    project: &Project,
    options: &Options,
    lanes: &mut [&mut dyn Chores],
) -> io::Result<ExitCode> {
    let mut daemon = match Daemon::start(project, options) {
        Ok(Ok(daemon)) => daemon,
        Ok(Err(reason)) => {
            ledger::append(project, "exit", Some(reason), None);
            return Ok(ExitCode::SUCCESS);
        }
        Err(error) => {
            ledger::append(project, "exit", Some("startup-failed"), Some(error.to_string()));
            return Err(error);
        }
    };
    ledger::append(project, "start", None, None);
    let reason = loop {
        if let Some(reason) = daemon.look_around(lanes).or_else(|| daemon.answer()) {
            break reason;
        }
    };
    ledger::append(project, "exit", Some(reason), None);
    drop(daemon);
    if reason == REPLACED {
        // `-C` may have been relative to a folder that this process has left.
        let mut restart = Command::new(&options.program);
        restart.arg("-C").arg(&project.root).args(&crate::launch::ARGUMENTS[..3]);
        let error =
            restart.arg(format!("--idle-timeout={}", options.idle_timeout.as_secs())).exec();
        ledger::append(project, "exit", Some("startup-failed"), Some(error.to_string()));
        return Ok(STARTUP_FAILED.into());
    }
    Ok(ExitCode::SUCCESS)
}

impl<'a> Daemon<'a> {
    /// The inner error is the reason to give way to another process.
    fn start(project: &'a Project, options: &'a Options) -> io::Result<Result<Self, &'static str>> {
        if options.detaches {
            let _ = rustix::process::setsid();
        }
        // It must keep no volume busy.
        std::env::set_current_dir("/")?;
        let is_signalled = Arc::new(AtomicBool::new(false));
        for signal in [SIGHUP, SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, is_signalled.clone())?;
        }
        let naming = |what: String| move |error| io::Error::other(format!("{what}: {error}"));
        let claim = Claim::take(project)
            .map_err(naming("cannot lock its file in ~/.local/state".into()))?;
        let Some(claim) = claim else { return Ok(Err(ledger::ALREADY_RUNNING)) };
        let path = socket::path(project);
        let cannot_listen = naming(format!("cannot listen on {}", project.display(&path)));
        let Some(socket) = Bound::new(path).map_err(cannot_listen)? else {
            return Ok(Err("socket-taken"));
        };
        socket.listener.set_nonblocking(true)?;
        Ok(Ok(Self {
            project,
            options,
            socket,
            _claim: claim,
            is_signalled,
            started_at: Timestamp::now(),
            build: build(&options.program),
            was_stood_down: stand_down::active(project, Timestamp::now()).is_some(),
            busy_at: Instant::now(),
            lanes: Vec::new(),
        }))
    }

    /// Waits up to a second for a request. Like `look_around`, it returns any reason to leave.
    fn answer(&mut self) -> Option<&'static str> {
        const SLOWEST_CLIENT: Duration = Duration::from_millis(500);
        let mut watched = [PollFd::new(&self.socket.listener, PollFlags::IN)];
        // Work that arrives while a lane's process is ending should not wait a second for the next.
        let pause = Duration::from_millis(if self.is_working() { 50 } else { 1000 });
        poll(&mut watched, Timespec::try_from(pause).ok().as_ref()).ok()?;
        let (stream, _) = self.socket.listener.accept().ok()?;
        // On macOS it inherits the listener's mode.
        stream.set_nonblocking(false).ok()?;
        let request: Request = socket::receive(&stream, SLOWEST_CLIENT).ok()?;
        let status = Status {
            pid: std::process::id(),
            version: env!("CARGO_PKG_VERSION").into(),
            program: self.options.program.clone(),
            started_at: self.started_at,
            outdated: build(&self.options.program) != self.build,
        };
        let _ = socket::send(&stream, &status);
        (request == Request::Stop).then_some("stopped")
    }

    fn look_around(&mut self, work: &mut [&mut dyn Chores]) -> Option<&'static str> {
        self.lanes.resize_with(work.len(), Lane::default);
        for (chores, lane) in work.iter_mut().zip(&mut self.lanes) {
            lane.reap();
            if chores.has_news() || lane.running.is_some() && chores.defers_idleness() {
                self.busy_at = Instant::now();
            }
        }
        let is_stood_down = stand_down::active(self.project, Timestamp::now()).is_some();
        self.was_stood_down &= is_stood_down;
        let reason = match () {
            () if self.is_signalled.load(Ordering::Relaxed) => "signal",
            () if !self.project.is_set_up() => "project-gone",
            () if !self.socket.is_in_place() => "socket-gone",
            () if is_stood_down && !self.was_stood_down => "stood-down",
            () if !self.is_working() && self.has_successor() => REPLACED,
            () if !self.is_working() && self.busy_at.elapsed() >= self.options.idle_timeout => {
                "idle"
            }
            () if is_stood_down => return None,
            () => {
                let free = work.iter_mut().zip(&mut self.lanes).filter(|(_, lane)| lane.is_free());
                for (chores, lane) in free {
                    lane.running = chores.next().and_then(|mut command| detach(&mut command).ok());
                }
                return None;
            }
        };
        Some(reason)
    }

    fn is_working(&self) -> bool {
        self.lanes.iter().any(|lane| lane.running.is_some())
    }

    /// A program that is still being copied does not run, and is tried again later.
    fn has_successor(&self) -> bool {
        let program = &self.options.program;
        let names_itself =
            |output: std::process::Output| output.stdout.starts_with(b"interlinked ");
        build(program).is_some_and(|now| Some(now) != self.build)
            && Command::new(program).arg("--version").output().is_ok_and(names_itself)
    }
}

impl Lane {
    fn reap(&mut self) {
        let Some(ended) = self.running.as_mut().and_then(|it| it.try_wait().transpose()) else {
            return;
        };
        self.running = None;
        self.failed_at = (!ended.is_ok_and(|status| status.success())).then(Instant::now);
    }

    fn is_free(&self) -> bool {
        const PAUSE: Duration = Duration::from_secs(2);
        self.running.is_none() && self.failed_at.is_none_or(|at| at.elapsed() >= PAUSE)
    }
}

fn build(program: &Path) -> Option<Build> {
    program.metadata().ok().map(|file| (file.ino(), file.len(), file.mtime(), file.mtime_nsec()))
}
