//! The index, and its bytes: a line with the format's version and a CRC-32 of the rest, a line of
//! JSON, and then each function's vector as little-endian floats, in the JSON's order.

use std::collections::BTreeMap;

use interlinked_verify::Unread;
use serde::{Deserialize, Serialize};

use crate::{Model, State};

const MARK: &str = "interlinked-functions";
/// It also changes with what is embedded of a function, as old and new vectors would not compare.
const VERSION: &str = "1";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Index {
    model: String,
    /// `--include-tests` was given since the last rebuild.
    pub keeps_tests: bool,
    /// By path from the project's root.
    pub files: BTreeMap<String, File>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct File {
    pub sha256: String,
    pub has_tests: bool,
    /// Why it could not be parsed. It is kept, so that the index does not stay stale over it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unread: Option<String>,
    pub functions: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub name: String,
    pub line: u32,
    pub end_line: u32,
    /// Of the text that was embedded.
    pub digest: String,
    #[serde(skip)]
    pub vector: Vec<f32>,
}

impl Index {
    pub fn new(model: &Model) -> Self {
        Self { model: model.reference(), keeps_tests: false, files: BTreeMap::new() }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.files.values().flat_map(|file| &file.functions)
    }

    pub fn unread(&self) -> impl Iterator<Item = Unread> {
        let files = self.files.iter();
        files.filter_map(|(name, it)| {
            Some(Unread { file: name.clone(), reason: it.unread.clone()? })
        })
    }

    pub fn encode(&self) -> Vec<u8> {
        let mut body = serde_json::to_vec(self).expect("every key is text");
        body.push(b'\n');
        body.extend(self.entries().flat_map(|it| &it.vector).flat_map(|it| it.to_le_bytes()));
        let head = format!("{MARK} {VERSION} {:08x}\n", crc32fast::hash(&body));
        [head.as_bytes(), &body].concat()
    }

    pub fn decode(bytes: &[u8], model: &'static Model) -> Result<Self, State> {
        let (head, body) = first_line(bytes).ok_or(State::Corrupt)?;
        match String::from_utf8_lossy(head).split(' ').collect::<Vec<_>>()[..] {
            [MARK, VERSION, crc] if crc == format!("{:08x}", crc32fast::hash(body)) => {}
            [MARK, version, ..] if version != VERSION => return Err(State::FormatMismatch),
            _ => return Err(State::Corrupt),
        }
        let (json, vectors) = first_line(body).ok_or(State::Corrupt)?;
        let mut index: Self = serde_json::from_slice(json).map_err(|_| State::Corrupt)?;
        if index.model != model.reference() {
            return Err(State::ModelMismatch { indexed: index.model, wanted: model });
        }
        let each = model.shape.width * size_of::<f32>();
        if vectors.len() != index.entries().count() * each {
            return Err(State::Corrupt);
        }
        let entries = index.files.values_mut().flat_map(|file| &mut file.functions);
        for (entry, bytes) in entries.zip(vectors.chunks(each)) {
            entry.vector = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        }
        Ok(index)
    }
}

fn first_line(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = bytes.iter().position(|&byte| byte == b'\n')?;
    Some((&bytes[..end], &bytes[end + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::MODELS;

    fn sample() -> Index {
        let vector = (0..384).map(|at| at as f32 / 7.0).collect();
        let entry = Entry { name: "a\nb".into(), line: 1, end_line: 2, digest: "d".into(), vector };
        let file =
            File { sha256: "s".into(), has_tests: false, unread: None, functions: vec![entry] };
        Index { files: [("a.rs".into(), file)].into(), ..Index::new(&MODELS[0]) }
    }

    #[test]
    fn no_changed_or_missing_byte_goes_unnoticed() {
        let bytes = sample().encode();
        assert_eq!(Index::decode(&bytes, &MODELS[0]).unwrap(), sample());
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= 1;
            assert!(Index::decode(&changed, &MODELS[0]).is_err(), "byte {at}");
            assert!(Index::decode(&bytes[..at], &MODELS[0]).is_err(), "cut at {at}");
        }
    }

    #[test]
    fn the_first_format_is_frozen() {
        let json = r#"{"model":"all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41","keeps_tests":false,"files":{"a.rs":{"sha256":"s","has_tests":false,"functions":[{"name":"a\nb","line":1,"end_line":2,"digest":"d"}]}}}"#;
        let bytes = sample().encode();
        let (head, body) = first_line(&bytes).unwrap();
        assert!(head.starts_with(b"interlinked-functions 1 "));
        assert_eq!(str::from_utf8(first_line(body).unwrap().0), Ok(json));
    }
}
