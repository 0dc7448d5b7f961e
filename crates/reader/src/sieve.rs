//! Picks, from raw bytes, the lines that are worth parsing. It may pick too many, never too few.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use interlinked_model::text::sha256_hex;
use memchr::memmem::Finder;
use memchr::{memchr, memchr_iter, memrchr};

use crate::lines::{content, split};
use crate::{Field, Filter, Needle, Text};

/// The most ways to spell one needle that are looked for.
const SPELLINGS: usize = 8;
/// A shorter piece of a needle is in too many lines to be worth looking for.
const SHORTEST_PIECE: usize = 4;

static UNICODE_ESCAPE: LazyLock<Finder> = LazyLock::new(|| Finder::new(br"\u"));
static ESCAPED_SLASH: LazyLock<Finder> = LazyLock::new(|| Finder::new(br"\/"));

pub struct Sieve {
    /// A line must hold one of these. `None` lets every line through.
    probes: Option<Vec<Probe>>,
    id: Option<String>,
}

struct Probe {
    /// The needle as JSON usually spells it, or in any case each form of its start.
    finders: Vec<Finder<'static>>,
    any_case: bool,
    /// The longest piece that has but one spelling. With it, a chunk is gone through only once.
    piece: Option<Finder<'static>>,
    /// The UTF-16 units of what is not plain. A line that has one as `\uXXXX` may spell the needle so.
    units: Vec<u16>,
}

impl Sieve {
    pub fn new(filter: &Filter, root: &Path) -> Self {
        let names = filter.names().filter(|(field, _)| *field != Field::Origin);
        let names = names.map(|(_, all)| Text::Any(all.into_iter().map(Text::any_case).collect()));
        let text = Text::All(filter.implied_text(root).into_iter().chain(names).collect());
        let probes = needles(&text).map(|needles| needles.into_iter().map(Probe::new).collect());
        Self { probes, id: filter.id.clone() }
    }

    /// The lines of `chunk` that may be accepted, in order.
    pub fn lines(&self, chunk: &[u8]) -> Vec<Range<usize>> {
        let mut lines = Vec::new();
        match &self.probes {
            None => lines.extend(split(chunk)),
            Some(probes) => {
                probes.iter().for_each(|probe| probe.pick(chunk, &mut lines));
                lines.sort_unstable_by_key(|line| line.start);
                lines.dedup();
            }
        }
        if let Some(id) = &self.id {
            lines.retain(|line| sha256_hex(content(&chunk[line.clone()])).starts_with(id));
        }
        lines
    }
}

/// Needles of which a matching row holds at least one. Long ones are taken to be rare.
fn needles(text: &Text) -> Option<Vec<&Needle>> {
    let worth = |needle: &&Needle| needle.text.len() * if needle.any_case { 1 } else { 4 };
    match text {
        Text::Has(needle) => (!needle.text.is_empty()).then(|| vec![needle]),
        Text::All(parts) => {
            parts.iter().filter_map(needles).max_by_key(|any| any.iter().map(worth).min())
        }
        Text::Any(parts) => Some(parts.iter().map(needles).collect::<Option<Vec<_>>>()?.concat()),
    }
}

impl Probe {
    fn new(needle: &Needle) -> Self {
        let mut spellings = vec![String::new()];
        for c in needle.text.chars() {
            let forms = if c.is_ascii() { vec![c] } else { needle.forms(c) };
            if spellings.len() * forms.len() > SPELLINGS {
                break;
            }
            let extend =
                |start: &String| forms.iter().map(|c| format!("{start}{c}")).collect::<Vec<_>>();
            spellings = spellings.iter().flat_map(extend).collect();
        }
        let finder = |text: String| {
            let text = if needle.any_case { text.to_ascii_lowercase() } else { text };
            let json = serde_json::Value::from(text).to_string();
            Finder::new(&json[1..json.len() - 1]).into_owned()
        };
        let escapable = needle.text.chars().filter(|&c| !is_plain(c));
        let escapable: String = escapable.flat_map(|c| needle.forms(c)).collect();
        let piece = needle.text.split(|c| !is_plain(c)).max_by_key(|piece| piece.len());
        let piece = piece.filter(|piece| piece.len() >= SHORTEST_PIECE && !escapable.is_empty());
        Self {
            finders: spellings.into_iter().map(finder).collect(),
            any_case: needle.any_case,
            piece: piece.map(|piece| finder(piece.into())),
            units: escapable.encode_utf16().collect(),
        }
    }

    fn pick(&self, chunk: &[u8], lines: &mut Vec<Range<usize>>) {
        let lowered = self.any_case.then(|| chunk.to_ascii_lowercase());
        let chunk = lowered.as_deref().unwrap_or(chunk);
        let Some(piece) = &self.piece else { return self.pick_spellings(chunk, lines) };
        let (mut near, mut sure) = (Vec::new(), Vec::new());
        pick(chunk, piece, &mut near, |_| true);
        lines.extend(near.into_iter().filter(|line| {
            sure.clear();
            self.pick_spellings(&chunk[line.clone()], &mut sure);
            !sure.is_empty()
        }));
    }

    fn pick_spellings(&self, chunk: &[u8], lines: &mut Vec<Range<usize>>) {
        for finder in &self.finders {
            pick(chunk, finder, lines, |at| !is_in_field_name(chunk, at));
        }
        if self.units.is_empty() {
            return;
        }
        pick(chunk, &UNICODE_ESCAPE, lines, |at| {
            let digits = chunk.get(at + 2..at + 6).and_then(|digits| str::from_utf8(digits).ok());
            let unit = digits.and_then(|digits| u16::from_str_radix(digits, 16).ok());
            // Half a surrogate pair is read as U+FFFD.
            let is_mended = |unit| (0xd800..0xe000).contains(&unit) && self.units.contains(&0xfffd);
            unit.is_some_and(|unit| self.units.contains(&unit) || is_mended(unit))
        });
        if self.units.contains(&b'/'.into()) {
            pick(chunk, &ESCAPED_SLASH, lines, |_| true);
        }
    }
}

/// JSON allows an escape for these too, but its writers use none. Looking for one all the same
/// would make every scan nearly twice as slow.
fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || " _-.".contains(c)
}

/// Adds each line in which `finder` finds a place that `counts`.
fn pick(
    chunk: &[u8],
    finder: &Finder,
    lines: &mut Vec<Range<usize>>,
    counts: impl Fn(usize) -> bool,
) {
    let mut from = 0;
    while let Some(found) = finder.find(&chunk[from..]) {
        let at = from + found;
        from = at + 1;
        if counts(at) {
            let start = memrchr(b'\n', &chunk[..at]).map_or(0, |end| end + 1);
            from = memchr(b'\n', &chunk[at..]).map_or(chunk.len(), |end| at + end);
            lines.push(start..from);
        }
    }
}

/// Whether the string around `at` is followed by a colon. Every row has the same field names, so
/// a search for one would otherwise parse them all.
fn is_in_field_name(chunk: &[u8], at: usize) -> bool {
    const LONGEST_NAME: usize = 64;
    let near = &chunk[at..chunk.len().min(at + LONGEST_NAME)];
    memchr_iter(b'"', near).next().is_some_and(|quote| {
        let name = &near[..quote];
        let is_escaped = chunk[..at + quote].ends_with(b"\\");
        near.get(quote + 1) == Some(&b':') && !is_escaped && !name.contains(&b'\n')
    })
}
