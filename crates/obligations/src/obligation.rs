use std::fmt;

use serde::{Deserialize, Serialize};

/// Something that is owed for certain bytes. A later one with the same id takes its place.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Obligation {
    pub kind: String,
    /// From the project's root.
    pub file: String,
    /// Only the TypeScript tool's have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
    /// Tells apart several of one kind for one file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detector: Option<String>,
    pub content_hash: String,
    /// Empty when no agent's call gave rise to it.
    pub session_id: String,
    /// The lines that it is about, each with a short hash by which to find it when it has moved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lines: Vec<(u32, String)>,
    /// Globs for the files that it is about, where that is more than `file`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covers: Vec<String>,
    /// Whether a posture that enforces its kind holds a commit back for it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    start: u64,
    end: u64,
}

/// What came of one attempt to meet an obligation.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    /// What was done, in words.
    pub evidence: String,
    #[serde(default)]
    pub findings: Vec<String>,
    /// What could not be looked at.
    #[serde(default)]
    pub unavailable: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Met,
    /// No attempt has been made.
    Pending,
    /// Attempts were made, but on other bytes.
    Stale,
    Failed,
    Unavailable,
}

impl Obligation {
    pub fn new(kind: &str, file: &str, content_hash: &str) -> Self {
        let (kind, file, content_hash) = (kind.into(), file.into(), content_hash.into());
        Self { kind, file, content_hash, ..Self::default() }
    }

    pub fn id(&self) -> String {
        let region = self.region.map(|it| format!(":{}-{}", it.start, it.end)).unwrap_or_default();
        let detector = self.detector.as_ref().map(|name| format!("#{name}")).unwrap_or_default();
        format!("{}:{}{region}{detector}", self.kind, self.file)
    }

    pub fn is_about(&self, file: &str) -> bool {
        self.file == file || self.covers.iter().any(|glob| crate::covers(glob, file))
    }
}

impl Receipt {
    pub fn clean(evidence: impl Into<String>) -> Self {
        Self { evidence: evidence.into(), ..Self::default() }
    }

    pub fn standing(&self) -> Standing {
        match (self.findings.is_empty(), self.unavailable.is_empty()) {
            (false, _) => Standing::Failed,
            (true, false) => Standing::Unavailable,
            (true, true) => Standing::Met,
        }
    }

    /// Why it meets nothing.
    pub fn faults(&self) -> impl Iterator<Item = &str> {
        self.findings.iter().chain(&self.unavailable).map(String::as_str)
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Met => "met",
            Self::Pending => "pending",
            Self::Stale => "stale",
            Self::Failed => "failed",
            Self::Unavailable => "unavailable",
        })
    }
}
