use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};

use crate::{Driver, Model, Step, Transcript};

const PROMPT: &str = "Follow the script.";

/// One headless run of a client, from its prompt to its exit.
#[derive(Debug, Clone)]
pub struct Turn {
    /// Where the client starts.
    pub folder: PathBuf,
    /// The client's whole environment but for the driver's own variables. It needs a scratch
    /// `HOME`, and a `PATH` that has the client.
    pub env: Vec<(String, String)>,
    pub steps: Vec<Step>,
    /// Added to the driver's.
    pub arguments: Vec<String>,
    pub timeout: Duration,
}

#[derive(Debug)]
pub struct Outcome {
    /// `None` after a signal.
    pub code: Option<i32>,
    /// The client's stdout and stderr, as they came.
    pub output: String,
    pub transcript: Transcript,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot serve the scripted model: {0}")]
    Serve(io::Error),
    #[error("cannot run {program}: {cause}")]
    Run { program: &'static str, cause: io::Error },
    #[error("{program} did not finish in {timeout:?}; it printed: {output}")]
    TimedOut { program: &'static str, timeout: Duration, output: String },
}

impl Driver {
    /// Runs the client to its end. No process of its group outlives the call.
    pub fn run(&self, turn: &Turn) -> Result<Outcome, Error> {
        let program = self.program;
        let failed = |cause| Error::Run { program, cause };
        let calls = turn.steps.iter().map(|step| self.call(step)).collect();
        let model = Model::start(self.wire, calls).map_err(Error::Serve)?;
        // A file, since a pipe stays open for as long as anything that the client started.
        let mut printed = tempfile::tempfile().map_err(failed)?;
        let mut child = self.spawn(turn, &model.url(), &printed).map_err(failed)?;

        let finished = ends_within(&child, turn.timeout);
        let _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
        let code = child.wait().map_err(failed)?.code();

        let mut output = Vec::new();
        printed.rewind().and_then(|()| printed.read_to_end(&mut output)).map_err(failed)?;
        let output = String::from_utf8_lossy(&output).into_owned();
        if !finished {
            return Err(Error::TimedOut { program, timeout: turn.timeout, output });
        }
        Ok(Outcome { code, output, transcript: model.transcript() })
    }

    fn spawn(&self, turn: &Turn, url: &str, printed: &File) -> io::Result<Child> {
        let fill = |template: &str| template.replace("{url}", url).replace("{prompt}", PROMPT);
        Command::new(self.program)
            .args(self.arguments.iter().map(|argument| fill(argument)))
            .args(&turn.arguments)
            .current_dir(&turn.folder)
            .env_clear()
            .envs(turn.env.iter().cloned())
            .envs(self.env.iter().map(|(name, value)| (name, fill(value))))
            .stdin(Stdio::null())
            .stdout(printed.try_clone()?)
            .stderr(printed.try_clone()?)
            .process_group(0)
            .spawn()
    }
}

/// Leaves the child unreaped, so that its group's id cannot pass to another process before
/// that group is killed.
fn ends_within(child: &Child, timeout: Duration) -> bool {
    let started = Instant::now();
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    while matches!(waitid(WaitId::Pid(Pid::from_child(child)), peek), Ok(None)) {
        if started.elapsed() > timeout {
            return false;
        }
        thread::sleep(Duration::from_millis(20));
    }
    true
}
