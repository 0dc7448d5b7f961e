//! The plugin files for clients that have no command hooks. Their source is in `bridges/`.
//!
//! The first line holds a hash of the rest, so any copy shows by itself whether it is ours and
//! whether someone has edited it.

use interlinked_model::text::sha256_hex;
use serde_json::{Map, Value};

/// What both bridges import. Its text takes the import's place, since a client loads one file.
const SHARED: &str = include_str!("../bridges/hook.js");
const IMPORT: &str = "import { call } from \"./hook.js\";\n";
const TABLE: &str = "const HOOKS = ";

const MARK: &str = "// interlinked-bridge v1 sha256:";
const NOTICE: &str = "// Written by `interlinked enable`. Once edited, it is neither updated nor \
    removed.\n";

#[derive(Debug, Clone, PartialEq)]
pub enum Reading {
    /// As we wrote it, with this handler for each event.
    Intact(Map<String, Value>),
    Edited,
    Foreign,
}

pub fn render(source: &str, handlers: &[(&str, Value)]) -> String {
    let handlers = handlers.iter().map(|(event, handler)| ((*event).into(), handler.clone()));
    let table = format!("{TABLE}{}", Value::Object(handlers.collect()));
    let shared = SHARED.replace("\nexport ", "\n").replacen(&format!("{TABLE}{{}}"), &table, 1);
    let body = format!("{NOTICE}{}", source.replacen(IMPORT, &shared, 1));
    format!("{MARK}{}\n{body}", sha256_hex(body.as_bytes()))
}

/// Line ends and a byte-order mark are no edit, since git and editors change them unasked.
pub fn read(bytes: &[u8]) -> Reading {
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    let marked = text.trim_start_matches('\u{feff}').strip_prefix(MARK);
    match marked.and_then(|rest| rest.split_once('\n')) {
        Some((hash, body)) if hash == sha256_hex(body.as_bytes()) => {
            let table = body
                .lines()
                .find_map(|line| line.strip_prefix(TABLE))
                .map(|table| table.trim_end_matches(';'));
            table
                .and_then(|t| serde_json::from_str(t).ok())
                .map_or(Reading::Edited, Reading::Intact)
        }
        _ if text.contains(MARK) => Reading::Edited,
        _ => Reading::Foreign,
    }
}
