//! Looking at the daemon, starting it and stopping it.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use interlinked_evidence::disk::check_writable;
use interlinked_project::Project;
use rustix::process::{Pid, Signal, kill_process};
use serde::Serialize;

use crate::socket::{self, Request, Status};
use crate::{claim, launch, ledger};

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum State {
    Running(Status),
    Stopped,
    /// It holds its lock, and does not answer.
    Zombie {
        pid: i32,
    },
    /// Something that is not this person's daemon listens on the socket.
    Foreign,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the daemon could not start: {0}")]
    Startup(String),
    #[error("the daemon (process {0}) does not answer")]
    Zombie(i32),
    #[error("another program is listening on the daemon's socket")]
    Foreign,
    #[error("the daemon (process {0}) does not stop")]
    Stuck(i32),
    #[error("cannot run the daemon")]
    Launch(#[from] io::Error),
}

pub fn state(project: &Project) -> State {
    state_at(claim::path(project).as_deref(), &socket::path(project))
}

pub(crate) fn state_at(claim: Option<&Path>, socket: &Path) -> State {
    let holder = || claim.and_then(claim::holder).map(Pid::as_raw_pid);
    // A daemon that is starting or leaving holds its lock a moment longer than its socket.
    let settled = wait_for(Duration::from_secs(2), || match holder() {
        None if socket::is_live(socket) && holder().is_none() => Some(State::Foreign),
        None => holder().is_none().then_some(State::Stopped),
        Some(pid) => {
            let status = socket::ask(socket, Request::Status).ok();
            status.filter(|status| status.pid.cast_signed() == pid).map(State::Running)
        }
    });
    settled.unwrap_or_else(|| holder().map_or(State::Stopped, |pid| State::Zombie { pid }))
}

/// Starts the daemon from `program`, with `arguments` for its command line, unless it is
/// running. Returns once it answers.
pub fn start(project: &Project, program: &Path, arguments: &[String]) -> Result<Status, Error> {
    if let Some(outcome) = outcome(state(project)) {
        return outcome;
    }
    let mut child = launch::launch(project, program, arguments)?;
    let answer = wait_for(Duration::from_secs(15), || {
        let has_left = child.try_wait().is_ok_and(|status| status.is_some());
        // One that lost a race leaves, and the winner answers.
        outcome(state(project)).or_else(|| {
            let row = ledger::last(project).filter(|row| row.pid == child.id());
            let cause = || row.and_then(|row| row.detail).unwrap_or_else(|| why_silent(project));
            has_left.then(|| Err(Error::Startup(cause())))
        })
    });
    answer.unwrap_or_else(|| Err(Error::Zombie(child.id().cast_signed())))
}

/// What keeps a daemon from starting often keeps it from saying so in its ledger.
fn why_silent(project: &Project) -> String {
    let path = ledger::path(project);
    match check_writable(&path) {
        Ok(()) => "it left at once".into(),
        Err(cause) => format!("cannot write {}: {cause}", project.display(&path)),
    }
}

fn outcome(state: State) -> Option<Result<Status, Error>> {
    match state {
        State::Running(status) => Some(Ok(status)),
        State::Zombie { pid } => Some(Err(Error::Zombie(pid))),
        State::Foreign => Some(Err(Error::Foreign)),
        State::Stopped => None,
    }
}

/// Returns the process that it stopped, if there was one.
pub fn stop(project: &Project) -> Result<Option<i32>, Error> {
    claim::path(project).map_or(Ok(None), |claim| stop_at(&claim, &socket::path(project)))
}

/// Asks, then insists. Each signal goes to whoever holds the lock at that moment.
pub(crate) fn stop_at(claim: &Path, socket: &Path) -> Result<Option<i32>, Error> {
    let first = claim::holder(claim);
    let holder = || claim::holder(claim).filter(|pid| Some(*pid) == first);
    for signal in [None, Some(Signal::TERM), Some(Signal::KILL)] {
        let Some(pid) = holder() else { break };
        let was_told = match signal {
            None => socket::ask(socket, Request::Stop).is_ok(),
            Some(signal) => kill_process(pid, signal).is_ok(),
        };
        if was_told {
            wait_for(Duration::from_secs(2), || holder().is_none().then_some(()));
        }
    }
    if let Some(pid) = holder() {
        return Err(Error::Stuck(pid.as_raw_pid()));
    }
    // What a killed daemon leaves would make the next hook start it again.
    if claim::holder(claim).is_none() {
        let _ = fs::remove_file(claim);
    }
    Ok(first.map(Pid::as_raw_pid))
}

fn wait_for<T>(patience: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match look() {
            None if start.elapsed() < patience => thread::sleep(Duration::from_millis(10)),
            found => return found,
        }
    }
}
