use std::collections::HashSet;

use interlinked_reader::{Field, Filter, Page, Reader, Record, Text};
use jiff::Timestamp;
use serde_json::json;

use crate::data::{Hit, Hits};

const PAGE: usize = 100;
/// The characters that are shown on each side of a match.
const AROUND: usize = 90;

/// As in most editors, a capital letter makes case count.
pub fn search(reader: &Reader, text: &str, since: Option<Timestamp>, offset: usize) -> Hits {
    let has_capital = text.contains(char::is_uppercase);
    let text = if has_capital { Text::literal(text) } else { Text::any_case(text) };
    // Given the time, the reader would go through all that is older to fill a page.
    let filter = Filter { text: Some(text.clone()), ..Filter::default() };
    let Page { records, has_more, coverage } = reader.newest(&filter, offset, PAGE);
    let is_recent = |record: &&Record| record.time() >= since;
    let is_imported = |record: &Record| record.get(Field::Origin) == Some("imported");
    let may_go_on = records.last().is_some_and(|last| is_recent(&last) || is_imported(last));

    // A call's rows repeat its input. The newest has the most.
    let mut seen = HashSet::new();
    let is_news = |(record, hit): &(&Record, Hit)| {
        let subject = record.get(Field::Call).or_else(|| record.get(Field::Summary));
        let subject = subject.filter(|_| record.get(Field::Tool).is_some());
        seen.insert((hit.session.clone(), subject.unwrap_or(&hit.id).to_owned()))
    };
    let hits = records.iter().filter(is_recent).map(|record| (record, hit(record, &text)));
    Hits {
        hits: hits.filter(is_news).map(|(_, hit)| hit).collect(),
        next: (has_more && may_go_on).then_some(offset + PAGE),
        caveat: super::caveat(&coverage),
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
