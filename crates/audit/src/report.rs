use std::fmt::{self, Display};

use serde::Serialize;

/// How many failures and torn rows are listed. All are counted.
pub const LISTED: usize = 100;

/// The counts have the TypeScript tool's names, and its `guard_events` are verdicts and the ends
/// of sessions: the rows that it chains.
#[derive(Debug, Default, Serialize)]
pub struct Audit {
    pub valid: bool,
    pub files: u64,
    pub total_events: u64,
    pub guard_events: u64,
    pub chained_events: u64,
    pub unchained_guard_events: u64,
    /// The rows before our first, which are judged by the TypeScript tool's looser rule.
    pub legacy_events: u64,
    pub last_hash: Option<String>,
    /// What interrupted writers left. They break nothing.
    pub torn_row_count: u64,
    pub torn_rows: Vec<Place>,
    /// What never reached the log. That leaves no gap in the chain.
    pub unrecorded_events: u64,
    pub failure_count: u64,
    pub failures: Vec<Failure>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Place {
    /// From the data folder.
    pub file: String,
    /// From 1, blank ones included. In an archive, this and the offset are of its expanded text.
    pub line: u64,
    pub offset: u64,
}

#[derive(Debug, Clone, Serialize)]
pub struct Failure {
    #[serde(flatten)]
    pub place: Place,
    /// How many rows come before it.
    pub index: u64,
    pub cause: Cause,
    pub reason: String,
    /// Two hashes or sizes, where the cause is that they differ.
    pub expected: Option<String>,
    pub found: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    HashMismatch,
    BrokenLink,
    Restarted,
    Unchained,
    Malformed,
    MissingFile,
    UnreadableFile,
    ArchiveSize,
    MissingCheckpoint,
}

impl Cause {
    /// What has this effect, by accident or not.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::HashMismatch => "the row was edited, or a byte of it went bad",
            Self::BrokenLink => "rows before this one were removed, inserted or reordered",
            Self::Restarted => "the log was deleted or emptied, or two logs were joined",
            Self::Unchained => "the row was inserted, or the TypeScript tool is still recording",
            Self::Malformed => "the line was edited or inserted, or a byte of it went bad",
            Self::MissingFile => "the file was deleted, emptied or moved",
            Self::UnreadableFile => "the file is damaged, or is not yours to read",
            Self::ArchiveSize => "the archive or its manifest was edited or replaced",
            Self::MissingCheckpoint => "the log's end was cut off, or its chain was recomputed",
        }
    }
}

impl Place {
    pub(crate) fn start_of(file: impl Into<String>) -> Self {
        Self { file: file.into(), line: 1, offset: 0 }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, line {}, offset {}", self.file, self.line, self.offset)
    }
}
