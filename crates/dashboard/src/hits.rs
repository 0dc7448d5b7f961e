//! A search's records, as the page shows them.

use std::collections::HashSet;

use interlinked_reader::{Field, Record, Text};
use serde_json::json;

use crate::data::{Hit, Hits};

/// The characters that are shown on each side of a match.
const AROUND: usize = 90;

impl Hits {
    /// In records.
    pub const PAGE: usize = 100;

    /// As in most editors, a capital letter makes case count.
    pub fn needle(text: &str) -> Text {
        if text.contains(char::is_uppercase) { Text::literal(text) } else { Text::any_case(text) }
    }
}

impl Hit {
    /// One for each call among `records`, which come newest first.
    pub fn all<'a>(records: impl Iterator<Item = &'a Record>, text: &Text) -> Vec<Self> {
        // A call's rows repeat its input. The newest has the most.
        let mut seen = HashSet::new();
        let is_news = |(record, hit): &(&Record, Hit)| {
            let subject = record.get(Field::Call).or_else(|| record.get(Field::Summary));
            let subject = subject.filter(|_| record.get(Field::Tool).is_some());
            seen.insert((hit.session.clone(), subject.unwrap_or(&hit.id).to_owned()))
        };
        let hits = records.map(|record| (record, hit(record, text)));
        hits.filter(is_news).map(|(_, hit)| hit).collect()
    }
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
