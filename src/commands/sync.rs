use std::fmt;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_config::Config;
use interlinked_project::Project;
use interlinked_remote::Synced;
use serde::Serialize;

use crate::advice::Advise;
use crate::server;
use crate::ui::{Hint, Ui, count};

/// Send the team server the activity that it does not have yet
///
/// It can be stopped at any moment, and the next run goes on from there.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Count the events, and send nothing
    #[arg(long)]
    dry_run: bool,
    /// Send at most this many, the oldest first
    #[arg(long, value_name = "COUNT")]
    limit: Option<NonZeroUsize>,
    /// Exchange leases and mail instead, as the daemon does
    #[arg(long, hide = true, conflicts_with_all = ["dry_run", "limit"])]
    board: bool,
}

#[derive(Serialize)]
struct Report {
    dry_run: bool,
    #[serde(flatten)]
    synced: Synced,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let remote = server::attached(project)?;
        if self.board {
            remote.exchange(&interlinked_desk::board(project).advise()?).advise()?;
            return Ok(ExitCode::SUCCESS);
        }
        if !Config::load(project).syncs() && !self.dry_run {
            return Err(anyhow!("sync_mode is local, so the record stays on this machine"))
                .hint("to send it, run `interlinked attach --sync-mode manual`");
        }
        let limit = self.limit.map_or(usize::MAX, NonZeroUsize::get);
        ui.working("Sending");
        let synced = remote.sync(limit, self.dry_run).advise()?;
        if synced.unreadable > 0 {
            ui.warn(format_args!("lines of the log that are no events: {}", synced.unreadable));
        }
        ui.report(&Report { dry_run: self.dry_run, synced })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Synced { events, skipped, has_more, .. } = self.synced;
        let counted = count(events, "event");
        match (events, skipped) {
            (0, _) => writeln!(f, "There is nothing to send."),
            _ if self.dry_run => writeln!(f, "Would send {counted}."),
            (_, 0) => writeln!(f, "Sent {counted}."),
            _ => writeln!(f, "Sent {counted}, of which the server had {skipped}."),
        }?;
        f.write_str(if has_more { "There are more than --limit." } else { "" })
    }
}
