//! Runs the warm-up commands, one after another and in one process at a time.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use interlinked_config::Config;
use interlinked_project::{Project, files, stand_down};
use interlinked_secrets::redact;
use jiff::Timestamp;
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};

use super::{COMMANDS, SWITCH};

const POLL: Duration = Duration::from_millis(200);
/// How long a command has between being asked to end and being killed.
const GRACE: Duration = Duration::from_secs(5);
const KEPT_OUTPUT: u64 = 4 << 10;
const MAX_LOG: u64 = 1 << 20;

pub fn log(project: &Project) -> PathBuf {
    project.config_dir.join("warm-up.log")
}

pub fn all(project: &Project) -> io::Result<()> {
    let lock = files::open_append(&project.config_dir.join("warm-up.lock"))?;
    if project.repository.is_none() || lock.try_lock().is_err() {
        return Ok(());
    }
    let config = Config::load(project);
    for line in config.texts(COMMANDS).into_iter().take_while(|_| is_wanted(project)) {
        // A file, because a server that the command starts would hold a pipe open for ever.
        let errors = tempfile::tempfile()?;
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(&project.root).process_group(0);
        shell.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors.try_clone()?);
        if let Some(status) = wait(project, shell.spawn()?)?.filter(|status| !status.success()) {
            note(
                project,
                &format!("{:.0} `{line}` ended with {status}", Timestamp::now()),
                &errors,
            )?;
        }
    }
    Ok(())
}

fn is_wanted(project: &Project) -> bool {
    let is_stood_down = stand_down::active(project, Timestamp::now()).is_some();
    project.is_set_up() && Config::load(project).flag(SWITCH) && !is_stood_down
}

/// `None` when warm-up was switched off meanwhile, and the command ended for that.
fn wait(project: &Project, mut child: Child) -> io::Result<Option<ExitStatus>> {
    while is_wanted(project) {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        std::thread::sleep(POLL);
    }
    // The shell may go at once, and leave what it started.
    let (group, asked_at) = (Pid::from_child(&child), Instant::now());
    let _ = kill_process_group(group, Signal::TERM);
    while child.try_wait()?.is_none() || test_kill_process_group(group).is_ok() {
        if asked_at.elapsed() > GRACE {
            let _ = kill_process_group(group, Signal::KILL);
            break;
        }
        std::thread::sleep(POLL);
    }
    Ok(None)
}

fn note(project: &Project, heading: &str, errors: &File) -> io::Result<()> {
    let length = errors.metadata()?.len();
    let mut tail = vec![0; length.min(KEPT_OUTPUT) as usize];
    errors.read_exact_at(&mut tail, length.saturating_sub(KEPT_OUTPUT))?;
    let tail = String::from_utf8_lossy(&tail);
    // Half a line may hold a secret without its label.
    let whole_lines = tail.lines().skip(usize::from(length > KEPT_OUTPUT));
    let text: String =
        [heading].into_iter().chain(whole_lines).flat_map(|line| [line, "\n"]).collect();

    let mut log = files::open_append(&log(project))?;
    if log.metadata()?.len() > MAX_LOG {
        log.set_len(0)?;
    }
    log.write_all(redact(&text).as_bytes())
}
