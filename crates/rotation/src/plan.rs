//! How much of a log is archived.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::time::Duration;

use interlinked_evidence::manifest::Segment;
use interlinked_evidence::{ACTIVITY, Log};
use serde::Serialize;

use crate::{Error, cursor, gzip, recover};

/// Unlike a hook, a rotation keeps nobody waiting while it waits for the writers' lock.
pub const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Debug, Clone, Copy)]
pub struct Policy {
    /// A smaller log is left alone.
    pub threshold_bytes: u64,
    /// At least this much of its end stays live.
    pub keep_bytes: u64,
    /// Whether activity stays live until a server has it.
    pub waits_for_sync: bool,
}

/// What a rotation did, or would do.
#[derive(Debug, Default, Serialize)]
pub struct Rotation {
    pub log: &'static str,
    /// The new archive's file name.
    pub segment: Option<String>,
    /// Why there is none.
    pub reason: Option<Skip>,
    pub archived_bytes: u64,
    pub archived_records: u64,
    pub gz_bytes: u64,
    pub live_after_bytes: u64,
    /// Whether an earlier rotation had been interrupted. That is settled first.
    pub recovered: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    Empty,
    BelowThreshold,
    AllRecent,
    NotSynced,
}

pub struct Cut {
    pub live: File,
    /// The start of the first row that stays.
    pub at: u64,
    pub cursor: Option<u64>,
}

/// What [`crate::rotate`] would do now. It compresses, to measure, and writes nothing.
pub fn preview(log: &Log, policy: Policy) -> Result<Rotation, Error> {
    let mut manifest = log.manifest().map_err(Error::Manifest)?;
    let recovered = manifest.segments.iter().any(|segment| segment.pending.is_some());
    let planned = match cut(log, policy)? {
        Err(skip) => Rotation::skipped(log, skip),
        Ok(Cut { live, at, .. }) => {
            let opened = live.metadata()?;
            let on_disk = recover::archives_on_disk(log)?.into_iter().filter(|seq| {
                !manifest.segments.iter().any(|s| s.seq == *seq && s.repeats(Some(&opened)))
            });
            let last_on_disk = on_disk.max();
            manifest.segments.retain(|segment| !segment.repeats(Some(&opened)));
            let seq = manifest.next_seq().max(last_on_disk.map_or(1, |seq| seq + 1));
            let segment =
                Segment { file: log.archive_name(seq), ..gzip::pack(&live, at, io::sink())? };
            Rotation { live_after_bytes: opened.len() - at, ..Rotation::of(log, &segment) }
        }
    };
    Ok(Rotation { recovered, ..planned })
}

pub fn cut(log: &Log, policy: Policy) -> Result<Result<Cut, Skip>, Error> {
    if log.size() == 0 {
        return Ok(Err(Skip::Empty));
    }
    if log.size() < policy.threshold_bytes {
        return Ok(Err(Skip::BelowThreshold));
    }
    let (live, length) = log.open_locked(PATIENCE)?;
    live.unlock()?;
    let limit = log.archivable(&live, length)?.min(length.saturating_sub(policy.keep_bytes));
    let mut at = line_start(&live, limit)?;
    if at == 0 {
        return Ok(Err(Skip::AllRecent));
    }
    let cursor = cursor::read(log).and_then(|cursor| match cursor {
        Some(cursor) if cursor > length => Err(Error::Cursor(format!(
            "the sync cursor is at byte {cursor}, beyond the log's {length} bytes"
        ))),
        _ => Ok(cursor),
    });
    let cursor = if policy.waits_for_sync && log.name() == ACTIVITY {
        let cursor = cursor?;
        at = line_start(&live, at.min(cursor.unwrap_or(0)))?;
        cursor
    } else {
        cursor.unwrap_or(None)
    };
    Ok(if at == 0 { Err(Skip::NotSynced) } else { Ok(Cut { live, at, cursor }) })
}

/// The last start of a line that is not after `limit`.
fn line_start(file: &File, mut limit: u64) -> io::Result<u64> {
    let mut buffer = vec![0; 64 << 10];
    while limit > 0 {
        let start = limit.saturating_sub(buffer.len() as u64);
        let block = &mut buffer[..(limit - start) as usize];
        file.read_exact_at(block, start)?;
        if let Some(end) = memchr::memrchr(b'\n', block) {
            return Ok(start + end as u64 + 1);
        }
        limit = start;
    }
    Ok(0)
}

impl Rotation {
    pub(crate) fn of(log: &Log, segment: &Segment) -> Self {
        Self {
            log: log.name(),
            segment: Some(segment.file.clone()),
            archived_bytes: segment.bytes,
            archived_records: segment.records,
            gz_bytes: segment.gz_bytes,
            live_after_bytes: log.size(),
            ..Self::default()
        }
    }

    pub(crate) fn skipped(log: &Log, skip: Skip) -> Self {
        Self {
            log: log.name(),
            reason: Some(skip),
            live_after_bytes: log.size(),
            ..Self::default()
        }
    }
}
