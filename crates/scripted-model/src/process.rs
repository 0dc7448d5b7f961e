//! Runs a client for a limited time, and leaves no process of its group behind.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// How a client's process ended, and what it printed.
#[derive(Debug, Clone)]
pub struct Exit {
    /// `None` after a signal.
    pub code: Option<i32>,
    pub timed_out: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Exit {
    pub fn printed(&self) -> String {
        [self.stdout.trim_end(), self.stderr.trim_end()].join("\n").trim().into()
    }
}

/// From now on, Ctrl-C and its like do not end this process. They end the client that is running,
/// which has a process group of its own and would otherwise live on, and fail its run.
pub fn catch_interrupts() -> io::Result<()> {
    let catch = |signal| signal_hook::flag::register(signal, Arc::clone(&INTERRUPTED)).map(drop);
    [SIGHUP, SIGINT, SIGTERM].into_iter().try_for_each(catch)
}

/// Fails with [`io::ErrorKind::Interrupted`] once a signal has been caught.
pub(crate) fn run(command: &mut Command, timeout: Duration) -> io::Result<Exit> {
    // Files, since a pipe stays open for as long as anything that the client started.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = command.process_group(0).spawn()?;

    let started = Instant::now();
    let is_interrupted = || INTERRUPTED.load(Ordering::Relaxed);
    while is_running(&child) && started.elapsed() < timeout && !is_interrupted() {
        thread::sleep(Duration::from_millis(20));
    }
    let timed_out = is_running(&child);
    let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
    let code = child.wait()?.code();
    if is_interrupted() {
        return Err(io::ErrorKind::Interrupted.into());
    }
    Ok(Exit { code, timed_out, stdout: text_of(stdout)?, stderr: text_of(stderr)? })
}

/// Leaves the child unreaped, so that its group's id cannot pass to another process before
/// that group is killed.
fn is_running(child: &Child) -> bool {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    matches!(waitid(WaitId::Pid(Pid::from_child(child)), peek), Ok(None))
}

fn text_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
