//! What the daemon does while agents work.

mod team;
mod watch;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use interlinked_config::Config;
use interlinked_daemon::Chores;
use interlinked_evidence::Log;
use interlinked_evidence::upkeep::Settings;
use interlinked_feedback::Spool;
use interlinked_project::Project;

pub use self::team::{Courier, Errand};
pub use self::watch::Watch;

const PAUSE: Duration = Duration::from_secs(60);

/// Keeps the record indexed and rotated, as far as `data configure` asks for that.
pub struct Upkeep<'a> {
    project: &'a Project,
    program: PathBuf,
    log: Log,
    seen_bytes: Option<u64>,
    is_behind: bool,
    ran_at: Option<Instant>,
}

impl<'a> Upkeep<'a> {
    pub fn new(project: &'a Project, program: PathBuf) -> Self {
        let log = Log::new(&Config::load(project).data_dir);
        Self { project, program, log, seen_bytes: None, is_behind: false, ran_at: None }
    }
}

impl Chores for Upkeep<'_> {
    fn has_news(&mut self) -> bool {
        let bytes = self.log.size();
        let has_news = self.seen_bytes.replace(bytes) != Some(bytes);
        self.is_behind |= has_news;
        has_news
    }

    fn next(&mut self) -> Option<Command> {
        if !self.is_behind || self.ran_at.is_some_and(|at| at.elapsed() < PAUSE) {
            return None;
        }
        (self.is_behind, self.ran_at) = (false, Some(Instant::now()));
        Settings::load(self.log.dir()).ok().filter(|it| it.auto_index || it.auto_compact)?;
        Some(chore(&self.program, self.project, &["data", "maintain", "--apply"]))
    }
}

/// Has the edits that hooks queue checked.
pub struct Checks<'a> {
    pub project: &'a Project,
    pub program: PathBuf,
}

impl Chores for Checks<'_> {
    fn has_news(&mut self) -> bool {
        Spool::of(self.project).is_some_and(|spool| spool.has_work())
    }

    fn next(&mut self) -> Option<Command> {
        self.has_news().then(|| chore(&self.program, self.project, &["harness", "check-edits"]))
    }
}

fn chore(program: &Path, project: &Project, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.arg("-C").arg(&project.root).args(arguments);
    command
}
