//! Feeds the chain every line of the activity log's files, and looks for files that are missing.

use std::ops::ControlFlow;

use interlinked_evidence::manifest::Manifest;
use interlinked_evidence::{ACTIVITY, Log};
use interlinked_reader::lines::{Chunk, TOO_LONG, parse, split};
use interlinked_reader::{Form, Listing, Member, Part};

use crate::chain::Chain;
use crate::{Audit, Cause, Checkpoint, Place};

const LIVE: &str = "activity.jsonl";

/// Judges the whole log, or with `from` only what follows the row whose hash starts so.
pub fn verify(log: &Log, from: Option<&str>) -> Audit {
    // Read before the log, so that the rows they name are within what is listed.
    let (checkpoints, unreadable) = Checkpoint::all(log);
    let manifest = log.manifest();
    let listing = Listing::of(log.dir());
    let stream = listing.streams.iter().find(|stream| stream.source.name == ACTIVITY);
    let parts = stream.map_or(&[][..], |stream| &stream.parts);

    let mut walk = Walk { log, chain: Chain::new(), awaited: from, unseen: checkpoints, end: None };
    let manifest = manifest.unwrap_or_else(|error| {
        let name = log.manifest_path().file_name().unwrap_or_default().display().to_string();
        let place = Place::start_of(format!("archive/{name}"));
        walk.chain.fail(&place, Cause::UnreadableFile, &error.to_string(), None);
        Manifest::default()
    });
    let ours = listing.problems.iter().map(|found| (found.path.as_str(), found.problem.as_str()));
    let ours = ours.filter(|(path, _)| concerns_the_log(path));
    for (path, problem) in
        ours.chain(unreadable.iter().map(|found| (&*found.path, &*found.problem)))
    {
        walk.chain.fail(&Place::start_of(path), Cause::UnreadableFile, problem, None);
    }
    walk.files(parts, &manifest);
    walk.finish(from)
}

fn concerns_the_log(path: &str) -> bool {
    let path = path.trim_start_matches("./").trim_end_matches('/');
    [".", "", "archive"].contains(&path)
        || path.trim_start_matches("archive/").starts_with(ACTIVITY)
}

struct Walk<'a> {
    log: &'a Log,
    chain: Chain,
    /// The start of the hash of the row at which judging begins, until that row has come.
    awaited: Option<&'a str>,
    unseen: Vec<Checkpoint>,
    /// Where the live file ends, if the last chained row is in it.
    end: Option<Place>,
}

impl Walk<'_> {
    fn files(&mut self, parts: &[Part], manifest: &Manifest) {
        let mut listed = manifest.segments.iter().filter(|s| s.pending.is_none()).peekable();
        for part in parts.iter().map(Some).chain([None]) {
            let name = part.and_then(|part| part.path.strip_prefix("archive/"));
            let seq = name.and_then(|name| self.log.archive_seq(name)).unwrap_or(u64::MAX);
            while let Some(passed) = listed.next_if(|segment| segment.seq < seq) {
                // One that exists is not among the parts if its rows are still live.
                if !self.log.archive_dir().join(&passed.file).is_file() {
                    let place = Place::start_of(format!("archive/{}", passed.file));
                    self.chain.gap(&place, Cause::MissingFile, "the archive is missing");
                }
            }
            let size = listed.next_if(|segment| segment.seq == seq).map(|segment| segment.bytes);
            if let Some(part) = part {
                self.file(part, size.filter(|&size| size > 0));
            }
        }
    }

    fn file(&mut self, part: &Part, listed_size: Option<u64>) {
        let mut place = Place::start_of(&*part.path);
        let (mut size, mut has_chained_row) = (0, false);
        let read = part.read_chunks(Member::default(), part.whole(), |start, chunk| {
            match chunk {
                Chunk::TooLong(length) => {
                    self.chain.unreadable(
                        &Place { offset: start, ..place.clone() },
                        TOO_LONG,
                        false,
                    );
                    (place.line, size) = (place.line + 1, start + length);
                }
                Chunk::Lines(text) => {
                    for line in split(text) {
                        place.offset = start + line.start as u64;
                        has_chained_row |= self.line(&place, &text[line]);
                        place.line += 1;
                    }
                    size = start + text.len() as u64;
                }
            }
            ControlFlow::Continue(())
        });
        place.offset = size;
        self.chain.audit.files += 1;
        match (read, listed_size) {
            (Err(error), _) => {
                let reason = format!("not all of the file can be read: {error}");
                self.chain.gap(&place, Cause::UnreadableFile, &reason);
            }
            (_, Some(listed)) if listed != size && self.chain.audit.failure_count == 0 => {
                let reason = "the archive's text is not as long as the manifest says";
                let sizes = Some((listed.to_string(), size.to_string()));
                self.chain.fail(&place, Cause::ArchiveSize, reason, sizes);
            }
            _ => {}
        }
        self.end = (part.form == Form::Live && has_chained_row).then_some(place);
    }

    /// Whether the line is a chained row.
    fn line(&mut self, place: &Place, line: &[u8]) -> bool {
        if let Some(awaited) = self.awaited {
            let row = str::from_utf8(line).ok().filter(|line| line.contains(awaited));
            let row = row.and_then(|_| parse(line)?.ok());
            if !row.is_some_and(|(row, _)| row.hash().is_some_and(|h| h.starts_with(awaited))) {
                return false;
            }
            let earlier = self.unseen.iter().position(|known| known.hash.starts_with(awaited));
            self.unseen.drain(..earlier.unwrap_or(self.unseen.len()));
            (self.chain, self.awaited) = (Chain::resumed(), None);
        }
        let hash = self.chain.line(place, line);
        self.unseen.retain(|checkpoint| Some(&*checkpoint.hash) != hash);
        hash.is_some()
    }

    fn finish(mut self, from: Option<&str>) -> Audit {
        self.chain.end();
        let end = self.end.clone().unwrap_or_else(|| Place::start_of(LIVE));
        let mut missing: Vec<_> = self.unseen.iter().map(|checkpoint| &*checkpoint.id).collect();
        if self.awaited.is_some() {
            (self.chain, missing) = (Chain::new(), from.into_iter().collect());
        }
        // A rotation always leaves the last chained row in the live file.
        if self.end.is_none() && self.chain.is_strict() && self.chain.audit.failure_count == 0 {
            self.chain.gap(&end, Cause::MissingFile, "the rows after the archives are missing");
        }
        for id in missing {
            let reason = format!("the row of checkpoint {id} is not in the log");
            self.chain.fail(&end, Cause::MissingCheckpoint, &reason, None);
        }
        let unrecorded_events = self.log.losses().map_or(0, |losses| losses.events);
        Audit { valid: self.chain.audit.failure_count == 0, unrecorded_events, ..self.chain.audit }
    }
}
