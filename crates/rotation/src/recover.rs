//! Settles what an interrupted rotation left, ours or the TypeScript tool's.

use std::fs::{self, File};
use std::io::{self, ErrorKind};

use interlinked_evidence::Log;
use interlinked_evidence::manifest::{Manifest, Pending, Segment};
use jiff::Timestamp;

use crate::staged::{Staged, write_json};
use crate::{Error, cursor, gzip};

/// The manifest, with every archive in it and none pending; and whether one was.
pub fn recover(log: &Log) -> Result<(Manifest, bool), Error> {
    let found = log.manifest().map_err(Error::Manifest)?;
    let (mut manifest, mut was_interrupted) = (found.clone(), false);
    for seq in archives_on_disk(log)? {
        if manifest.segments.iter().all(|segment| segment.seq != seq) {
            manifest.segments.push(unlisted(log, seq)?);
        }
    }
    manifest.segments.sort_by_key(|segment| segment.seq);

    let last = manifest.segments.last().map(|segment| segment.seq);
    for mut segment in std::mem::take(&mut manifest.segments) {
        let pending = segment.pending.take();
        was_interrupted |= pending.is_some();
        let is_listed = found.segments.iter().any(|listed| listed.seq == segment.seq);
        // The TypeScript tool names an archive before it lists it.
        let may_repeat = pending.is_some() || !is_listed && Some(segment.seq) == last;
        if may_repeat && is_unfinished(log, &segment, pending.as_ref())? {
            take_back(log, &segment, pending.as_ref())?;
        } else {
            manifest.segments.push(segment);
        }
    }
    if manifest != found {
        write_json(&log.manifest_path(), &manifest)?;
    }
    Staged::clear(log.path());
    Staged::clear(&log.archive_dir().join(log.archive_name(manifest.next_seq())));
    Ok((manifest, was_interrupted))
}

/// Their numbers, in no order.
pub fn archives_on_disk(log: &Log) -> io::Result<Vec<u64>> {
    let entries = match fs::read_dir(log.archive_dir()) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?.collect::<io::Result<Vec<_>>>()?,
    };
    Ok(entries.iter().filter_map(|entry| log.archive_seq(entry.file_name().to_str()?)).collect())
}

fn unlisted(log: &Log, seq: u64) -> io::Result<Segment> {
    let file = log.archive_name(seq);
    let path = log.archive_dir().join(&file);
    let named = |error| io::Error::other(format!("cannot read {}: {error}", path.display()));
    let measures = gzip::measure(&path).map_err(named)?;
    let created = Timestamp::try_from(path.metadata()?.modified()?).map_err(io::Error::other)?;
    Ok(Segment { seq, file, created_at: format!("{created:.3}"), ..measures })
}

/// Whether the live file still holds every byte of the archive. Inodes alone cannot say so, since
/// a copy of the folder has new ones.
fn is_unfinished(log: &Log, segment: &Segment, pending: Option<&Pending>) -> io::Result<bool> {
    if log.size() == 0 {
        return Ok(false);
    }
    let (live, archive) = (File::open(log.path())?, log.archive_dir().join(&segment.file));
    let opened = live.metadata()?;
    if pending.is_some_and(|pending| pending.replacement.is(&opened)) {
        return Ok(false);
    }
    Ok(!archive.try_exists()? || gzip::is_start_of(&archive, &live, segment.bytes)?)
}

fn take_back(log: &Log, segment: &Segment, pending: Option<&Pending>) -> io::Result<()> {
    if let Some(Pending { synced_through_bytes: lowered, synced_before: Some(before), .. }) =
        pending
        && cursor::read(log).is_ok_and(|cursor| cursor == *lowered)
    {
        cursor::write(log, *before)?;
    }
    match fs::remove_file(log.archive_dir().join(&segment.file)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed,
    }
}
