//! The words that FTS5 is given for a block, and asked for by a search.
//!
//! FTS5's own trigram tokenizer finds nothing shorter than three characters, and in a block of
//! many rows nearly every trigram of a rare term is there by chance. So text is cut here into
//! *grams* of four bytes, which are spelled in hexadecimal. A shorter needle is a gram's prefix.

use std::collections::BTreeSet;
use std::fmt::Write;

use interlinked_evidence::Row;
use interlinked_model::text::sha256_hex;
use interlinked_reader::{Field, Filter, any_string};

pub const GRAM: usize = 4;
/// Stands for the grams of a block that has too many. Every search for text reads such a block.
pub const OPAQUE: &str = "opaque";
/// How many digits of a row's id are kept.
pub const ID_DIGITS: usize = 8;

/// Fills the grams that run past a string's end. UTF-8 never has this byte.
const PAST_END: u8 = 0xff;
/// Bounds memory, for a row of many megabytes.
const MOST_GRAMS: usize = 1 << 18;
/// Short text has few repeats, and is not judged by its share of distinct grams.
const FEW_GRAMS: usize = 1 << 13;

#[derive(Default)]
pub struct Terms {
    grams: Vec<u32>,
    is_opaque: bool,
    others: BTreeSet<String>,
}

impl Terms {
    pub fn add_row(&mut self, row: &Row, line: &str) {
        any_string(row, &mut |text| {
            self.add_text(text.as_bytes());
            self.is_opaque
        });
        for field in Filter::NAMED {
            self.others.extend(field.all(row).into_iter().map(|value| name(field, value)));
        }
        self.others.extend(id(&sha256_hex(line.as_bytes())));
    }

    pub fn add_text(&mut self, text: &[u8]) {
        let mut gram = 0;
        for (at, &byte) in text.iter().chain(&[PAST_END; GRAM - 1]).enumerate() {
            gram = gram << 8 | u32::from(byte);
            if at >= GRAM - 1 {
                self.grams.push(gram);
            }
            if self.grams.len() > 2 * MOST_GRAMS {
                self.settle(MOST_GRAMS);
            }
        }
    }

    /// For a line that was too long to read.
    pub fn give_up(&mut self) {
        self.is_opaque = true;
    }

    fn settle(&mut self, most: usize) {
        self.grams.sort_unstable();
        self.grams.dedup();
        self.is_opaque |= self.grams.len() > most;
        if self.is_opaque {
            self.grams.clear();
        }
    }

    /// The terms of a block of `bytes`, between spaces. Where nearly every gram is new, as in
    /// base64, they would take several times the block's own size.
    pub fn finish(mut self, bytes: u64) -> String {
        self.settle((bytes as usize / 2).clamp(FEW_GRAMS, MOST_GRAMS));
        let mut terms = String::with_capacity(self.grams.len() * (2 * GRAM + 1));
        for gram in self.grams {
            push_hex(&mut terms, &gram.to_be_bytes());
            terms.push(' ');
        }
        for term in self.others.iter().map(String::as_str).chain(self.is_opaque.then_some(OPAQUE)) {
            let _ = write!(terms, "{term} ");
        }
        terms
    }
}

/// The query for a gram, or for every gram that starts with fewer bytes.
pub fn gram(bytes: &[u8]) -> String {
    let mut term = String::new();
    push_hex(&mut term, bytes);
    term.extend((bytes.len() < GRAM).then_some('*'));
    term
}

/// That a row's `field` is `value`, in either case.
pub fn name(field: Field, value: &str) -> String {
    let crc = crc32fast::hash(value.to_ascii_lowercase().as_bytes());
    let number = Filter::NAMED.iter().position(|named| *named == field).unwrap_or_default();
    format!("n{number}{crc:08x}")
}

/// That a row's SHA-256 starts so. `None` for too few digits.
pub fn id(digits: &str) -> Option<String> {
    let digits = digits.get(..ID_DIGITS).filter(|d| d.bytes().all(|b| b.is_ascii_hexdigit()))?;
    Some(format!("r{digits}"))
}

fn push_hex(text: &mut String, bytes: &[u8]) {
    let digit = |value: u8| char::from(b"0123456789abcdef"[usize::from(value)]);
    for byte in bytes {
        text.push(digit(byte >> 4));
        text.push(digit(byte & 15));
    }
}
