//! Finds the logs in a data folder, as they were at one moment.

use std::collections::{BTreeMap, VecDeque};
use std::fs::{self, DirEntry, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;
use interlinked_evidence::Log;

use crate::catalog::Source;
use crate::{Filter, Form, Member, Part, Problem, Stream, catalog};

const MOST_ENTRIES: usize = 50_000;
const DEEPEST: usize = 16;
const ARCHIVE: &str = "archive/";

#[derive(Debug, Default)]
pub struct Listing {
    /// By their live file's path.
    pub streams: Vec<Stream>,
    /// What could not be looked into.
    pub problems: Vec<Problem>,
}

/// A file, its place in its stream, and the inode that it had when listed.
struct Found {
    order: (Form, i64),
    part: Part,
    inode: u64,
}

impl Listing {
    /// Follows no symlink, since a cloned repository could aim one anywhere.
    pub fn of(dir: &Path) -> Self {
        const TRIES: usize = 8;
        let mut listing = Self::default();
        for _ in 0..TRIES {
            listing = Self::default();
            let found = listing.walk(dir);
            if listing.gather(found) {
                return listing;
            }
        }
        listing.problems.push(Problem::of_file(".", "its logs keep being replaced"));
        listing
    }

    /// The sources of the catalog that have no file.
    pub fn absent(&self) -> impl Iterator<Item = Source> {
        catalog::registered().filter(|source| self.streams.iter().all(|s| *s.source != *source))
    }

    /// `archive/` comes last. A live file that is still the same after that was not rotated in
    /// between.
    fn walk(&mut self, dir: &Path) -> BTreeMap<String, Vec<Found>> {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        let mut folders = VecDeque::from([String::new()]);
        let mut archive =
            dir.join(ARCHIVE.trim_end_matches('/')).symlink_metadata().map_or(true, |m| m.is_dir());
        let mut seen = 0;
        while let Some(folder) =
            folders.pop_front().or_else(|| std::mem::take(&mut archive).then(|| ARCHIVE.into()))
        {
            let entries = match fs::read_dir(dir.join(&folder)) {
                Ok(entries) => entries,
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                Err(error) => {
                    self.problems.push(Problem::of_file(&format!("./{folder}"), error));
                    continue;
                }
            };
            for entry in entries.flatten() {
                seen += 1;
                if seen > MOST_ENTRIES {
                    let problem = format!("only its first {MOST_ENTRIES} entries were looked at");
                    self.problems.push(Problem::of_file(".", problem));
                    return found;
                }
                let path = format!("{folder}{}", entry.file_name().to_string_lossy());
                match self.visit(&entry, &path, &mut folders) {
                    Ok(Some((stem, file))) => found.entry(stem).or_default().push(file),
                    Err(error) if error.kind() != ErrorKind::NotFound => {
                        self.problems.push(Problem::of_file(&path, error));
                    }
                    _ => {}
                }
            }
        }
        found
    }

    fn visit(
        &self,
        entry: &DirEntry,
        path: &str,
        folders: &mut VecDeque<String>,
    ) -> io::Result<Option<(String, Found)>> {
        let kind = entry.file_type()?;
        if kind.is_dir() {
            if path.matches('/').count() >= DEEPEST {
                return Err(io::Error::other("it is nested too deeply"));
            }
            folders.extend(Some(format!("{path}/")).filter(|folder| folder != ARCHIVE));
            return Ok(None);
        }
        let place = place(path);
        if kind.is_symlink() && (place.is_some() || entry.path().is_dir()) {
            return Err(io::Error::other("it is a symlink, which is not followed"));
        }
        let Some((stem, order)) = place else { return Ok(None) };
        if !kind.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let metadata = entry.metadata()?;
        let part = Part::new(path, order.0, entry.path(), &metadata)?;
        Ok(Some((stem.into(), Found { order, part, inode: metadata.ino() })))
    }

    /// False if a live file was replaced meanwhile.
    fn gather(&mut self, found: BTreeMap<String, Vec<Found>>) -> bool {
        let mut is_steady = true;
        for (stem, mut files) in found {
            let source = catalog::of_stem(&stem);
            files.sort_by(|a, b| (a.order, &a.part.path).cmp(&(b.order, &b.part.path)));
            // Unknown files are not rotated by us, and can be more than may be open at once.
            if source.category != catalog::UNKNOWN
                && let Some(live) = files.last_mut().filter(|file| file.part.form == Form::Live)
                && let Ok(file) = File::open(&live.part.location)
            {
                is_steady &= file.metadata().is_ok_and(|now| now.ino() == live.inode);
                live.part.held = Some(Arc::new(file));
            }
            let mut parts: Vec<_> = files.into_iter().map(|file| file.part).collect();
            drop_unfinished_rotation(&mut parts);
            add_members(&stem, &mut parts);
            self.streams.push(Stream { source: Arc::new(source), parts });
        }
        is_steady
    }
}

/// The archives in `filter`'s scope that a manifest lists, and that are gone.
pub fn missing_archives(dir: &Path, filter: &Filter) -> Vec<Problem> {
    let mut missing = Vec::new();
    let is_wanted = |log: &Log| !filter.live_only && filter.wants(&catalog::of_stem(log.name()));
    for log in Log::all(dir).into_iter().filter(is_wanted) {
        let name = log.manifest_path().file_name().unwrap_or_default().display().to_string();
        for segment in log.manifest().unwrap_or_default().segments {
            let is_gone = matches!(log.archive_dir().join(&segment.file).try_exists(), Ok(false));
            if is_gone && segment.pending.is_none() {
                let problem = format!("it is gone, though {ARCHIVE}{name} lists it");
                missing.push(Problem::of_file(&format!("{ARCHIVE}{}", segment.file), problem));
            }
        }
    }
    missing
}

/// The stem of the live file that `path` belongs to, and how it sorts among that one's files.
fn place(path: &str) -> Option<(&str, (Form, i64))> {
    let number = |digits: &str| digits.parse::<u32>().ok().map(i64::from);
    let plain = path.strip_suffix(".gz").unwrap_or(path);
    if let Some((stem, age)) = plain.rsplit_once(".jsonl.") {
        return Some((stem, (Form::Rotation, -number(age)?)));
    }
    let stem = plain.strip_suffix(".jsonl")?;
    let segment = stem.strip_prefix(ARCHIVE).and_then(|name| name.rsplit_once('-'));
    Some(match segment.and_then(|(stem, seq)| Some((stem, number(seq)?))) {
        Some((stem, seq)) => (stem, (Form::Archive, seq)),
        None if plain != path || path.starts_with(ARCHIVE) => (stem, (Form::Archive, i64::MAX)),
        None => (stem, (Form::Live, 0)),
    })
}

/// The manifest says where an archive can be entered, unless that was compressed anew since.
fn add_members(stem: &str, parts: &mut [Part]) -> Option<()> {
    let archive = parts.iter().find(|part| part.path.starts_with(ARCHIVE))?;
    let logs = Log::all(archive.location.parent()?.parent()?);
    let manifest = logs.iter().find(|log| log.name() == stem)?.manifest().ok()?;
    for segment in manifest.segments {
        let is_it = |part: &&mut Part| {
            part.bytes == segment.gz_bytes && part.path.strip_prefix(ARCHIVE) == Some(&segment.file)
        };
        let is_in_order = segment.members.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1);
        if let Some(part) = parts.iter_mut().find(is_it).filter(|_| is_in_order) {
            let members = segment.members.iter();
            part.members = members.map(|&(text, stored)| Member { stored, text }).collect();
        }
    }
    Some(())
}

/// A rotation writes its archive and then shortens the live file. Until it has, or if it died in
/// between, the archive's rows are in both.
fn drop_unfinished_rotation(parts: &mut Vec<Part>) {
    if let [.., archive, live] = &parts[..]
        && (archive.form, live.form) == (Form::Archive, Form::Live)
        && starts_with(live, archive).unwrap_or(false)
    {
        parts.remove(parts.len() - 2);
    }
}

fn starts_with(live: &Part, archive: &Part) -> io::Result<bool> {
    // Every listing asks this, and the first bytes nearly always settle it.
    let stored = BufReader::new(archive.stored(0)?);
    let text: Box<dyn Read> =
        if archive.is_gzip { Box::new(MultiGzDecoder::new(stored)) } else { Box::new(stored) };
    let mut archive = BufReader::with_capacity(1 << 10, text);
    let mut live = BufReader::new(live.stored(0)?);
    let mut same = Vec::new();
    loop {
        let piece = archive.fill_buf()?;
        if piece.is_empty() {
            return Ok(!same.is_empty());
        }
        same.resize(piece.len(), 0);
        live.read_exact(&mut same)?;
        if piece != same {
            return Ok(false);
        }
        archive.consume(same.len());
    }
}
