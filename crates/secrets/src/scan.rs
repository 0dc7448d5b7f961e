//! One pass over a text, asking each kind of finder at the places where its secrets can start.

use std::borrow::Cow;
use std::ops::Range;

use crate::labelled::Labels;
use crate::{pem, tokens, url};

/// What stands in a secret's place.
pub const REDACTED: &str = "[REDACTED]";

/// Something in a text that would very likely let its reader in somewhere.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Credential {
    /// As a noun phrase: "an AWS access key".
    pub kind: &'static str,
    /// In bytes.
    pub span: Range<usize>,
}

/// The real-looking credentials in `text`, in order. Placeholders are not among them.
pub fn credentials(text: &str) -> Vec<Credential> {
    let real = |found: Found| Some(Credential { kind: found.real?, span: found.span });
    let mut credentials: Vec<_> = scan(text).into_iter().filter_map(real).collect();
    credentials.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    credentials
}

/// `text` with [`REDACTED`] for whatever has a credential's shape or is labelled as a secret.
/// Colour codes would hide both, so a text that has a secret among them loses its colours.
pub fn redact(text: &str) -> Cow<'_, str> {
    redact_but(text, |_, _| false)
}

/// As [`redact`], for what a person wrote to be read. It spares a sentence after a label, as in
/// `Password: never ask for one`, and so also a passphrase that looks like one.
pub fn redact_prose(text: &str) -> Cow<'_, str> {
    redact_but(text, is_sentence)
}

type Spares = fn(&str, &Found) -> bool;

fn redact_but(text: &str, spares: Spares) -> Cow<'_, str> {
    if text.contains(ESCAPE)
        && let Cow::Owned(redacted) = redact_plain(&without_colours(text), spares)
    {
        return redacted.into();
    }
    redact_plain(text, spares)
}

/// Plain words after a colon, of which the first is not the last on its line.
fn is_sentence(text: &str, Found { span, real }: &Found) -> bool {
    let is_plain = |c: char| c.is_alphabetic() || " ,.:;!?'’".contains(c);
    let after_first = text[span.start..].trim_start_matches(char::is_alphabetic);
    let second = after_first.strip_prefix(", ").or(after_first.strip_prefix(' '));
    real.is_none()
        && text[..span.start].ends_with(": ")
        && text[span.clone()].chars().all(is_plain)
        && second.is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

const ESCAPE: char = '\x1b';

/// Also drops the `ESC [ K` that grep puts after each colour.
fn without_colours(text: &str) -> String {
    let mut parts = text.split(ESCAPE);
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let is_parameter = |c: char| c.is_ascii_digit() || c == ';';
        let code = part.strip_prefix('[').map(|code| code.trim_start_matches(is_parameter));
        match code.and_then(|code| code.strip_prefix(['m', 'K'])) {
            Some(rest) => plain.push_str(rest),
            None => plain.extend(["\x1b", part]),
        }
    }
    plain
}

fn redact_plain(text: &str, spares: Spares) -> Cow<'_, str> {
    let mut found = scan(text);
    found.retain(|found| !spares(text, found));
    if found.is_empty() {
        return text.into();
    }
    let mut redacted = String::with_capacity(text.len());
    let mut done = 0;
    for Found { span, .. } in found {
        if span.start >= done {
            redacted.push_str(&text[done..span.start]);
            redacted.push_str(REDACTED);
        }
        done = done.max(span.end);
    }
    redacted.push_str(&text[done..]);
    redacted.into()
}

/// Text to redact. A span starts and ends beside an ASCII byte, so never within a character.
pub(crate) struct Found {
    pub span: Range<usize>,
    /// Its kind, if it also looks real.
    pub real: Option<&'static str>,
}

/// Shapes and labels are followed separately, so that a token is still recognised inside a
/// labelled value. Neither looks again at what it has matched, which keeps the time linear.
fn scan(text: &str) -> Vec<Found> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut labels = Labels::new(text);
    let (mut shaped_until, mut at) = (0, 0);
    while let Some(&byte) = bytes.get(at) {
        let labelled = labels.at(at);
        if at >= shaped_until {
            let before = found.len();
            match byte {
                b'-' => found.extend(pem::private_key(bytes, at)),
                b':' => found.extend(url::password(text, at)),
                _ => tokens::find(bytes, at, &mut found),
            }
            shaped_until = found.get(before).map_or(shaped_until, |first| first.span.end);
        }
        found.extend(labelled);
        at += match bytes[at..] {
            // In text that was escaped for JSON or a URL, a word starts after the escape.
            [b'\\', b'n' | b'r' | b't', ..] => 2,
            [b'%', b'2' | b'3', low, ..] if low.is_ascii_hexdigit() => 3,
            _ => run(bytes, at, |byte| byte.is_ascii_alphanumeric()).len().max(1),
        };
    }
    found.sort_by_key(|found| found.span.start);
    found
}

/// The bytes from `start` on for which `belongs` holds.
pub(crate) fn run(bytes: &[u8], start: usize, belongs: impl Fn(u8) -> bool) -> Range<usize> {
    let rest = bytes.get(start..).unwrap_or_default();
    start..start + rest.iter().position(|&byte| !belongs(byte)).unwrap_or(rest.len())
}

/// Whether `byte` may be part of the name of a variable, a field or an option.
pub(crate) fn is_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}
