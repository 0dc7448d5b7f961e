//! What the guard needs to know of the other agents in a checkout.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

/// The others, as the calling agent sees them. Each is asked only when a call needs it.
pub trait Team {
    /// The others' leases on any of `paths`, less those that are worth no more than a warning and
    /// have had it.
    fn reservations(&self, paths: &[PathBuf]) -> Vec<Reserved>;
    /// Whether another session, or a sibling of the calling subagent, is active.
    fn has_others(&self) -> bool;
    /// The name of an active agent that has a part in what git does not hold of this file.
    fn worker_on(&self, file: &Path) -> Option<String>;
    /// The name of an agent that has changed the file since the caller last saw it.
    fn changed_by(&self, file: &Path) -> Option<String>;
}

pub struct Reserved {
    pub path: PathBuf,
    pub holder: String,
    pub since: Timestamp,
    pub expires_at: Timestamp,
    /// Otherwise it is worth a warning.
    pub blocks: bool,
}
