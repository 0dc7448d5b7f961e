//! The list of a log's archives, in the TypeScript tool's layout.
//!
//! A rotation moves the start of the live file into `archive/<log>-0001.jsonl.gz` and onward. It
//! takes effect in one step, when the shortened file takes the live one's name. Until then the
//! new archive's rows are still in the live file, and [`Manifest::behind`] leaves it out.

use std::fs::Metadata;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use interlinked_project::json;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Log;
use crate::log::ACTIVITY;

const VERSION: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(default = "version")]
    version: u32,
    pub segments: Vec<Segment>,
}

/// One archive.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Segment {
    pub seq: u64,
    pub file: String,
    /// Its size when expanded. The TypeScript tool writes 0 for one that it has not measured.
    pub bytes: u64,
    pub gz_bytes: u64,
    pub records: u64,
    pub created_at: String,
    /// Where each gzip member starts, when expanded and in the file. A reader can begin at any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<(u64, u64)>,
    #[serde(rename = "pending_live_drop", skip_serializing_if = "Option::is_none")]
    pub pending: Option<Pending>,
    #[serde(flatten)]
    pub other: Map<String, Value>,
}

/// A rotation that is under way, or was interrupted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pending {
    pub cut_bytes: u64,
    /// The live file before the rotation.
    pub source: FileId,
    /// The live file after it.
    pub replacement: FileId,
    /// The sync cursor after the rotation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub synced_through_bytes: Option<u64>,
    /// The sync cursor before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub synced_before: Option<u64>,
}

/// In decimal, since JavaScript's numbers are too small.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileId {
    dev: String,
    ino: String,
}

impl FileId {
    pub fn of(file: &Metadata) -> Self {
        Self { dev: file.dev().to_string(), ino: file.ino().to_string() }
    }

    /// The device is not compared, since its number can change when the machine restarts.
    pub fn is(&self, file: &Metadata) -> bool {
        self.ino == file.ino().to_string()
    }
}

fn version() -> u32 {
    VERSION
}

impl Default for Manifest {
    fn default() -> Self {
        Self { version: VERSION, segments: Vec::new() }
    }
}

impl Manifest {
    pub fn next_seq(&self) -> u64 {
        self.segments.last().map_or(1, |last| last.seq.saturating_add(1))
    }

    /// The archives whose rows come before those of `live`, oldest first.
    pub fn behind(&self, live: Option<&Metadata>) -> impl Iterator<Item = &Segment> {
        self.segments.iter().filter(move |segment| !segment.repeats(live))
    }
}

impl Segment {
    /// Whether its rows are still at the start of `live`.
    pub fn repeats(&self, live: Option<&Metadata>) -> bool {
        self.pending.as_ref().zip(live).is_some_and(|(pending, live)| pending.source.is(live))
    }
}

impl Log {
    pub fn archive_dir(&self) -> PathBuf {
        self.dir().join("archive")
    }

    pub fn manifest_path(&self) -> PathBuf {
        self.archive_dir().join(match self.name() {
            ACTIVITY => "manifest.json".into(),
            name => format!("manifest-{name}.json"),
        })
    }

    pub fn archive_name(&self, seq: u64) -> String {
        format!("{}-{seq:04}.jsonl.gz", self.name())
    }

    /// The number of the archive of this log that has this file name.
    pub fn archive_seq(&self, file: &str) -> Option<u64> {
        let digits = file.strip_prefix(self.name())?.strip_prefix('-')?;
        digits.strip_suffix(".jsonl.gz")?.parse().ok()
    }

    /// Empty while there is none. Its archives are in order, and named as this log's are.
    pub fn manifest(&self) -> io::Result<Manifest> {
        let path = self.manifest_path();
        let Some(value) = json::read(&path).map_err(io::Error::other)? else {
            return Ok(Manifest::default());
        };
        let refuse =
            |why: String| io::Error::other(format!("cannot use {}: {why}", path.display()));
        let mut manifest = Manifest::deserialize(value).map_err(|why| refuse(why.to_string()))?;
        if manifest.version != VERSION {
            return Err(refuse(format!(
                "it has version {}, from a later release",
                manifest.version
            )));
        }
        let is_foreign = |segment: &&Segment| self.archive_seq(&segment.file) != Some(segment.seq);
        if let Some(Segment { file, seq, .. }) = manifest.segments.iter().find(is_foreign) {
            return Err(refuse(format!("{file:?} is not the name of archive {seq}")));
        }
        manifest.segments.sort_by_key(|segment| segment.seq);
        Ok(manifest)
    }
}
