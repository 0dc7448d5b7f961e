//! Reads a transcript's rows, one at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use interlinked_model::text::without_lone_surrogates;
use serde_json::Value;

use crate::provider::is_document;

/// A row with a few pictures in it is well below this.
const LARGEST_ROW: u64 = 64 << 20;

/// A row, or what is wrong with it. A blank line is null.
pub type Parsed = Result<Value, &'static str>;

/// Each row of a file, with the bytes that it took.
pub type Rows = Box<dyn Iterator<Item = io::Result<(Parsed, u64)>>>;

pub fn of(path: &Path) -> io::Result<Rows> {
    let mut reader = BufReader::with_capacity(256 << 10, File::open(path)?);
    match reader.fill_buf()? {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            return Err(io::Error::other("it is UTF-16; save it as UTF-8"));
        }
        [0xef, 0xbb, 0xbf, ..] => reader.consume(3),
        _ => {}
    }
    if !is_document(path) {
        return Ok(Box::new(std::iter::from_fn(move || next_line(&mut reader).transpose())));
    }
    let mut text = Vec::new();
    reader.take(LARGEST_ROW).read_to_end(&mut text)?;
    let mut heading = parse(&text);
    let messages = heading.as_mut().ok().and_then(|document| document.get_mut("messages"));
    let messages = messages.and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default();
    let rows = [heading].into_iter().chain(messages.into_iter().map(Ok));
    Ok(Box::new(rows.map(|row| Ok((row, 0)))))
}

fn next_line(reader: &mut impl BufRead) -> io::Result<Option<(Parsed, u64)>> {
    let mut line = Vec::new();
    let length = reader.by_ref().take(LARGEST_ROW).read_until(b'\n', &mut line)? as u64;
    if length == LARGEST_ROW && !line.ends_with(b"\n") {
        let rest = reader.skip_until(b'\n')? as u64;
        return Ok(Some((Err("it is larger than 64 MiB"), length + rest)));
    }
    Ok((length > 0).then(|| (parse(&line), length)))
}

fn parse(text: &[u8]) -> Parsed {
    let text = text.trim_ascii();
    if text.is_empty() {
        return Ok(Value::Null);
    }
    let mended = |_| serde_json::from_slice(&without_lone_surrogates(text));
    match serde_json::from_slice(text).or_else(mended) {
        Ok(row @ Value::Object(_)) => Ok(row),
        Err(error) if error.is_eof() => Err("it is cut short"),
        _ if str::from_utf8(text).is_err() => Err("it is not UTF-8"),
        _ => Err("it is not a JSON object"),
    }
}
