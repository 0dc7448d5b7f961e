//! The lines that a hit shows, without credentials.

use std::collections::HashMap;
use std::path::Path;

use interlinked_companions::Language;
use interlinked_model::text::shorten;
use interlinked_secrets::{REDACTED, credentials, redact};
use serde::Serialize;

use crate::files::{self, Content};
use crate::term::Term;

const MAX_CHARS: usize = 240;
/// How many bytes are kept before the first term of a line that is cut.
const LEAD: usize = 60;

#[derive(Debug, Serialize)]
pub struct Line {
    pub line: usize,
    pub text: String,
}

/// Reads the few files that have hits a second time, so that no search holds every file at once.
pub(crate) struct Excerpts<'a> {
    root: &'a Path,
    terms: &'a [Term],
    context: usize,
    texts: HashMap<&'a Path, String>,
}

impl<'a> Excerpts<'a> {
    pub fn new(root: &'a Path, terms: &'a [Term], context: usize) -> Self {
        Self { root, terms, context, texts: HashMap::new() }
    }

    pub fn around(&mut self, path: &'a Path, line: usize) -> Vec<Line> {
        let text = self.texts.entry(path).or_insert_with(|| match files::read(self.root, path) {
            Content::Text(text) => without_credentials(&text),
            Content::Binary | Content::Unread(_) => String::new(),
        });
        // In code, a value that is not in quotes is more code, as in `secret = read(file)`.
        let is_code = Language::of(&path.to_string_lossy()).is_some();
        let shown = |text: &str| match is_code && !text.contains(['"', '\'', '`']) {
            true => cut(text, self.terms),
            false => cut(&redact(text), self.terms),
        };
        let lines = (1_usize..).zip(text.lines());
        let near = lines.filter(|(number, _)| number.abs_diff(line) <= self.context);
        near.map(|(line, text)| Line { line, text: shown(text) }).collect()
    }
}

/// A private key spans lines, of which none looks like one alone. Each keeps its number.
fn without_credentials(text: &str) -> String {
    let (mut clean, mut done) = (String::new(), 0);
    for span in credentials(text).into_iter().map(|it| it.span) {
        clean += &text[done..span.start];
        clean += &vec![REDACTED; text[span.clone()].split('\n').count()].join("\n");
        done = span.end;
    }
    clean + &text[done..]
}

fn cut(line: &str, terms: &[Term]) -> String {
    let first = terms.iter().filter_map(|term| term.matches(line).next()).map(|it| it.start).min();
    match line.floor_char_boundary(first.unwrap_or(0).saturating_sub(LEAD)) {
        start if start > 0 && line.chars().count() > MAX_CHARS => {
            format!("…{}", shorten(&line[start..], MAX_CHARS - 1))
        }
        _ => shorten(line, MAX_CHARS).into(),
    }
}
