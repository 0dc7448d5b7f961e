//! Edits the `hooks` list of a TOML file and keeps every other byte.
//!
//! The parser only says where things are, since writing its document back would change line ends.

use std::ops::Range;
use std::path::Path;

use interlinked_project::json;
use serde_json::{Map, Value, json};
use toml_edit::{Document, Item, Table, TableLike};

use crate::Error;
use crate::ownership::owner;
use crate::places::Groups;

/// The hooks as JSON settings would hold them, in a list for each event.
pub fn read(path: &Path, bytes: &[u8]) -> Result<Value, Error> {
    let document = parse(path, json::decode(path, bytes)?.1)?;
    let tables: Vec<&dyn TableLike> = match document.get("hooks") {
        Some(Item::ArrayOfTables(list)) => list.iter().map(|table| table as _).collect(),
        Some(Item::Value(toml_edit::Value::Array(list))) => {
            list.iter().filter_map(|value| Some(value.as_inline_table()? as _)).collect()
        }
        _ => Vec::new(),
    };
    let mut events = Map::new();
    for table in tables {
        let members = table.iter().map(|(key, item)| (key.to_owned(), plain(item)));
        let event = table.get("event").and_then(Item::as_str).unwrap_or_default();
        if let Value::Array(list) = events.entry(event).or_insert(json!([])) {
            list.push(Value::Object(members.collect()));
        }
    }
    Ok(json!({ "hooks": events }))
}

/// `bytes` with exactly `wanted` as its owned entries, after everyone else's.
pub fn reconcile(path: &Path, bytes: &[u8], wanted: &Groups) -> Result<Vec<u8>, Error> {
    let (bom, text) = json::decode(path, bytes)?;
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let entries: Vec<_> = wanted.entries.iter().map(|(_, entry)| assignments(entry)).collect();
    let edited = match parse(path, text)?.get("hooks") {
        None => append(text.into(), &entries, line_end),
        Some(Item::ArrayOfTables(list)) => {
            let ours: Vec<_> = list.iter().filter(|table| is_owned(*table)).collect();
            let mut rest = text.to_owned();
            for lines in ours.into_iter().rev().filter_map(|table| lines_of(table, text)) {
                rest.replace_range(lines, "");
            }
            append(rest, &entries, line_end)
        }
        Some(other) => inline(text, other, &entries, line_end).ok_or_else(|| Error::Shape {
            path: path.into(),
            place: "`hooks`".into(),
            expected: "a list",
        })?,
    };
    Ok(format!("{bom}{edited}").into_bytes())
}

fn append(mut text: String, entries: &[Vec<String>], line_end: &str) -> String {
    for entry in entries {
        if !text.is_empty() {
            text += &line_end.repeat(if text.ends_with('\n') { 1 } else { 2 });
        }
        text += &format!("[[hooks]]{line_end}{}{line_end}", entry.join(line_end));
    }
    text
}

/// For `hooks = [...]`, to which no `[[hooks]]` may be added.
fn inline(text: &str, hooks: &Item, entries: &[Vec<String>], line_end: &str) -> Option<String> {
    let span = hooks.span()?;
    let mut value: toml_edit::Value = text[span.clone()].parse().ok()?;
    let list = value.as_array_mut()?;
    list.retain(|value| !value.as_inline_table().is_some_and(|table| is_owned(table)));
    for entry in entries {
        let table: toml_edit::Value = format!("{{ {} }}", entry.join(", ")).parse().ok()?;
        list.push_formatted(table.decorated("\n  ", ""));
    }
    let list = value.to_string().replace("\r\n", "\n").replace('\n', line_end);
    Some(format!("{}{list}{}", &text[..span.start], &text[span.end..]))
}

/// From the blank line before a table's header to the end of its last value's line.
fn lines_of(table: &Table, text: &str) -> Option<Range<usize>> {
    let before = text[..table.span()?.start].trim_end_matches([' ', '\t']);
    let without_blank = before.strip_suffix("\r\n").or(before.strip_suffix('\n'));
    let start = without_blank.filter(|rest| rest.ends_with('\n')).unwrap_or(before).len();
    let last = table.iter().filter_map(|(_, item)| Some(item.span()?.end)).max()?;
    Some(start..text[last..].find('\n').map_or(text.len(), |at| last + at + 1))
}

/// JSON writes our strings and numbers as TOML does.
fn assignments(entry: &Value) -> Vec<String> {
    let members = entry.as_object().into_iter().flatten();
    members.map(|(key, value)| format!("{key} = {value}")).collect()
}

fn is_owned(table: &dyn TableLike) -> bool {
    table.get("command").and_then(Item::as_str).and_then(owner).is_some()
}

fn plain(item: &Item) -> Value {
    item.as_str().map(Value::from).or(item.as_integer().map(Value::from)).unwrap_or_default()
}

pub fn parse<'t>(path: &Path, text: &'t str) -> Result<Document<&'t str>, json::Error> {
    Document::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        json::Error::at(path, text, offset, error.message().trim())
    })
}
