//! Runs a project's own compilers and linters. Never installs or downloads one, never lets one fix
//! a file, and never reports a run that failed as clean.
//!
//! [`Toolbox::plan`] says which of the [`CHECKERS`], and of the person's own, some files call for.
//! [`Toolbox::run`] makes one such [`Run`], and gives a [`Report`] or the reason why it is
//! [`Unchecked`]. [`Toolbox::run_before`] makes it on a copy of the project in which some edits are
//! undone.

mod adjust;
mod before;
mod litter;
mod place;
mod plan;
pub mod process;
mod read;
mod run;
mod shadow;
mod table;
mod tsconfig;

use std::collections::BTreeMap;
use std::time::Duration;

use interlinked_config::{Config, QualityCheck, SkipPaths};
use interlinked_model::Finding;
use interlinked_project::Project;

pub use crate::plan::Run;
pub use crate::shadow::Undone;
pub use crate::table::{CHECKERS, Checker};

/// The checkers, as one project has set them up. Programs are looked for on the `PATH` of its
/// environment.
pub struct Toolbox<'a> {
    project: &'a Project,
    settings: BTreeMap<String, QualityCheck>,
    skip_paths: SkipPaths,
    budget: Duration,
}

/// What a checker found, without what lies outside the project or in `skip_paths`.
#[derive(Debug, Clone, Default)]
pub struct Report {
    /// Sorted by place.
    pub findings: Vec<Finding>,
    /// Those of the run's files that it did not get to, or that its settings leave out.
    pub unreached: Vec<String>,
    /// Whether it looked at all of a project, and not only at the run's files.
    pub is_whole: bool,
}

/// Why there is no report.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unchecked {
    #[error("{0} is not installed in the project or on the PATH")]
    Missing(String),
    #[error("it was kept waiting by another build or check")]
    Busy,
    #[error("it was stopped after {0:?}")]
    TimedOut(Duration),
    /// For a caller that may not start it.
    #[error("{0}")]
    Refused(String),
    #[error("it failed: {0}")]
    Failed(String),
}

impl<'a> Toolbox<'a> {
    pub fn new(project: &'a Project, config: &Config) -> Self {
        let (settings, budget) = (config.quality_checks(), config.check_budget());
        Self { project, settings, skip_paths: config.skip_paths(project), budget }
    }

    /// Gives each run this long, unless its own entry says otherwise.
    pub fn with_budget(self, budget: Duration) -> Self {
        Self { budget, ..self }
    }

    /// The id of each checker, the person's own included, whether or not any file calls for it.
    pub fn ids(&self) -> Vec<&str> {
        self.tools().into_iter().map(|tool| tool.id).collect()
    }
}

impl Unchecked {
    /// One word for the record.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Missing(_) => "missing",
            Self::Busy => "busy",
            Self::TimedOut(_) => "timed_out",
            Self::Refused(_) => "refused",
            Self::Failed(_) => "failed",
        }
    }
}

impl From<std::io::Error> for Unchecked {
    fn from(error: std::io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}
