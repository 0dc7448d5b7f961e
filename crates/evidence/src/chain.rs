//! Each row's hash covers the hash of the row before it.
//!
//! The rule is the TypeScript tool's: SHA-256 of the row without `hash`, as compact JSON with
//! the keys sorted at every depth, all as JavaScript would do it.

use std::fs::File;
use std::io;

use interlinked_model::text::{sha256_hex, without_lone_surrogates};
use serde_json::Value;

use crate::read::Lines;
use crate::{Entry, Row};

/// What the first row of a chain names as the hash before it.
pub const GENESIS: &str = "0000000000000000000000000000000000000000000000000000000000000000";
/// How far back a chained row is looked for. Our largest row is well within it.
const REACH: u64 = 4 << 20;

const BEFORE_PREVIOUS: &[u8] = br#","previousHash":""#;
const BEFORE_HASH: &[u8] = br#"","hash":""#;
const AFTER_HASH: &[u8] = b"\"}\n";
pub const ENDING: usize = BEFORE_PREVIOUS.len() + 64 + BEFORE_HASH.len() + 64 + AFTER_HASH.len();

/// Plane 16 is for private use, and has room for every surrogate.
const STAND_INS: u32 = 0x10_0000;

impl Row {
    /// What the `hash` field must be, given the others.
    pub fn computed_hash(&self) -> String {
        sha256_hex(&self.hashed_text())
    }

    /// The `hash` field, if this row is chained.
    pub fn hash(&self) -> Option<&str> {
        self.text("hash").filter(|hash| hash.len() == GENESIS.len())
    }

    /// Whether this row, which was read from `line`, is as it was when it was hashed.
    pub fn is_intact(&self, line: &str) -> bool {
        self.hash().is_some_and(|hash| {
            hash == self.computed_hash()
                || hash_with_lone_surrogates(line).is_some_and(|other| other == hash)
        })
    }

    /// How many unreadable lines this row's writer found directly before it.
    pub fn torn_before(&self) -> u64 {
        self.get("torn_before").and_then(Value::as_u64).unwrap_or(0)
    }

    fn hashed_text(&self) -> Vec<u8> {
        let mut text = Vec::with_capacity(1 << 10);
        write_object(self.0.iter().filter(|(name, _)| *name != "hash"), &mut text);
        text
    }
}

/// JavaScript hashes half a surrogate pair as its escape, where a Rust string cannot hold one.
/// So each goes through the parser as a stand-in.
fn hash_with_lone_surrogates(line: &str) -> Option<String> {
    let mended = String::from_utf8(without_lone_surrogates(line.as_bytes())).ok()?;
    let (mut text, mut halves) = (line.to_owned(), Vec::new());
    for (at, _) in mended.rmatch_indices(r"\ufffd").filter(|(at, m)| !line[*at..].starts_with(m)) {
        let unit = u32::from_str_radix(&line[at + 2..at + 6], 16).ok()?;
        let stand_in = char::from_u32(STAND_INS + unit)?.to_string();
        text.replace_range(at..at + 6, &stand_in);
        halves.push((stand_in, format!(r"\u{unit:04x}")));
    }
    let hashed = String::from_utf8(Row::parse(text.as_bytes()).ok()?.hashed_text()).ok()?;
    halves.sort_unstable();
    halves.dedup();
    let restore =
        |text: String, (stand_in, escape): &(String, String)| text.replace(stand_in, escape);
    Some(sha256_hex(halves.iter().fold(hashed, restore).as_bytes()))
}

fn write_object<'a>(fields: impl Iterator<Item = (&'a String, &'a Value)>, out: &mut Vec<u8>) {
    let mut fields: Vec<_> = fields.collect();
    fields.sort_unstable_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
    out.push(b'{');
    for (index, (name, value)) in fields.into_iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        let _ = serde_json::to_writer(&mut *out, name);
        out.push(b':');
        write_value(value, out);
    }
    out.push(b'}');
}

fn write_value(value: &Value, out: &mut Vec<u8>) {
    match value {
        Value::Object(fields) => write_object(fields.iter(), out),
        Value::Array(items) => {
            out.push(b'[');
            for (index, item) in items.iter().enumerate() {
                out.extend((index > 0).then_some(b','));
                write_value(item, out);
            }
            out.push(b']');
        }
        Value::Number(number) => {
            let double = number.as_f64().unwrap_or_default();
            out.extend(ryu_js::Buffer::new().format(double).as_bytes());
        }
        // serde_json escapes the same characters as JavaScript, in the same way.
        _ => drop(serde_json::to_writer(out, value)),
    }
}

/// Where the next row attaches.
pub struct Tip {
    pub hash: String,
    /// How many unreadable lines the file ends in.
    torn: u64,
}

impl Tip {
    /// `ending` is the last [`ENDING`] of the file's `length` bytes.
    pub fn of(file: &File, length: u64, ending: &[u8]) -> io::Result<Self> {
        match hash_in_ending(ending) {
            Some(hash) => Ok(Self { hash: hash.into(), torn: 0 }),
            None => search(file, length).map(|(tip, _)| tip),
        }
    }

    /// Chains `row`. It vouches for the torn lines before it, so that an audit can tell them
    /// from lines that were put there later.
    pub fn attach(self, row: &mut Row) -> Self {
        // A row that was read from a log must not bring its old place in that one.
        for field in ["torn_before", "previousHash", "hash"] {
            row.0.shift_remove(field);
        }
        row.put("torn_before", (self.torn > 0).then_some(self.torn));
        row.put("previousHash", self.hash);
        let hash = row.computed_hash();
        row.put("hash", hash.as_str());
        Self { hash, torn: 0 }
    }
}

/// Where the row that the next one would be chained to starts; without one, the end.
pub fn start_of_last(file: &File, length: u64) -> io::Result<u64> {
    search(file, length).map(|(_, start)| start)
}

/// A sealed row ends in its two hashes, so the usual append parses nothing.
fn hash_in_ending(ending: &[u8]) -> Option<&str> {
    let after_previous = ending.strip_prefix(BEFORE_PREVIOUS)?.get(64..)?;
    let hash = after_previous.strip_prefix(BEFORE_HASH)?.strip_suffix(AFTER_HASH)?;
    str::from_utf8(hash).ok()
}

/// Looks past torn rows, and past those that the TypeScript tool left out of its chain.
fn search(file: &File, length: u64) -> io::Result<(Tip, u64)> {
    let (mut torn, mut is_in_tear) = (0, true);
    for line in Lines::new(file, length.saturating_sub(REACH)..length) {
        match Entry::parse(line?) {
            Some(Ok(Entry { row, offset, .. })) => match row.hash() {
                Some(hash) => return Ok((Tip { hash: hash.into(), torn }, offset)),
                None => is_in_tear = false,
            },
            Some(Err(_)) => torn += u64::from(is_in_tear),
            None => {}
        }
    }
    Ok((Tip { hash: GENESIS.into(), torn }, length))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected text is what Node prints.
    #[test]
    fn writes_json_as_javascript_does() {
        let value = r#"{"～":1.0,"😀":[1e21,1e20,1e-7,0.000001,-0.0,9007199254740993,0.1],
            "9":"\u0000\b\u001f\u007f\u2028/é","10":null,"a":{"b":true,"B":5e-324}}"#;
        let mut text = Vec::new();
        write_value(&serde_json::from_str(value).unwrap(), &mut text);
        let expected = "{\"10\":null,\"9\":\"\\u0000\\b\\u001f\u{7f}\u{2028}/é\",\
            \"a\":{\"B\":5e-324,\"b\":true},\
            \"😀\":[1e+21,100000000000000000000,1e-7,0.000001,0,9007199254740992,0.1],\"～\":1}";
        assert_eq!(String::from_utf8(text).unwrap(), expected);
    }
}
