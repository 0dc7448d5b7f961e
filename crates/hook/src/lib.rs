//! Answers one hook invocation: decode, judge, record, encode. Holds no rules of its own.

mod answer;
mod arguments;
mod boundary;
mod record;
mod worktree;

use std::io::{self, Write};
use std::process::ExitCode;

use interlinked_clients::{Reply, wrapper};
use interlinked_model::EventKind;

use crate::arguments::Arguments;

pub use wrapper::SELF_TEST;

/// The whole of `interlinked-hook`.
pub fn main() -> ExitCode {
    let words: Vec<_> =
        std::env::args_os().skip(1).map(|w| w.to_string_lossy().into_owned()).collect();
    match Arguments::parse(&words) {
        Ok(arguments) => {
            let reply = boundary::contain(&arguments, answer::answer);
            deliver(&reply, arguments.wrapped)
        }
        Err(_) if words == ["--version"] => deliver(
            &Reply::stdout(concat!("interlinked-hook ", env!("CARGO_PKG_VERSION"), "\n")),
            false,
        ),
        // Without the offset, a wrapper takes this for a broken hook, which it is.
        Err(usage) => deliver(&Reply::error(EventKind::Other, &usage), false),
    }
}

fn deliver(reply: &Reply, wrapped: bool) -> ExitCode {
    let _ = io::stderr().write_all(reply.stderr.as_bytes());
    let mut stdout = io::stdout().lock();
    if stdout.write_all(reply.stdout.as_bytes()).and_then(|()| stdout.flush()).is_err() {
        return ExitCode::FAILURE;
    }
    ExitCode::from(reply.exit as u8 + if wrapped { wrapper::EXIT_OFFSET } else { 0 })
}
