//! What one run of a check came to.

use std::collections::BTreeSet;
use std::time::Duration;

use interlinked_checkers::Unchecked;
use interlinked_feedback::Agent;
use interlinked_model::Finding;

use crate::track::Tracked;

#[derive(Default)]
pub struct Outcome {
    pub check: String,
    /// Whose edits, or whose stop, it ran for.
    pub agents: BTreeSet<Agent>,
    pub files: Vec<String>,
    pub executions: u8,
    /// Of the run in the project itself.
    pub took: Duration,
    pub unchecked: Option<Unchecked>,
    /// The files changed under it, so it will run again.
    pub is_put_off: bool,
    pub unreached: Vec<String>,
    /// What it stops at, if no agent answers for that.
    pub obstacle: Option<Finding>,
    pub doubt: Option<Doubt>,
    pub introduced: Vec<Tracked>,
    pub resolved: Vec<Tracked>,
    /// All that it finds now.
    pub findings: Vec<Tracked>,
}

/// Findings that the edits may or may not have introduced.
pub struct Doubt {
    pub first: Finding,
    pub count: usize,
    /// Why there is no run without those edits.
    pub why: Unchecked,
}

impl Outcome {
    pub fn is_partial(&self) -> bool {
        self.obstacle.is_some() || self.doubt.is_some() || !self.unreached.is_empty()
    }

    /// Whether no program was started.
    pub fn is_absent(&self) -> bool {
        matches!(self.unchecked, Some(Unchecked::Missing(_) | Unchecked::Refused(_)))
    }
}
