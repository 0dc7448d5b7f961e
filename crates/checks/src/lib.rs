//! Finds out what an agent's edits broke, and nothing else. Never changes a file of the project,
//! and never reports what was not checked as clean.
//!
//! [`work`] takes the hooks' queue a batch at a time. A `pass` works out whose edit each change was
//! (`watch`), and has each `check` that those call for look at the project. Its `unit` remembers
//! what that found last time, `track` tells the new findings from those that only moved, and
//! `account` says whose they are. They go onto the session's sheet (`tell`), with any `shortfall`,
//! and into `check-results.jsonl` (`record`).

mod account;
mod built_in;
mod check;
mod files;
mod moves;
mod outcome;
mod pass;
mod record;
mod shortfall;
mod tell;
mod track;
mod unit;
mod watch;

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;
use std::{io, thread};

use interlinked_feedback::{Entry, Pace, Spool, Ticket};
use interlinked_project::Project;
use interlinked_project::files::open_append;

pub use crate::built_in::ID as BUILT_IN;

/// Works off the queue, and returns when that is empty or another process is at it. An entry leaves
/// the queue only once it is dealt with, so a process that is killed loses none.
pub fn work(project: &Project) -> io::Result<()> {
    let Some(spool) = Spool::of(project).filter(Spool::has_work) else { return Ok(()) };
    let lock = open_append(&spool.path("work.lock"))?;
    if lock.try_lock().is_err() {
        return Ok(());
    }
    loop {
        let (tickets, entries): (Vec<_>, Vec<_>) = spool.entries().into_iter().unzip();
        let Some(latest) = entries.last() else { return Ok(()) };
        if !Pace::is_due(entries.iter()) {
            thread::sleep(Duration::from_millis(10));
            continue;
        }
        let project = as_seen_by(latest, project);
        let pass = AssertUnwindSafe(|| pass::run(&project, &spool, &entries));
        // Trying the same entries again would fail again.
        if let Err(error) =
            panic::catch_unwind(pass).unwrap_or_else(|_| Err(anyhow::anyhow!("the checks crashed")))
        {
            tell::failure(&project, &spool, &entries, &format!("{error:#}"));
        }
        tickets.iter().try_for_each(Ticket::settle)?;
    }
}

/// The project, with the variables by which an agent's own shell would find programs.
fn as_seen_by(entry: &Entry, project: &Project) -> Project {
    let theirs = entry.env.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    Project { env: project.env.iter().chain(theirs).collect(), ..project.clone() }
}
