//! Each row's hash covers the hash of the row before it.
//!
//! The rule is the TypeScript tool's: SHA-256 of the row without `hash`, as compact JSON with
//! the keys sorted at every depth, all as JavaScript would do it.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use interlinked_model::text::sha256_hex;
use serde_json::Value;

use crate::Row;
use crate::read::Lines;

/// What the first row of a chain names as the hash before it.
pub const GENESIS: &str = "0000000000000000000000000000000000000000000000000000000000000000";
/// How far back a chained row is looked for. Our largest row is well within it.
const REACH: u64 = 4 << 20;

const BEFORE_PREVIOUS: &[u8] = br#","previousHash":""#;
const BEFORE_HASH: &[u8] = br#"","hash":""#;
const AFTER_HASH: &[u8] = b"\"}\n";
const ENDING: usize = BEFORE_PREVIOUS.len() + 64 + BEFORE_HASH.len() + 64 + AFTER_HASH.len();

impl Row {
    /// What the `hash` field must be, given the others.
    pub fn computed_hash(&self) -> String {
        let mut text = Vec::with_capacity(1 << 10);
        write_object(self.0.iter().filter(|(name, _)| *name != "hash"), &mut text);
        sha256_hex(&text)
    }

    /// Chains this row to the one that has the hash `previous`, and returns its own.
    pub(crate) fn seal(&mut self, previous: String) -> String {
        self.put("previousHash", previous);
        let hash = self.computed_hash();
        self.put("hash", hash.as_str());
        hash
    }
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
    /// Whether the last line lacks its end, because its writer died or the disk filled.
    pub is_torn: bool,
}

pub fn tip(file: &File, length: u64) -> io::Result<Tip> {
    let mut ending = [0; ENDING];
    let ending = &mut ending[..length.min(ENDING as u64) as usize];
    file.read_exact_at(ending, length - ending.len() as u64)?;
    let is_torn = ending.last().is_some_and(|&byte| byte != b'\n');
    let hash = match hash_in_ending(ending) {
        Some(hash) => hash.into(),
        None => last_hash(file, length)?,
    };
    Ok(Tip { hash, is_torn })
}

/// A sealed row ends in its two hashes, so the usual append parses nothing.
fn hash_in_ending(ending: &[u8]) -> Option<&str> {
    let after_previous = ending.strip_prefix(BEFORE_PREVIOUS)?.get(64..)?;
    let hash = after_previous.strip_prefix(BEFORE_HASH)?.strip_suffix(AFTER_HASH)?;
    str::from_utf8(hash).ok()
}

/// Looks past torn rows, and past those that the TypeScript tool left out of its chain.
fn last_hash(file: &File, length: u64) -> io::Result<String> {
    for line in Lines::new(file, length.saturating_sub(REACH)..length) {
        let row = Row::parse(&line?.bytes).ok();
        if let Some(hash) = row.as_ref().and_then(|row| row.text("hash")).filter(|h| h.len() == 64)
        {
            return Ok(hash.into());
        }
    }
    Ok(GENESIS.into())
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
