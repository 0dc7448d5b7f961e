use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Ordered by severity. There is no "allow": the most that a call gets is no objection.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    /// The call runs, and the agent is told something.
    Warn,
    Ask,
    Deny,
}

impl Verdict {
    pub fn stops(self) -> bool {
        self >= Self::Ask
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "pass",
            Self::Warn => "warn",
            Self::Ask => "ask",
            Self::Deny => "deny",
        })
    }
}

/// One rule's objection to a call.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Objection {
    pub verdict: Verdict,
    pub rule: String,
    /// What is at risk, as a clause: "would discard uncommitted changes in src/app.ts".
    pub risk: String,
    /// A way forward, as a sentence.
    pub instead: String,
}

/// What a call would lose that a snapshot might hold.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct AtRisk {
    /// Absolute. They may be ignored files, or whole folders.
    pub files: Vec<PathBuf>,
    pub stashes: bool,
    pub branches: Vec<String>,
}

impl AtRisk {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && !self.stashes && self.branches.is_empty()
    }
}

/// What the hook tells the client.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decision {
    pub verdict: Verdict,
    /// The rule that decided, also when a grant let the call through.
    pub rule: Option<String>,
    /// The words for the agent; empty on a pass.
    pub message: String,
    /// The code that `interlinked allow` takes: offered by an ask, or spent by a pass.
    pub code: Option<String>,
    /// The id of the checkpoint that was taken before the call.
    pub checkpoint: Option<String>,
}

impl Decision {
    pub const PASS: Self = Self {
        verdict: Verdict::Pass,
        rule: None,
        message: String::new(),
        code: None,
        checkpoint: None,
    };
}
