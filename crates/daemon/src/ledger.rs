//! `daemon-events.jsonl`, which says why each daemon came and went.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use interlinked_project::{Project, files};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub(crate) const ALREADY_RUNNING: &str = "already-running";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Row {
    #[serde(default)]
    pub version: u32,
    pub ts: Timestamp,
    /// `start` or `exit`.
    pub event: String,
    pub pid: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

pub fn path(project: &Project) -> PathBuf {
    project.config_dir.join("daemon-events.jsonl")
}

/// It makes no folder, so that a daemon whose project is gone does not bring it back.
pub(crate) fn append(project: &Project, event: &str, reason: Option<&str>, detail: Option<String>) {
    let (event, reason) = (event.into(), reason.map(Into::into));
    let row =
        Row { version: 1, ts: Timestamp::now(), event, pid: std::process::id(), reason, detail };
    let write = || -> io::Result<()> {
        let line = serde_json::to_string(&row)? + "\n";
        files::open_append(&path(project))?.write_all(line.as_bytes())
    };
    if project.is_set_up() {
        let _ = write();
    }
}

/// The latest row that can be read. That of a daemon which gave way says nothing of the one that
/// stayed, and is passed over.
pub fn last(project: &Project) -> Option<Row> {
    const TAIL: u64 = 16 << 10;
    let path = Some(path(project)).filter(|path| path.is_file())?;
    let (mut file, mut tail) = (std::fs::File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL))).ok()?;
    file.take(TAIL).read_to_end(&mut tail).ok()?;
    let lines = tail.rsplit(|byte| *byte == b'\n');
    let mut rows = lines.filter_map(|line| serde_json::from_slice::<Row>(line).ok());
    rows.find(|row| row.reason.as_deref() != Some(ALREADY_RUNNING))
}
