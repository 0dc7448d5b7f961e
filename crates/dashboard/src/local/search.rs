use interlinked_reader::{Field, Filter, Reader, Record, Text};
use jiff::Timestamp;
use serde_json::json;

use crate::data::{Hit, Hits};

const PAGE: usize = 40;
/// The characters that are shown on each side of a match.
const AROUND: usize = 90;

/// As in most editors, a capital letter makes case count.
pub fn search(reader: &Reader, text: &str, since: Option<Timestamp>, offset: usize) -> Hits {
    let has_capital = text.contains(char::is_uppercase);
    let text = if has_capital { Text::literal(text) } else { Text::any_case(text) };
    let filter = Filter { text: Some(text.clone()), since, ..Filter::default() };
    let page = reader.newest(&filter, offset, PAGE);
    let hits = page.records.iter().map(|record| hit(record, &text)).collect();
    Hits { hits, more: page.has_more, caveat: super::caveat(&page.coverage) }
}

fn hit(record: &Record, text: &Text) -> Hit {
    let (found, at) = text.locate(&record.row).unwrap_or_default();
    let (before, after) = (&found[..at.start], &found[at.end..]);
    let start = before.char_indices().rev().nth(AROUND).map(|(at, _)| at);
    let end = after.char_indices().nth(AROUND).map(|(at, _)| at);
    let get = |field| record.get(field).map(String::from);
    Hit {
        id: record.id(),
        at: record.time(),
        source: record.source.name.clone(),
        kind: get(Field::Kind),
        agent: record.row.text("agent").map(String::from).or_else(|| get(Field::Provider)),
        session: get(Field::Session),
        excerpt: [
            start.map_or(before.into(), |start| format!("…{}", &before[start..])),
            found[at].into(),
            end.map_or(after.into(), |end| format!("{}…", &after[..end])),
        ],
        row: json!(record.row),
    }
}
