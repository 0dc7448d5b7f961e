//! Turns a panic or a missed deadline into a proper answer.
//!
//! The deadline is an alarm signal, because a thread to wait on would cost each call more than
//! judging it does.

use std::panic;
use std::sync::OnceLock;

use interlinked_clients::{Reply, wrapper};
use rustix::fd::BorrowedFd;
use rustix::stdio::{stderr, stdout};

use crate::arguments::Arguments;

/// Work is bounded by size, so only a stuck disk, git or stdin gets this far.
const DEADLINE_SECONDS: u32 = 20;

static STAGED: OnceLock<Reply> = OnceLock::new();
static FALLBACK: OnceLock<Reply> = OnceLock::new();
/// What to say at the deadline if nothing is staged, and whether the wrapper is listening.
static WHEN_LATE: OnceLock<(Reply, bool)> = OnceLock::new();

/// Where work leaves its reply. Once that is staged it stands, whatever befalls the work.
pub struct Stage(());

impl Stage {
    pub fn set(&self, reply: Reply) {
        let _ = STAGED.set(reply);
    }

    /// A reply that stands only if the work never gets to stage one.
    pub fn fall_back_on(&self, reply: Reply) {
        let _ = FALLBACK.set(reply);
    }
}

fn staged() -> Option<&'static Reply> {
    STAGED.get().or(FALLBACK.get())
}

/// Runs `work` to its end or to the deadline, and delivers the reply that it staged. Without
/// one, a gating event is denied and any other fails. It is called once in a process.
pub fn contain(arguments: &Arguments, work: fn(&Arguments, &Stage)) -> u8 {
    let timeout = arguments.client.hook(&arguments.event).map(|hook| hook.timeout_seconds * 2 / 3);
    let seconds = timeout.and_then(|seconds| u32::try_from(seconds).ok()).unwrap_or(u32::MAX);
    contain_within(seconds.min(DEADLINE_SECONDS), arguments, work)
}

fn contain_within(seconds: u32, arguments: &Arguments, work: fn(&Arguments, &Stage)) -> u8 {
    WHEN_LATE.get_or_init(|| (failure(arguments, "ran out of time"), arguments.wrapped));
    set_alarm(seconds);
    let _ = panic::catch_unwind(|| work(arguments, &Stage(())));
    set_alarm(0);
    let reply = staged().unwrap_or_else(|| STAGED.get_or_init(|| failure(arguments, "crashed")));
    deliver(reply, arguments.wrapped)
}

/// Writes the reply, and returns the exit status. It neither allocates nor locks.
pub fn deliver(reply: &Reply, wrapped: bool) -> u8 {
    write_all(stderr(), reply.stderr.as_bytes());
    // Without the offset, a wrapper takes this for a broken hook, which it is.
    if !write_all(stdout(), reply.stdout.as_bytes()) {
        return 1;
    }
    reply.exit as u8 + if wrapped { wrapper::EXIT_OFFSET } else { 0 }
}

fn write_all(to: BorrowedFd, mut bytes: &[u8]) -> bool {
    while !bytes.is_empty() {
        match rustix::io::retry_on_intr(|| rustix::io::write(to, bytes)) {
            Ok(written @ 1..) => bytes = &bytes[written..],
            _ => return false,
        }
    }
    true
}

/// Zero seconds cancels it.
#[expect(unsafe_code, reason = "no safe interface lets a signal handler end the process")]
fn set_alarm(seconds: u32) {
    extern "C" fn on_alarm(_: libc::c_int) {
        let Some((late, wrapped)) = WHEN_LATE.get() else { return };
        let status = deliver(staged().unwrap_or(late), *wrapped);
        // SAFETY: `_exit` is async-signal-safe, and runs nothing of the interrupted work.
        unsafe { libc::_exit(status.into()) }
    }
    // SAFETY: the handler only loads atomics, reads values that never change once set, and calls
    // `write` and `_exit`, all of which are allowed in a signal handler.
    unsafe {
        libc::signal(libc::SIGALRM, on_alarm as *const () as libc::sighandler_t);
        libc::alarm(seconds);
    }
}

fn failure(arguments: &Arguments, fault: &str) -> Reply {
    if !arguments.kind().gates() {
        let message = format!("interlinked: its hook {fault}");
        return Reply::failure(arguments.client, &arguments.event, &message);
    }
    let message = format!(
        "interlinked [hook.failed] The guard {fault} before it could judge this call. \
         Try once more; if it happens again, ask the person to run: interlinked doctor"
    );
    Reply::deny(arguments.client, &arguments.event, &message)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use interlinked_clients::CODEX;

    use super::*;

    const CASE: &str = "BOUNDARY_CASE";

    /// The boundary is a process's own, so each case runs this test again in a new one.
    #[test]
    fn faults_become_answers() {
        if let Ok(case) = std::env::var(CASE) {
            return act_out(&case);
        }
        let cases = [
            ("PreToolUse panic", 0, r#""permissionDecision":"deny""#),
            ("PermissionRequest panic", 0, r#""behavior":"deny""#),
            ("Stop panic", 1, "its hook crashed"),
            ("PreToolUse hang", 0, "The guard ran out of time"),
            ("Stop hang", 1, "its hook ran out of time"),
            ("PreToolUse stage panic", 0, "the whole answer"),
            ("PreToolUse stage hang", 0, "the whole answer"),
            ("PreToolUse fallback panic", 0, "the early answer"),
            ("PreToolUse fallback hang", 0, "the early answer"),
            ("PreToolUse fallback stage hang", 0, "the whole answer"),
        ];
        std::thread::scope(|scope| {
            for (case, status, says) in cases {
                scope.spawn(move || {
                    let mut command = Command::new(std::env::current_exe().unwrap());
                    let run =
                        command.arg("faults_become_answers").env(CASE, case).output().unwrap();
                    let said = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
                    assert_eq!(run.status.code(), Some(status), "{case}: {said}");
                    assert!(said.contains(says), "{case}: {said}");
                    assert_eq!(
                        said.contains("deny"),
                        says.contains("deny") || says.starts_with("The guard")
                    );
                });
            }
        });
    }

    fn act_out(case: &str) {
        let event = case.split(' ').next().unwrap().into();
        // Printing a panic's backtrace can take more than a second on a busy machine.
        let seconds = if case.ends_with("hang") { 1 } else { DEADLINE_SECONDS };
        let status = contain_within(
            seconds,
            &Arguments { client: &CODEX, event, wrapped: false },
            |_, stage| {
                let case = std::env::var(CASE).unwrap();
                if case.contains("fallback") {
                    stage.fall_back_on(Reply::stdout("the early answer"));
                }
                if case.contains("stage") {
                    stage.set(Reply::stdout("the whole answer"));
                }
                assert!(case.ends_with("hang"), "a panic on purpose");
                loop {
                    std::thread::park();
                }
            },
        );
        std::process::exit(status.into());
    }
}
