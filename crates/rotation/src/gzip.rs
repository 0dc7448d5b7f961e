//! An archive is a row of gzip members, each of whole lines. `gunzip` reads it as one text, and
//! our reader can begin at any member.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;

use flate2::Compression;
use flate2::bufread::MultiGzDecoder;
use flate2::write::GzEncoder;
use interlinked_evidence::manifest::Segment;
use memchr::memchr_iter;

/// The text in one member. Each starts without a dictionary, so smaller ones compress worse.
const MEMBER: u64 = 512 << 10;
/// The most text between two members that the manifest lists. They lie closer towards the end,
/// where a look at the latest rows begins.
const LISTED_EVERY: u64 = 8 << 20;

/// Compresses the first `length` bytes of `live`, and gives the measures of the result.
pub fn pack(mut live: &File, length: u64, mut out: impl Write) -> io::Result<Segment> {
    live.rewind()?;
    let mut input = BufReader::new(live.take(length));
    let (mut segment, mut text, mut listed) = (Segment::default(), Vec::new(), 0);
    while segment.bytes < length {
        if segment.bytes - listed >= LISTED_EVERY.min(length - segment.bytes) {
            segment.members.push((segment.bytes, segment.gz_bytes));
            listed = segment.bytes;
        }
        text.clear();
        input.by_ref().take(MEMBER).read_to_end(&mut text)?;
        input.read_until(b'\n', &mut text)?;
        if text.is_empty() {
            return Err(io::Error::other("it became shorter meanwhile"));
        }
        let mut member = GzEncoder::new(Vec::new(), Compression::default());
        member.write_all(&text)?;
        let member = member.finish()?;
        out.write_all(&member)?;
        segment.bytes += text.len() as u64;
        segment.gz_bytes += member.len() as u64;
        segment.records += memchr_iter(b'\n', &text).count() as u64;
    }
    Ok(segment)
}

/// The measures of an archive that no manifest lists.
pub fn measure(archive: &Path) -> io::Result<Segment> {
    let mut segment = Segment { gz_bytes: archive.metadata()?.len(), ..Segment::default() };
    each_piece(archive, |piece| {
        segment.bytes += piece.len() as u64;
        segment.records += memchr_iter(b'\n', piece).count() as u64;
        Ok(true)
    })?;
    Ok(segment)
}

/// Whether `archive` expands to exactly the first `length` bytes of `live`.
pub fn is_start_of(archive: &Path, mut live: &File, length: u64) -> io::Result<bool> {
    live.rewind()?;
    let (mut live, mut same) = (live.take(length), Vec::new());
    let agrees = each_piece(archive, |piece| {
        same.clear();
        live.by_ref().take(piece.len() as u64).read_to_end(&mut same)?;
        Ok(same == piece)
    })?;
    Ok(agrees && live.limit() == 0)
}

/// Whether `visit` agreed to all of the archive's text.
fn each_piece(
    archive: &Path,
    mut visit: impl FnMut(&[u8]) -> io::Result<bool>,
) -> io::Result<bool> {
    if !archive.symlink_metadata()?.is_file() {
        return Err(io::Error::other(format!("{} is not a regular file", archive.display())));
    }
    let mut text = MultiGzDecoder::new(BufReader::new(File::open(archive)?));
    let mut buffer = vec![0; 256 << 10];
    loop {
        match text.read(&mut buffer)? {
            0 => return Ok(true),
            count if !visit(&buffer[..count])? => return Ok(false),
            _ => {}
        }
    }
}
