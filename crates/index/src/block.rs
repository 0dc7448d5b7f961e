//! What the index keeps of a run of rows.

use std::ops::Range;

use crc32fast::Hasher;
use interlinked_reader::{lines, time_of};
use serde::{Deserialize, Serialize};

use crate::terms::Terms;

/// Rows that are near each other share most of their grams, so larger blocks make a smaller
/// index. A search reads all of a block to find one row.
const BLOCK: u64 = 32 << 10;

/// Where some text lies in its source, and what it was.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seal {
    pub range: Range<u64>,
    pub crc: u32,
}

impl Seal {
    pub fn bytes(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// Takes in `next` if that starts where this ends.
    pub fn join(&mut self, next: &Self) -> bool {
        if self.range.end != next.range.start {
            return false;
        }
        let mut crc = Hasher::new_with_initial(self.crc);
        crc.combine(&Hasher::new_with_initial_len(next.crc, next.bytes()));
        (self.range.end, self.crc) = (next.range.end, crc.finalize());
        true
    }
}

#[derive(Default)]
pub struct Block {
    pub seal: Seal,
    pub terms: String,
    /// Of its rows' times, in milliseconds. Rows with none are in no range of time.
    pub earliest: Option<i64>,
    pub latest: Option<i64>,
    pub rows: u64,
    pub bad_rows: u64,
}

/// A block that is being filled.
#[derive(Default)]
pub struct Draft {
    block: Block,
    terms: Terms,
    crc: Hasher,
}

impl Draft {
    pub fn at(start: u64) -> Self {
        let mut draft = Self::default();
        draft.block.seal.range = start..start;
        draft
    }

    /// Takes a line with its end.
    pub fn add(&mut self, line: &[u8]) {
        let block = &mut self.block;
        block.seal.range.end += line.len() as u64;
        self.crc.update(line);
        match lines::parse(line.strip_suffix(b"\n").unwrap_or(line)) {
            Some(Ok((row, text))) => {
                block.rows += 1;
                self.terms.add_row(&row, text);
                let time = time_of(&row).map(jiff::Timestamp::as_millisecond);
                block.earliest = block.earliest.into_iter().chain(time).min();
                block.latest = block.latest.max(time);
            }
            // A search for what a bad row holds should still say that it met one.
            Some(Err(_)) => {
                block.bad_rows += 1;
                self.terms.add_text(line);
            }
            None => {}
        }
    }

    /// Takes a line that is too long to read, of which only the checksum is known.
    pub fn add_unread(&mut self, bytes: u64, crc: u32) {
        self.block.seal.range.end += bytes;
        self.block.bad_rows += 1;
        self.crc.combine(&Hasher::new_with_initial_len(crc, bytes));
        self.terms.give_up();
    }

    pub fn is_full(&self) -> bool {
        self.block.seal.bytes() >= BLOCK
    }

    /// The block so far, unless it is empty. The next starts where it ends.
    pub fn cut(&mut self) -> Option<Block> {
        let bytes = self.block.seal.bytes();
        let Self { mut block, terms, crc } =
            std::mem::replace(self, Self::at(self.block.seal.range.end));
        block.seal.crc = crc.finalize();
        block.terms = terms.finish(bytes);
        (bytes > 0).then_some(block)
    }
}
