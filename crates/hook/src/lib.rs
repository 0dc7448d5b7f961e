//! Answers one hook invocation: decode, judge, snapshot, record, encode. Holds no rules of its own.

mod answer;
mod arguments;
mod background;
mod boundary;
mod briefing;
mod caller;
mod decide;
mod edits;
mod identity;
mod memo;
mod plugin;
mod postures;
mod record;
mod reminders;
mod snapshot;
mod streams;
mod team;
mod watch;
mod worktree;

use interlinked_clients::{COWORK, Reply, wrapper};
use interlinked_model::EventKind;

use crate::arguments::Arguments;

pub use wrapper::SELF_TEST;

/// The whole of `interlinked-hook`. It returns the exit status.
pub fn main() -> u8 {
    streams::prepare();
    let words: Vec<_> =
        std::env::args_os().skip(1).map(|w| w.to_string_lossy().into_owned()).collect();
    let reply = match Arguments::parse(&words) {
        Ok(arguments) => {
            let work = if *arguments.client == COWORK { plugin::answer } else { answer::answer };
            return boundary::contain(&arguments, work);
        }
        Err(_) if words == ["--version"] => {
            Reply::stdout(concat!("interlinked-hook ", env!("CARGO_PKG_VERSION"), "\n"))
        }
        Err(usage) => Reply::error(EventKind::Other, &usage),
    };
    boundary::deliver(&reply, false)
}
