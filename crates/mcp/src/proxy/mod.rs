//! Stands between a client and a stdio MCP server, and records what they say.
//!
//! Bytes are passed on as they come, and only a copy is parsed, on another thread. So nothing
//! that either side sends, and nothing that befalls the log, changes what the other side gets.

mod lines;
mod pump;
mod rows;

use std::ffi::c_int;
use std::io::{self, PipeWriter};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, Command, ExitCode, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use interlinked_evidence::{Log, Scrub};
use jiff::Timestamp;
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::Signals;

use self::lines::Line;
use self::rows::Transcript;

const FORWARDED: [c_int; 6] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2];
/// How many lines may wait for the log before the traffic does.
const BACKLOG: usize = 256;
/// How long a client that asked us to stop has to read the server's last words.
const LAST_WORDS: Duration = Duration::from_secs(2);

/// Where the traffic is recorded, and under which names.
pub struct Recording<'a> {
    pub log: Log,
    pub server: &'a str,
    /// Asked again and again, since a server starts before its session and may outlive it.
    pub agent: &'a dyn Fn() -> Option<String>,
    /// Where the server's relative paths start.
    pub cwd: &'a Path,
    pub scrub: Scrub<'a>,
    /// Told of the first append that fails.
    pub on_fault: &'a mut dyn FnMut(io::Error),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Client,
    Server,
}

enum Happening {
    Said(Side, Line),
    Ended(io::Result<ExitStatus>),
}

type Report = SyncSender<(Timestamp, Happening)>;

/// Runs `server` on this process's standard streams until it ends. The signals that this process
/// gets go to the server.
pub fn run(mut server: Command, mut recording: Option<Recording>) -> io::Result<ExitStatus> {
    // Before the server exists, so that neither its end nor a signal for it can be missed.
    // The default comes first in the handler: after the forwarding, the server might end between
    // the two, and this process die before it has recorded that.
    let is_over = Arc::new(AtomicBool::new(true));
    for signal in FORWARDED {
        signal_hook::flag::register_conditional_default(signal, is_over.clone())?;
    }
    let signals = Signals::new(FORWARDED.iter().chain(&[SIGCHLD]))?;
    is_over.store(false, Ordering::SeqCst);
    let (ending, end) = io::pipe()?;
    let mut child = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    let mut transcript = Transcript::new(&server, child.id());

    let (report, happenings) = mpsc::sync_channel(BACKLOG);
    let (draining, drained) = mpsc::channel::<()>();
    let (requests, replies) = (report.clone(), report.clone());
    thread::spawn(move || {
        pump::copy(io::stdin().as_fd(), input.as_fd(), None, Side::Client, &requests);
        pump::close(rustix::stdio::dup2_stdin);
    });
    thread::spawn(move || {
        let ending = Some(ending.as_fd());
        pump::copy(output.as_fd(), io::stdout().as_fd(), ending, Side::Server, &replies);
        pump::close(rustix::stdio::dup2_stdout);
        drop(draining);
    });
    thread::spawn(move || {
        let status = supervise(child, signals, &is_over, end, &drained);
        let _ = report.send((Timestamp::now(), Happening::Ended(status)));
    });

    let mut has_failed = false;
    let mut batch = Vec::new();
    loop {
        let is_last = matches!(batch.last(), Some((_, Happening::Ended(_))));
        if let Some(recording) = &mut recording {
            let rows = transcript.rows(recording, &batch);
            if let Err(error) = recording.log.append(rows)
                && !std::mem::replace(&mut has_failed, true)
            {
                (recording.on_fault)(error);
            }
        }
        if is_last && let Some((_, Happening::Ended(status))) = batch.pop() {
            return status;
        }
        batch = next_batch(&happenings)?;
    }
}

/// The exit code of `status`. If it is a signal, this process dies of the same one.
pub fn exit_like(status: ExitStatus) -> ExitCode {
    if let Some(signal) = status.signal() {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    code.map_or(ExitCode::FAILURE, |code| ExitCode::from(code as u8))
}

/// Waits for something to happen, and takes along whatever else has, up to the server's end.
fn next_batch(
    happenings: &Receiver<(Timestamp, Happening)>,
) -> io::Result<Vec<(Timestamp, Happening)>> {
    let mut batch = vec![happenings.recv().map_err(io::Error::other)?];
    batch.extend(happenings.try_iter().take(BACKLOG));
    let end = batch.iter().position(|(_, what)| matches!(what, Happening::Ended(_)));
    batch.truncate(end.map_or(batch.len(), |at| at + 1));
    Ok(batch)
}

/// Forwards signals until the server ends, and then waits until its output is passed on. One
/// thread both signals and reaps, so a signal cannot reach a later owner of the process id.
fn supervise(
    mut child: Child,
    mut signals: Signals,
    is_over: &AtomicBool,
    end: PipeWriter,
    drained: &Receiver<()>,
) -> io::Result<ExitStatus> {
    let mut patience = Duration::MAX;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        let forwarded = signals.wait().filter(|signal| *signal != SIGCHLD);
        for signal in forwarded.filter_map(Signal::from_named_raw) {
            let _ = kill_process(Pid::from_child(&child), signal);
            if ![Signal::USR1, Signal::USR2].contains(&signal) {
                patience = LAST_WORDS;
            }
        }
    };
    is_over.store(true, Ordering::SeqCst);
    drop(end);
    let _ = drained.recv_timeout(patience);
    Ok(status)
}
