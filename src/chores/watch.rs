//! The daemon's eye on the watched files.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant};

use interlinked_daemon::Chores;
use interlinked_project::Project;

use super::chore;

/// Time for an install to finish, and for an agent's own edit to be noted as that.
const CALM: Duration = Duration::from_secs(2);

/// It only compares times and sizes. A process of its own hashes the files and reads the ledger.
pub struct Watch<'a> {
    project: &'a Project,
    program: PathBuf,
    looks: Option<u64>,
    changed_at: Option<Instant>,
}

impl<'a> Watch<'a> {
    pub fn new(project: &'a Project, program: PathBuf) -> Self {
        Self { project, program, looks: None, changed_at: None }
    }

    fn look(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for path in interlinked_watched::paths(self.project) {
            let file = path.metadata().ok();
            (path, file.map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec())))
                .hash(&mut hasher);
        }
        hasher.finish()
    }
}

impl Chores for Watch<'_> {
    fn has_news(&mut self) -> bool {
        false
    }

    fn next(&mut self) -> Option<Command> {
        let looks = self.look();
        if self.looks.replace(looks) != Some(looks) {
            self.changed_at = Some(Instant::now());
        }
        self.changed_at.take_if(|at| at.elapsed() >= CALM)?;
        Some(chore(&self.program, self.project, &["harness", "coverage", "status"]))
    }

    fn defers_idleness(&self) -> bool {
        false
    }
}
