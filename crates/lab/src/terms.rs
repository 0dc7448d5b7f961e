//! Draws the benchmark's terms from the corpus. None is planted, or chosen for how fast it is.

use std::io::{BufRead, BufReader};

use fastrand::Rng;
use interlinked_reader::{Filter, Text, any_string, lines};
use serde::Serialize;

use crate::{Engine, Lab};

/// The most rows that hold a rare term.
const RARE: usize = 20;
const ROWS_DRAWN: usize = 4000;
const TRIES: usize = 300;

/// A kind of rare term: its name, its length in characters, and how to tell one.
type Kind = (&'static str, usize, fn(&str) -> bool);

const KINDS: &[Kind] = &[
    ("rare word", 12, |term| term.chars().all(|c| c.is_ascii_lowercase() || c == '_')),
    ("rare phrase", 24, |term| {
        term.split(' ').all(|word| !word.is_empty() && word.chars().all(char::is_alphabetic))
    }),
    ("rare escapes", 16, |term| term.contains('"') && term.contains(['\\', '\n'])),
    ("rare non-ASCII", 12, |term| !term.is_ascii()),
    ("rare call id", 27, |term| term.starts_with("toolu_") || term.starts_with("call_")),
    ("rare hash part", 7, |term| term.chars().all(|c| c.is_ascii_hexdigit())),
    ("rare short", 3, |term| term.chars().all(char::is_alphanumeric)),
];

const FIXED: &[(&str, &str)] = &[
    ("absent", "no row holds these words"),
    ("absent short", "\u{7}"),
    ("common", "error"),
    ("common short", "fn"),
    ("common escapes", "\"\n"),
    ("common non-ASCII", "✓"),
    ("field name", "previousHash"),
];

#[derive(Debug, Clone, Serialize)]
pub struct Term {
    pub kind: &'static str,
    pub text: String,
}

impl Lab {
    /// Up to `each` rare terms of every kind that the corpus has, and some that are not rare.
    pub fn terms(&self, each: usize) -> anyhow::Result<Vec<Term>> {
        let mut rng = Rng::with_seed(1);
        let strings = self.draw_strings(&mut rng)?;
        let reader = self.reader(Engine::Index);
        let is_rare = |term: &String| {
            let filter = Filter { text: Some(Text::literal(term)), ..Filter::default() };
            !reader.newest(&filter, 0, RARE).has_more
        };
        let mut terms = Vec::new();
        for &(kind, length, fits) in KINDS {
            let one_of = |string: &Vec<char>| {
                let all = string.windows(length).map(String::from_iter).filter(|term| fits(term));
                rng.choice(all.filter(|term| !term.contains('\0')).collect::<Vec<_>>())
            };
            let rare = strings.iter().filter_map(one_of).take(TRIES).filter(is_rare);
            terms.extend(rare.take(each).map(|text| Term { kind, text }));
        }
        terms.extend(FIXED.iter().map(|&(kind, text)| Term { kind, text: text.into() }));
        Ok(terms)
    }

    /// The strings of rows from anywhere in the largest file.
    fn draw_strings(&self, rng: &mut Rng) -> anyhow::Result<Vec<Vec<char>>> {
        let files = self.streams.iter().flat_map(|stream| &stream.parts);
        let mut strings = Vec::new();
        let Some(file) = files.max_by_key(|file| file.bytes) else { return Ok(strings) };
        for _ in 0..ROWS_DRAWN.min(file.bytes as usize / 1000) {
            let line = BufReader::new(file.stored(rng.u64(..file.bytes))?).split(b'\n').nth(1);
            if let Some(Ok((row, _))) = lines::parse(&line.transpose()?.unwrap_or_default()) {
                any_string(&row, &mut |text| {
                    strings.push(text.chars().collect());
                    false
                });
            }
        }
        rng.shuffle(&mut strings);
        Ok(strings)
    }
}
