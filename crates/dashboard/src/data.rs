//! All that the dashboard asks of whoever keeps the record. `web/answers.d.ts` has the same shapes.

use std::sync::Arc;

use interlinked_views::{Step, Timeline};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

pub use crate::diff::FileDiff;
pub use crate::recent::Recent;

/// Its methods may block. Each must take a bounded time, however large the record is.
pub trait Data: Send + Sync + 'static {
    fn status(&self) -> Status;
    fn window(&self) -> Arc<Window>;
    /// The latest steps of a session that the window lacks, oldest first.
    fn older_session(&self, id: &str) -> Vec<Step>;
    /// A row behind a step that was given out.
    fn record(&self, id: &str) -> Result<Value, Error>;
    fn usage(&self) -> Arc<Usage>;
    /// The newest first. This one may read the whole record.
    fn search(&self, text: &str, since: Option<Timestamp>, offset: usize) -> Hits;
    /// The newest first.
    fn checkpoints(&self) -> Result<Vec<Checkpoint>, Error>;
    fn diff(&self, checkpoint: &str) -> Result<Diff, Error>;
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    BadRequest(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Failed(String),
}

#[derive(Debug, Serialize)]
pub struct Status {
    pub project: String,
    pub branch: Option<String>,
    /// Changes when the record does. The page asks for it every second.
    pub revision: String,
}

/// The end of the activity log.
#[derive(Debug, Clone, Default)]
pub struct Window {
    pub timeline: Timeline,
    /// Whether the log has older rows.
    pub is_cut: bool,
    /// What could not be read.
    pub caveat: Option<String>,
}

/// The latest model responses, each counted once.
#[derive(Debug, Default)]
pub struct Usage {
    /// When, of which kind, and how many.
    pub tokens: Vec<(Timestamp, &'static str, u64)>,
    /// What is not among them.
    pub caveat: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Hits {
    pub hits: Vec<Hit>,
    /// The offset of the next page.
    pub next: Option<usize>,
    /// What could not be searched.
    pub caveat: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Hit {
    pub id: String,
    pub at: Option<Timestamp>,
    pub source: String,
    pub kind: Option<String>,
    pub agent: Option<String>,
    pub session: Option<String>,
    /// What comes before the match, the match, and what follows it.
    pub excerpt: [String; 3],
    pub row: Value,
}

#[derive(Debug, Serialize)]
pub struct Checkpoint {
    pub id: String,
    pub at: Timestamp,
    pub trigger: String,
    pub message: String,
    pub agent: Option<String>,
    pub session: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Diff {
    pub checkpoint: Checkpoint,
    /// What it is compared with, in words.
    pub against: String,
    pub files: Vec<FileDiff>,
    /// How many files differ, which may be more than are given.
    pub total: usize,
}
