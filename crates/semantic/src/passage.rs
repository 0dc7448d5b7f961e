//! What is embedded of a function: the words of its name, of the comment above it and of its code.
//!
//! Without punctuation a function takes a third fewer tokens, and is found as often. A change here
//! needs a new version of the index.

use interlinked_model::text::sha256_hex;
use interlinked_secrets::redact;
use interlinked_source::{Function, Source};

use crate::index::Entry;

/// The model reads only the start of a text, and a long comment must leave room for the code.
const COMMENT_WORDS: usize = 80;
/// More than any model here reads. It bounds the work on functions that hold other functions.
const MAX_BYTES: usize = 8 << 10;

pub(crate) struct Passage {
    /// Without its vector.
    pub entry: Entry,
    pub text: String,
}

impl Passage {
    pub fn of(source: &Source, function: &Function) -> Self {
        let [comment, code] = [&function.preamble, &function.bytes].map(|range| {
            let text = source.text().get(range.clone()).unwrap_or_default();
            redact(&text[..text.floor_char_boundary(MAX_BYTES)])
        });
        // A test's name is its title, which can be any text.
        let name = redact(&function.name).into_owned();
        let rest = words(&comment).take(COMMENT_WORDS).chain(words(&code));
        let text = format!("{}: {}", spell(words(&name)), spell(rest));
        let digest = sha256_hex(text.as_bytes())[..32].into();
        let (line, end_line) = (function.line, function.end_line);
        Self { entry: Entry { name, line, end_line, digest, vector: Vec::new() }, text }
    }
}

/// A question in the same form.
pub(crate) fn question(text: &str) -> String {
    spell(words(text))
}

fn spell<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.collect::<Vec<_>>().join(" ")
}

/// The model ignores case, so it would not see the words in `parseHTTPHeader`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let word;
            (word, rest) = rest.split_at(first_hump(rest).unwrap_or(rest.len()));
            (!word.is_empty()).then_some(word)
        })
    })
}

fn first_hump(name: &str) -> Option<usize> {
    let mut pairs = name.chars().zip(name.char_indices().skip(1));
    let hump = pairs.find(|&(before, (at, here))| {
        let ends_an_acronym = || name[at..].chars().nth(1).is_some_and(char::is_lowercase);
        before.is_numeric() != here.is_numeric()
            || here.is_uppercase() && (!before.is_uppercase() || ends_an_acronym())
    });
    hump.map(|(_, (at, _))| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(file: &str, text: &str, expected: &str) {
        let source = Source::parse(file, text).unwrap();
        assert_eq!(Passage::of(&source, &source.functions()[0]).text, expected);
    }

    #[test]
    fn a_function_becomes_words() {
        check(
            "a.ts",
            "class Café {\r\n  /** Reads it. */\r\n  parseHTTPHeader(utf8_text) { return 1; }\r\n}",
            "Café parse HTTP Header: Reads it parse HTTP Header utf 8 text return 1",
        );
        check(
            "a.py",
            "def log_in():\n    password = 'correct-horse-9'\n",
            "log in: def log in password REDACTED",
        );
    }
}
