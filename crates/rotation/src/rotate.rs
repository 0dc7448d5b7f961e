//! The steps of a rotation, in the order that makes each safe to die after.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};

use interlinked_evidence::Log;
use interlinked_evidence::manifest::{FileId, Manifest, Pending, Segment};
use interlinked_project::Project;
use jiff::Timestamp;

use crate::plan::{self, Cut, PATIENCE};
use crate::recover::recover;
use crate::staged::{Staged, write_json};
use crate::{Error, Lock, Policy, Rotation, cursor, gzip};

/// Archives as much of `log` as `policy` allows. An error, too, leaves every row in one place.
pub fn rotate(log: &Log, policy: Policy, _held: &Lock) -> Result<Rotation, Error> {
    // Through a link, a cloned repository would choose where on this machine the rows go.
    if log.archive_dir().symlink_metadata().is_ok_and(|found| !found.is_dir()) {
        let path = log.archive_dir();
        return Err(io::Error::other(format!("{} is not a plain folder", path.display())).into());
    }
    let (manifest, recovered) = recover(log)?;
    let done = match plan::cut(log, policy)? {
        Err(skip) => Rotation::skipped(log, skip),
        Ok(cut) => archive(log, manifest, &cut).inspect_err(|_| drop(recover(log)))?,
    };
    Ok(Rotation { recovered, ..done })
}

fn archive(log: &Log, mut manifest: Manifest, cut: &Cut) -> Result<Rotation, Error> {
    // Our `.gitignore` would hide a person's own files, in a folder that has any.
    let mut entries = log.archive_dir().read_dir().into_iter().flatten().flatten();
    if entries.all(|entry| entry.file_name().as_encoded_bytes().starts_with(b".")) {
        Project::prepare(&log.archive_dir())?;
    }
    let (seq, source) = (manifest.next_seq(), cut.live.metadata()?);
    let file = log.archive_name(seq);

    // 1. Both halves, where no reader looks.
    let packed = Staged::new(&log.archive_dir().join(&file))?;
    let measures = gzip::pack(&cut.live, cut.at, &packed.file)?;
    if !gzip::is_start_of(&packed.path, &cut.live, cut.at)? {
        return Err(io::Error::other("its archive did not read back the same").into());
    }
    let rest = Staged::new(log.path())?;
    let mut live = &cut.live;
    live.seek(SeekFrom::Start(cut.at))?;
    catch_up(live, &rest.file)?;
    rest.file.sync_all()?;

    // 2. What is about to happen, for `recover`.
    let lowered = cut.cursor.map(|cursor| cursor.saturating_sub(cut.at));
    let pending = Pending {
        cut_bytes: cut.at,
        source: FileId::of(&source),
        replacement: FileId::of(&rest.file.metadata()?),
        synced_through_bytes: lowered,
        synced_before: cut.cursor,
    };
    let segment = Segment { seq, file, created_at: format!("{:.3}", Timestamp::now()), ..measures };
    manifest.segments.push(Segment { pending: Some(pending), ..segment.clone() });
    write_json(&log.manifest_path(), &manifest)?;

    // 3. The archive, whose rows are for now also live. A cursor that is lowered too early only
    // sends rows twice; one that is lowered too late would skip some.
    packed.commit()?;
    if let Some(lowered) = lowered {
        cursor::write(log, lowered)?;
    }

    // 4. The rotation itself. Writers wait only for the rows that came since the first catch-up.
    catch_up(live, &rest.file)?;
    let (writers_lock, length) = log.open_locked(PATIENCE)?;
    catch_up(live, &rest.file)?;
    if !log.is_live(&source) || length != cut.at + rest.file.metadata()?.len() {
        return Err(io::Error::other("another program changed it meanwhile").into());
    }
    rest.rename()?;
    drop(writers_lock);
    rest.settle()?;

    manifest.segments.pop();
    manifest.segments.push(segment.clone());
    write_json(&log.manifest_path(), &manifest)?;
    Ok(Rotation::of(log, &segment))
}

/// Copies what `live` has gained. It does not chase writers that are faster than it.
fn catch_up(mut live: &File, mut rest: &File) -> io::Result<()> {
    let gained = live.metadata()?.len().saturating_sub(live.stream_position()?);
    io::copy(&mut live.take(gained), &mut rest).map(drop)
}
