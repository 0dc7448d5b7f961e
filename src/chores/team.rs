//! What the daemon does while a server is attached. Each has a lane, so that a long upload holds
//! up no lease.

use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use interlinked_config::Config;
use interlinked_coordination::{Agent, Board, Lease};
use interlinked_daemon::Chores;
use interlinked_evidence::Log;
use interlinked_project::Project;
use interlinked_remote::Standing;
use jiff::Timestamp;

use super::chore;

const PAUSE: Duration = Duration::from_secs(2);
/// After a failure, and between the uploads that only make sure that none has failed.
const LONG_PAUSE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq)]
pub enum Errand {
    /// Leases and mail.
    Exchange,
    Upload,
}

pub struct Courier<'a> {
    project: &'a Project,
    program: PathBuf,
    errand: Errand,
    ran_at: Option<Instant>,
    /// The size of the log, when it last ran.
    bytes: Option<u64>,
    /// This checkout's leases and their ends, when it last ran.
    leases: Vec<(String, Timestamp)>,
}

impl<'a> Courier<'a> {
    pub fn new(project: &'a Project, program: PathBuf, errand: Errand) -> Self {
        Self { project, program, errand, ran_at: None, bytes: None, leases: Vec::new() }
    }
}

impl Chores for Courier<'_> {
    /// The lane for upkeep watches the log already.
    fn has_news(&mut self) -> bool {
        false
    }

    /// With no agent active, it runs once more and then lets the daemon go idle.
    fn next(&mut self) -> Option<Command> {
        let config = Some(Config::load(self.project)).filter(Config::syncs)?;
        let (board, now) = (Board::of(self.project)?, Timestamp::now());
        let own = board.leases(now).ok()?.into_iter().filter(Lease::is_local);
        let leases: Vec<_> = own.map(|lease| (lease.path, lease.expires_at)).collect();
        let bytes = Some(Log::new(&config.data_dir).size());

        let has_waited = |pause| self.ran_at.is_none_or(|at| at.elapsed() >= pause);
        let is_failing = Standing::of(self.project).fault.is_some();
        let has_paused = has_waited(if is_failing { LONG_PAUSE } else { PAUSE });
        let is_active = board.agents(now).ok()?.iter().any(Agent::is_active);
        let has_grown = bytes != self.bytes;
        let is_due = match self.errand {
            Errand::Exchange => {
                leases != self.leases
                    || has_paused && (is_active || has_grown || !leases.is_empty())
            }
            Errand::Upload => {
                config.text("sync_mode") == Some("realtime")
                    && (has_grown && has_paused || is_active && has_waited(LONG_PAUSE))
            }
        };
        if !is_due {
            return None;
        }
        (self.ran_at, self.bytes, self.leases) = (Some(Instant::now()), bytes, leases);
        let arguments: &[_] = match self.errand {
            Errand::Exchange => &["sync", "--board"],
            Errand::Upload => &["sync"],
        };
        Some(chore(&self.program, self.project, arguments))
    }
}
