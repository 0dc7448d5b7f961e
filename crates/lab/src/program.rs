//! Runs the real program on a folder of logs, away from the person's project and home.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use tempfile::TempDir;

pub struct Program {
    path: PathBuf,
    /// An empty repository, and the home.
    scratch: TempDir,
}

impl Program {
    pub fn new(path: &Path) -> anyhow::Result<Self> {
        let program = Self { path: path.into(), scratch: TempDir::new()? };
        fs::create_dir(program.scratch.path().join("project"))?;
        run(program.sealed("git".as_ref()).args(["init", "--quiet"]))?;
        Ok(program)
    }

    pub fn on(&self, data_dir: &Path, arguments: &[&str]) -> Command {
        let mut command = self.sealed(&self.path);
        command.env("INTERLINKED_DATA_DIR", data_dir).args(arguments);
        command
    }

    pub fn sealed(&self, program: &Path) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        command.env("HOME", self.scratch.path()).current_dir(self.scratch.path().join("project"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }
}

/// The seconds from its start to its exit, with all of its output read. `rg` exits 1 in silence
/// when it finds nothing. A warning fails the run, since it means that something else was timed.
pub fn run(command: &mut Command) -> anyhow::Result<f64> {
    let start = Instant::now();
    let output =
        command.output().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    let seconds = start.elapsed().as_secs_f64();
    let complaint = String::from_utf8_lossy(&output.stderr);
    let has_succeeded = complaint.is_empty() && matches!(output.status.code(), Some(0 | 1));
    ensure!(has_succeeded, "{:?} failed: {complaint}", command.get_program());
    Ok(seconds)
}

/// The same for a long command that prints little, and its peak memory where `/proc` tells.
pub fn run_watched(command: &mut Command) -> anyhow::Result<(f64, Option<u64>)> {
    let (start, mut child, mut peak) = (Instant::now(), command.spawn()?, None);
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak = peak.max(line.and_then(|kibibytes| kibibytes.trim().parse::<u64>().ok()));
        thread::sleep(Duration::from_millis(5));
    }
    let (seconds, output) = (start.elapsed().as_secs_f64(), child.wait_with_output()?);
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok((seconds, peak.map(|kibibytes| kibibytes << 10)))
}
