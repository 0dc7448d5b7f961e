//! Running a program for a limited time, and taking turns at the heavy ones.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use interlinked_model::text::shorten;
use interlinked_project::files;
use rustix::process::{Pid, Signal, kill_process_group};

use crate::Unchecked;

const MAX_OUTPUT: u64 = 256 << 20;

pub struct Output {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// The line that best says why it failed.
    pub fn complaint(&self) -> String {
        let lines = || self.stderr.lines().chain(self.stdout.lines()).map(str::trim);
        let is_error = |line: &&str| line.to_ascii_lowercase().contains("error");
        match (lines().find(is_error).or_else(|| lines().find(|it| !it.is_empty())), self.status) {
            (Some(line), _) => shorten(line, 300).into(),
            (None, Some(status)) => format!("exit status {status}"),
            (None, None) => "it was killed".into(),
        }
    }
}

/// At the timeout it ends the program with all that it started. Output goes to files, since a
/// server that a checker leaves behind would hold a pipe open.
pub fn output(command: &mut Command, timeout: Duration) -> Result<Output, Unchecked> {
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = command.process_group(0).spawn()?;
    let Some(status) = within(timeout, || child.try_wait())? else {
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        let _ = child.wait();
        let is_blocked = text(stderr)?.lines().last().is_some_and(|it| it.contains("file lock"));
        return Err(if is_blocked { Unchecked::Busy } else { Unchecked::TimedOut(timeout) });
    };
    Ok(Output { status: status.code(), stdout: text(stdout)?, stderr: text(stderr)? })
}

/// The turn lasts until the file is dropped, or its process ends.
pub fn take_turn(lock: &Path, patience: Duration) -> Result<File, Unchecked> {
    let file = files::open_append(lock)?;
    within(patience, || Ok(file.try_lock().ok()))?.map(|()| file).ok_or(Unchecked::Busy)
}

fn within<T>(
    patience: Duration,
    mut look: impl FnMut() -> io::Result<Option<T>>,
) -> io::Result<Option<T>> {
    let start = Instant::now();
    loop {
        match look()? {
            None if start.elapsed() < patience => thread::sleep(Duration::from_millis(5)),
            found => return Ok(found),
        }
    }
}

fn text(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    if file.take(MAX_OUTPUT).read_to_end(&mut bytes)? as u64 == MAX_OUTPUT {
        return Err(io::Error::other("it printed more than 256 MiB"));
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}
