//! A vault that is a command: what it prints is the card.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use interlinked_clients::Client;
use interlinked_project::Project;
use rustix::process::{Pid, Signal, kill_process_group};

use crate::card::words;
use crate::{Card, Cause, Failure};

const HARNESS_VARIABLE: &str = "INTERLINKED_HARNESS";
const PROJECT_VARIABLE: &str = "INTERLINKED_VAULT_FOR";
const MAX_OUTPUT: u64 = 1 << 20;
const POLL: Duration = Duration::from_millis(1);

struct Output {
    status: ExitStatus,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
}

pub fn run(
    project: &Project,
    client: Option<&Client>,
    line: &str,
    timeout: Duration,
) -> Result<Card, Failure> {
    if project.env.get(PROJECT_VARIABLE).is_some_and(|outer| project.root == Path::new(outer)) {
        return Err(Cause::Invalid.because("the vault command asks for its own card"));
    }
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]).env(PROJECT_VARIABLE, &project.root);
    command.env(HARNESS_VARIABLE, client.map_or("", |client| client.id));
    // In the project, `./vault` or `python -m vault` would run whatever an agent or a clone put there.
    command.current_dir(project.env.home().filter(|home| home.is_dir()).unwrap_or(Path::new("/")));
    let Output { status, stdout, stderr } = capture(command, timeout)?;

    let (printed, complaints) =
        (String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
    if !status.success() {
        let refusal = printed.lines().chain(complaints.lines()).find_map(Failure::parse);
        let last = complaints.trim().lines().next_back().unwrap_or("it gave no reason");
        let detail = format!("the vault command failed ({status}): {last}");
        return Err(refusal.unwrap_or_else(|| Cause::ServiceUnavailable.because(detail)));
    }
    let card = words("the vault command's output".as_ref(), &stdout)?;
    let nothing = || Cause::Invalid.because("the vault command printed nothing");
    match Failure::parse(card.lines().next().ok_or_else(nothing)?) {
        Some(refusal) => Err(refusal),
        None => Ok(Card::new(&card, None)),
    }
}

/// Into files, since a pipe would stay open for as long as any service that the command starts.
fn capture(mut command: Command, timeout: Duration) -> Result<Output, Failure> {
    let mut attempt = || {
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let mut child = command.process_group(0).spawn()?;
        io::Result::Ok(match wait(&mut child, [&stdout, &stderr], timeout)? {
            Ok(status) => Ok(Output { status, stdout: read(stdout)?, stderr: read(stderr)? }),
            Err(failure) => Err(failure),
        })
    };
    attempt().map_err(|cause| {
        Cause::ServiceUnavailable.because(format_args!("cannot run the vault command: {cause}"))
    })?
}

/// Ends the child's whole group if it takes too long or prints too much.
fn wait(
    child: &mut Child,
    outputs: [&File; 2],
    timeout: Duration,
) -> io::Result<Result<ExitStatus, Failure>> {
    let is_overfull = |file: &&File| file.metadata().is_ok_and(|file| file.len() > MAX_OUTPUT);
    let started = Instant::now();
    loop {
        let status = child.try_wait()?;
        let failure = if outputs.iter().any(is_overfull) {
            let limit = MAX_OUTPUT >> 20;
            Cause::TooLarge.because(format_args!("the vault command printed over {limit} MiB"))
        } else if let Some(status) = status {
            return Ok(Ok(status));
        } else if started.elapsed() > timeout {
            Cause::Timeout.because(format_args!("the vault command took more than {timeout:?}"))
        } else {
            thread::sleep(POLL);
            continue;
        };
        // Once the child is reaped, its id may be another's.
        if status.is_none() {
            let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
            child.wait()?;
        }
        return Ok(Err(failure));
    }
}

fn read(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT).read_to_end(&mut bytes)?;
    Ok(bytes)
}
