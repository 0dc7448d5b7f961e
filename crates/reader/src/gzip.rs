//! The text of a gzip file, member by member, so that a damaged one hides no later one.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

use flate2::Crc;
use flate2::bufread::GzDecoder;
use memchr::{memmem, memrchr};

use crate::Member;
use crate::stream::Stored;

/// More than the usual member of ours holds. Its checksum is thus compared before any of it is
/// given out, also to a reader that stops short of its end.
const PIECE: u64 = 1 << 20;
/// How each member of ours begins. Others' archives have but one.
const HEADER: [u8; 10] = [0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff];

/// What a damaged member lacks is read as a blank line of that length, so that later rows keep
/// their offsets.
pub struct Expanded {
    file: Stored,
    /// `None` after the last member.
    decoder: Option<GzDecoder<BufReader<Stored>>>,
    member: Member,
    listed: Vec<Member>,
    piece: io::Cursor<Vec<u8>>,
    /// Where `piece` ends in the text.
    position: u64,
    /// The first that was met.
    pub damage: Option<io::Error>,
}

impl Expanded {
    /// `listed` are members whose places are known.
    pub fn new(file: Stored, member: Member, listed: Vec<Member>) -> Self {
        let decoder = Some(GzDecoder::new(at(&file, member.stored)));
        let (piece, damage) = Default::default();
        Self { file, decoder, member, listed, piece, position: member.text, damage }
    }

    fn fill(&mut self, mut decoder: GzDecoder<BufReader<Stored>>) -> io::Result<()> {
        let mut text = std::mem::take(&mut self.piece).into_inner();
        text.clear();
        let next = match decoder.by_ref().take(PIECE).read_to_end(&mut text) {
            Ok(count) if count as u64 == PIECE => {
                self.decoder = Some(decoder);
                None
            }
            Ok(_) => Some(decoder.into_inner()),
            Err(error) if is_damage(&error) => self.salvage(&error, &mut text)?,
            Err(error) => return Err(error),
        };
        if let Some(mut next) = next
            && !next.fill_buf()?.is_empty()
        {
            let stored = next.get_ref().offset - next.buffer().len() as u64;
            // Damage across two members leaves the length of only the second.
            if self.damage.is_some()
                && let Some(known) = self.listed.iter().find(|known| known.stored == stored)
            {
                pad(&mut text, known.text.saturating_sub(self.position).min(16 * PIECE));
            }
            self.member = Member { stored, text: self.position + text.len() as u64 };
            self.decoder = Some(GzDecoder::new(next));
        }
        self.position += text.len() as u64;
        self.piece = io::Cursor::new(text);
        Ok(())
    }

    /// Keeps the whole lines of `text`, and finds the member after this one.
    fn salvage(
        &mut self,
        error: &io::Error,
        text: &mut Vec<u8>,
    ) -> io::Result<Option<BufReader<Stored>>> {
        let (start, next) = (self.member.text, self.next_header()?);
        let length = next.map(|next| self.stated_length(next, text)).transpose()?;
        text.truncate(length.unwrap_or(PIECE) as usize);
        text.truncate(memrchr(b'\n', text).map_or(0, |last| last + 1));
        pad(text, length.unwrap_or(0));
        let end =
            length.map_or("its end".into(), |length| format!("byte {}", self.position + length));
        let problem = format!("rows from byte {start} to {end} are lost or garbled ({error})");
        self.damage.get_or_insert(io::Error::new(ErrorKind::InvalidData, problem));
        Ok(next.map(|next| at(&self.file, next)))
    }

    /// How long `text` should be, by the checksum and the length that end its member before `end`.
    fn stated_length(&self, end: u64, text: &[u8]) -> io::Result<u64> {
        let mut trailer = [0; 8];
        at(&self.file, end - 8).read_exact(&mut trailer)?;
        let trailer = u64::from_le_bytes(trailer);
        let mut crc = Crc::new();
        crc.update(text);
        // Then it is the length that went bad.
        if crc.sum() == trailer as u32 {
            return Ok(text.len() as u64);
        }
        Ok((self.member.text + (trailer >> 32)).saturating_sub(self.position).min(PIECE))
    }

    fn next_header(&self) -> io::Result<Option<u64>> {
        const WINDOW: u64 = 256 << 10;
        let (mut from, mut window) = (self.member.stored + HEADER.len() as u64, Vec::new());
        loop {
            window.clear();
            at(&self.file, from).take(WINDOW + HEADER.len() as u64).read_to_end(&mut window)?;
            match memmem::find(&window, &HEADER) {
                None if window.len() as u64 > WINDOW => from += WINDOW,
                found => return Ok(found.map(|found| from + found as u64)),
            }
        }
    }
}

impl Read for Expanded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.piece.fill_buf()?.is_empty()
            && let Some(decoder) = self.decoder.take()
        {
            self.fill(decoder)?;
        }
        self.piece.read(buffer)
    }
}

/// Whether a decoder's error is about the bytes, and not about getting at them.
pub fn is_damage(error: &io::Error) -> bool {
    use ErrorKind::{InvalidData, InvalidInput, UnexpectedEof};
    matches!(error.kind(), InvalidInput | InvalidData | UnexpectedEof)
}

fn at(file: &Stored, offset: u64) -> BufReader<Stored> {
    let mut file = file.clone();
    file.offset = offset;
    BufReader::with_capacity(32 << 10, file)
}

fn pad(text: &mut Vec<u8>, length: u64) {
    if (text.len() as u64) < length {
        text.resize(length as usize - 1, b' ');
        text.push(b'\n');
    }
}
