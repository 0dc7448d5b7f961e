//! Daemons of this person's, in any project, that no longer serve it.

use std::path::PathBuf;
use std::process::Command;

use interlinked_project::Environment;
use serde::Serialize;

use crate::control::{Error, State, state_at, stop_at};
use crate::{claim, launch};

#[derive(Debug, Serialize)]
pub struct Orphan {
    pub pid: i32,
    pub root: PathBuf,
    pub reason: &'static str,
    #[serde(skip)]
    claim: PathBuf,
    #[serde(skip)]
    socket: PathBuf,
}

/// Only processes that hold a daemon's lock and have a daemon's command line.
pub fn orphans(env: &Environment) -> Vec<Orphan> {
    let files = claim::folder(env).and_then(|folder| folder.read_dir().ok());
    let orphan = |claim: PathBuf| {
        claim::holder(&claim)?;
        let claim::Note { root, socket, .. } = claim::note(&claim)?;
        let State::Zombie { pid } = state_at(Some(&claim), &socket) else { return None };
        let reason = if root.is_dir() { "it does not answer" } else { "its project is gone" };
        runs_a_daemon(pid).then_some(Orphan { pid, root, reason, claim, socket })
    };
    files.into_iter().flatten().flatten().map(|file| file.path()).filter_map(orphan).collect()
}

impl Orphan {
    pub fn end(&self) -> Result<(), Error> {
        let is_the_same = claim::holder(&self.claim).is_some_and(|it| it.as_raw_pid() == self.pid);
        if is_the_same { stop_at(&self.claim, &self.socket).map(drop) } else { Ok(()) }
    }
}

/// Linux may have no `ps`, and macOS has no `/proc`.
fn runs_a_daemon(pid: i32) -> bool {
    let by_ps = || Command::new("ps").args(["-ww", "-o", "args=", "-p", &pid.to_string()]).output();
    let line =
        std::fs::read(format!("/proc/{pid}/cmdline")).or_else(|_| by_ps().map(|ps| ps.stdout));
    let line = String::from_utf8_lossy(&line.unwrap_or_default()).replace('\0', " ");
    line.contains(&launch::ARGUMENTS[..2].join(" ")) && line.contains(launch::ARGUMENTS[2])
}
