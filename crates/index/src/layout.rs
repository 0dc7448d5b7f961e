//! Lays a source's files end to end, so that an offset means the same after a rotation.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::time::UNIX_EPOCH;

use flate2::bufread::GzDecoder;
use interlinked_reader::{Member, Part, Problem, Span, Stream, is_damage};
use rusqlite::{Connection, OptionalExtension};

use crate::block::Seal;
use crate::error::Result;

/// Members nearer to each other than this are not all remembered.
const MEMBER_SPACING: u64 = 128 << 10;

pub struct Layout<'a> {
    pub stream: &'a Stream,
    /// One for each of the stream's parts.
    places: Vec<Place>,
}

struct Place {
    range: Range<u64>,
    /// Of an archive, and then its end. None for one that cannot be read, which takes no room.
    members: Vec<Member>,
}

impl<'a> Layout<'a> {
    /// Reads each archive that it has not seen before, and remembers it if `db` is free.
    pub fn of(stream: &'a Stream, db: Option<&Connection>) -> Result<Self> {
        let mut places = Vec::<Place>::new();
        for part in &stream.parts {
            let members = if part.is_gzip { members(part, db)? } else { Vec::new() };
            let bytes =
                if part.is_gzip { members.last().map_or(0, |end| end.text) } else { part.bytes };
            let start = places.last().map_or(0, |before| before.range.end);
            places.push(Place { range: start..start + bytes, members });
        }
        Ok(Self { stream, places })
    }

    pub fn bytes(&self) -> u64 {
        self.places.last().map_or(0, |place| place.range.end)
    }

    pub fn start_of(&self, part: usize) -> u64 {
        self.places[part].range.start
    }

    /// The pieces of `range`, file by file.
    pub fn spans(&self, range: Range<u64>) -> impl Iterator<Item = Span> {
        let first = self.places.partition_point(|place| place.range.end <= range.start);
        let places = self.places.iter().enumerate().skip(first);
        let places = places.take_while(move |(_, place)| place.range.start < range.end);
        places.filter(|(_, place)| !place.range.is_empty()).map(move |(part, place)| {
            let start = range.start.saturating_sub(place.range.start);
            let end = range.end.min(place.range.end) - place.range.start;
            let before = &place.members[..place.members.partition_point(|m| m.text <= start)];
            Span { part, range: start..end, member: before.last().copied().unwrap_or_default() }
        })
    }

    /// The archives that cannot be read to their end. What they do hold is found by scanning.
    pub fn broken(&self) -> impl Iterator<Item = Span> {
        let parts = self.stream.parts.iter().zip(&self.places).enumerate();
        let broken = parts.filter(|(_, (part, place))| part.is_gzip && place.members.is_empty());
        broken.map(|(at, (part, _))| Span::new(at, part.whole()))
    }

    pub fn problem_of_broken(&self, span: &Span) -> Problem {
        Problem::of_file(&self.stream.parts[span.part].path, "it cannot be decompressed")
    }

    pub fn read(&self, span: &Span) -> io::Result<impl Read + use<>> {
        let text = self.stream.parts[span.part].text(span.member, span.range.start)?;
        Ok(text.take(span.range.end - span.range.start))
    }

    pub fn crc(&self, range: Range<u64>) -> io::Result<u32> {
        let mut crc = crc32fast::Hasher::new();
        for span in self.spans(range) {
            let mut text = BufReader::with_capacity(64 << 10, self.read(&span)?);
            while let piece @ [_, ..] = text.fill_buf()? {
                crc.update(piece);
                let count = piece.len();
                text.consume(count);
            }
        }
        Ok(crc.finalize())
    }

    /// Whether the text is still what `seal` was made of.
    pub fn bears(&self, seal: &Seal) -> bool {
        self.crc(seal.range.clone()).is_ok_and(|crc| crc == seal.crc)
    }

    /// Names the files that hold everything before `end`, if they are all archives. Those do not
    /// change, so what was checked in them need not be checked again.
    pub fn archived_through(&self, end: u64) -> Option<String> {
        let stamp =
            |span: Span| Some(&self.stream.parts[span.part]).filter(|p| p.is_gzip).map(stamp);
        Some(self.spans(0..end).map(stamp).collect::<Option<Vec<_>>>()?.join(" "))
    }
}

fn stamp(part: &Part) -> String {
    let modified = part.modified.duration_since(UNIX_EPOCH).unwrap_or_default();
    format!("{}@{}", part.bytes, modified.as_nanos())
}

fn members(part: &Part, db: Option<&Connection>) -> Result<Vec<Member>> {
    let key = (&*part.path, stamp(part));
    if let Some(db) = db {
        let mut select =
            db.prepare_cached("SELECT members FROM archives WHERE path = ? AND stamp = ?")?;
        let known: Option<String> = select.query_row(key.clone(), |row| row.get(0)).optional()?;
        if let Some(pairs) =
            known.and_then(|json| serde_json::from_str::<Vec<(u64, u64)>>(&json).ok())
        {
            return Ok(pairs.into_iter().map(|(stored, text)| Member { stored, text }).collect());
        }
    }
    let members = match measure(part) {
        Ok(members) => members,
        Err(error) if is_damage(&error) => Vec::new(),
        // Nothing is wrong with its bytes, so it may open next time.
        Err(_) => return Ok(Vec::new()),
    };
    let pairs: Vec<_> = members.iter().map(|member| (member.stored, member.text)).collect();
    let row = (key.0, key.1, serde_json::json!(pairs).to_string());
    let _ = db.map(|db| db.execute("INSERT OR REPLACE INTO archives VALUES (?, ?, ?)", row));
    Ok(members)
}

fn measure(part: &Part) -> io::Result<Vec<Member>> {
    let mut stored = BufReader::with_capacity(64 << 10, part.stored(0)?);
    let (mut members, mut end) = (vec![Member::default()], Member::default());
    loop {
        end.text += io::copy(&mut GzDecoder::new(&mut stored), &mut io::sink())?;
        end.stored = stored.get_ref().offset - stored.buffer().len() as u64;
        let is_last = stored.fill_buf()?.is_empty();
        if is_last || members.last().is_some_and(|last| end.text - last.text >= MEMBER_SPACING) {
            members.push(end);
        }
        if is_last {
            return Ok(members);
        }
    }
}
