//! What changed, in four classes of evidence. None stands in for another, and nothing is summed
//! across sources: they overlap, and only an experiment can speak of a cause.

mod candidates;
mod causal;
mod dependencies;
mod observed;

use std::io;
use std::path::Path;

use interlinked_project::Project;
use interlinked_reader::Reader;
use serde::Serialize;

pub use self::candidates::Candidates;
pub use self::causal::Causal;
pub use self::dependencies::{Dependencies, Dependency};
pub use self::observed::{Activity, Findings, Folds, Observed, Worktree};
use crate::{Evidence, ledger};

#[derive(Debug, Serialize)]
pub struct Impact {
    /// Estimates.
    pub potential: Evidence<Candidates>,
    /// Tested, and not thereby accepted.
    pub sandbox_validated: Evidence<Candidates>,
    pub observed: Observed,
    pub causal: Evidence<Causal>,
}

impl Impact {
    /// Fails only if the manifest that was named cannot be read.
    pub fn of(
        project: &Project,
        reader: &Reader,
        base: &str,
        manifest: Option<&Path>,
    ) -> io::Result<Self> {
        let causal = match manifest {
            Some(path) => causal::read(path)?,
            None => Evidence::not_recorded("no --experiment-manifest was given"),
        };
        let findings = ledger::read(reader, "simplification-runs").map(candidates::latest);
        Ok(Self {
            potential: findings.clone().map(|findings| candidates::estimated(&findings)),
            sandbox_validated: findings.and_then(|findings| candidates::validated(&findings)),
            observed: Observed::of(project, reader, base),
            causal,
        })
    }
}
