//! Turns a panic or a missed deadline into a proper answer.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use interlinked_clients::{Reply, encode};
use interlinked_model::{Decision, Verdict};

use crate::arguments::Arguments;

/// Work is bounded by size, so only a stuck disk, git or stdin gets this far.
const DEADLINE: Duration = Duration::from_secs(20);
/// Room for the deepest nesting that the shell reader accepts. Untouched pages cost nothing.
const STACK: usize = 64 << 20;

/// Where work leaves its reply. Once that is staged it stands, whatever befalls the work.
pub struct Stage(mpsc::Sender<Reply>);

impl Stage {
    pub fn set(&self, reply: Reply) {
        let _ = self.0.send(reply);
    }
}

/// Runs `work` to its end or to the deadline, and returns the reply that it staged. Without
/// one, a gating event is denied and any other fails.
pub fn contain(arguments: &Arguments, work: fn(&Arguments, &Stage)) -> Reply {
    let timeout = arguments.client.hook(&arguments.event).map(|hook| hook.timeout_seconds);
    let deadline =
        timeout.map_or(DEADLINE, |seconds| DEADLINE.min(Duration::from_secs(seconds) * 2 / 3));
    contain_within(deadline, arguments, work)
}

fn contain_within(
    deadline: Duration,
    arguments: &Arguments,
    work: fn(&Arguments, &Stage),
) -> Reply {
    let (stage, staged) = mpsc::channel();
    let (running, ended) = mpsc::channel::<()>();
    let owned = arguments.clone();
    // A thread that cannot start drops `running` too, and so reads as a crash.
    let _ = thread::Builder::new().stack_size(STACK).spawn(move || {
        let _running = running;
        work(&owned, &Stage(stage));
    });
    let fault = match ended.recv_timeout(deadline) {
        Err(RecvTimeoutError::Timeout) => "ran out of time",
        _ => "crashed",
    };
    staged.try_recv().unwrap_or_else(|_| failure(arguments, fault))
}

fn failure(arguments: &Arguments, fault: &str) -> Reply {
    if !arguments.kind().gates() {
        return Reply::error(arguments.kind(), &format!("interlinked: its hook {fault}"));
    }
    let message = format!(
        "interlinked [hook.failed] The guard {fault} before it could judge this call. \
         Try once more; if it happens again, ask the person to run: interlinked doctor"
    );
    let decision = Decision { verdict: Verdict::Deny, message, ..Decision::PASS };
    encode(arguments.client, &arguments.event, &decision)
}

#[cfg(test)]
mod tests {
    use interlinked_clients::{CODEX, Exit};

    use super::*;

    fn run(event: &str, deadline: Duration, work: fn(&Arguments, &Stage)) -> Reply {
        let arguments = Arguments { client: &CODEX, event: event.into(), wrapped: false };
        contain_within(deadline, &arguments, work)
    }

    #[test]
    fn a_panic_denies_a_gating_event_and_fails_any_other() {
        let crash = |_: &Arguments, _: &Stage| panic!("on purpose");
        let before = run("PreToolUse", DEADLINE, crash);
        assert!(before.stdout.contains(r#""permissionDecision":"deny""#), "{before:?}");
        assert_eq!(before.exit, Exit::Answered);
        assert!(run("PermissionRequest", DEADLINE, crash).stdout.contains(r#""behavior":"deny""#));
        let after = run("Stop", DEADLINE, crash);
        assert_eq!((after.stdout.as_str(), after.exit), ("", Exit::Failed));
    }

    #[test]
    fn a_missed_deadline_does_the_same() {
        let hang = |_: &Arguments, _: &Stage| loop {
            thread::park();
        };
        assert!(run("PreToolUse", Duration::ZERO, hang).stdout.contains("ran out of time"));
        assert_eq!(run("Stop", Duration::ZERO, hang).exit, Exit::Failed);
    }

    #[test]
    fn a_failure_after_the_verdict_does_not_change_it() {
        let late = |_: &Arguments, stage: &Stage| {
            stage.set(Reply::stdout("whole"));
            panic!("while recording");
        };
        assert_eq!(run("PreToolUse", DEADLINE, late), Reply::stdout("whole"));
    }
}
