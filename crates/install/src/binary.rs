//! Runs the hook program, which may be anything at all by now.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use crate::Error;

/// The file name by which our entries are recognised.
pub const HOOK_PROGRAM: &str = "interlinked-hook";

/// Longer than the hook's own deadline.
const PATIENCE: Duration = Duration::from_secs(30);

/// Makes sure that `path` is a hook program that answers, and returns its version.
pub fn check_binary(path: &Path) -> Result<String, Error> {
    let refuse = |problem: &str| Error::Binary { path: path.to_owned(), problem: problem.into() };
    if path.to_str().is_none() {
        return Err(refuse("has a path that is not UTF-8, which settings cannot hold"));
    }
    if !path.exists() {
        return Err(refuse("is missing"));
    }
    if !path.ends_with(HOOK_PROGRAM) {
        return Err(refuse(&format!("must be named {HOOK_PROGRAM}")));
    }
    let output = run(Command::new(path).arg("--version"), b"")
        .map_err(|cause| refuse(&format!("does not run: {cause}")))?;
    match String::from_utf8_lossy(&output.stdout).strip_prefix(HOOK_PROGRAM) {
        Some(version) if output.status.success() => Ok(version.trim().into()),
        _ => Err(refuse("does not answer")),
    }
}

/// Input and output must each fit in a pipe's buffer; a program that says more times out.
pub(crate) fn run(command: &mut Command, input: &[u8]) -> io::Result<Output> {
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn()?;
    if let Some(mut stdin) = child.stdin.take() {
        // A program that exits without reading is judged by its answer.
        let _ = stdin.write_all(input);
    }
    let started = Instant::now();
    while child.try_wait()?.is_none() {
        if started.elapsed() > PATIENCE {
            child.kill()?;
            child.wait()?;
            return Err(io::ErrorKind::TimedOut.into());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    child.wait_with_output()
}
