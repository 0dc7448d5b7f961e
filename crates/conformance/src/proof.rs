use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::PROBES;

/// What one version of a client did under one version of the hook.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Proof {
    /// The runner id.
    pub client: String,
    pub client_version: String,
    pub hook_version: String,
    pub ran_at: Timestamp,
    pub probes: Vec<Finding>,
    /// How the client ended, for each time that it stopped short or did not stop at all.
    pub problems: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The probe's id.
    pub id: String,
    pub claim: String,
    pub status: Status,
    /// Why it is no pass, or the limit of a pass.
    pub detail: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    /// The client has no means to do it. It is not held against the client, and not proven.
    Unsupported,
    Fail,
    /// The client ended before the probe's first call.
    Untested,
}

impl Proof {
    /// Whether the client did all that it can do.
    pub fn holds(&self) -> bool {
        self.problems.is_empty() && self.with(&[Status::Fail, Status::Untested]).is_empty()
    }

    /// Whether this hook program was tried, with every probe that there is today.
    pub fn is_current(&self, hook_version: &str) -> bool {
        let was_tried = |id| self.probes.iter().any(|finding| finding.id == id);
        self.hook_version == hook_version && PROBES.iter().all(|probe| was_tried(probe.id))
    }

    /// The ids of the probes that have one of `statuses`.
    pub fn with(&self, statuses: &[Status]) -> Vec<&str> {
        let findings = self.probes.iter().filter(|finding| statuses.contains(&finding.status));
        findings.map(|finding| finding.id.as_str()).collect()
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pass => "ok",
            Self::Unsupported => "cannot",
            Self::Fail => "FAIL",
            Self::Untested => "untested",
        })
    }
}
