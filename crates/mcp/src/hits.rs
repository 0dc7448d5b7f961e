//! What a search of the record asks and answers, wherever the record is kept.

use interlinked_reader::{Field, Filter, Record, Text, excerpt};

use serde_json::{Value, json, to_value};

use crate::Failure;
use crate::tools::{Search, time};

/// Smaller than the command's, since all of a page goes into a model's context.
const MAX_PAGE: u32 = 100;

pub struct Query {
    pub filter: Filter,
    pub offset: usize,
    pub limit: usize,
}

impl Query {
    pub fn of(search: Search) -> Result<Self, Failure> {
        let Search { text, kind, tool, file, actor, session, since, until, limit, offset } = search;
        let limit = limit.unwrap_or(20);
        if !(1..=MAX_PAGE).contains(&limit) {
            return Err(format!("the limit is not from 1 to {MAX_PAGE}").into());
        }
        let filter = Filter {
            text: text.filter(|text| !text.is_empty()).map(Text::any_case),
            file: file.map(Into::into),
            since: time(since)?,
            until: time(until)?,
            kind,
            tool,
            actor,
            session,
            ..Filter::default()
        };
        Ok(Self { filter, offset: offset.unwrap_or(0) as usize, limit: limit as usize })
    }

    /// `coverage` says what was not searched.
    pub fn answer(&self, hits: Vec<Value>, has_more: bool, coverage: Value) -> Value {
        let next = has_more.then(|| self.offset + hits.len());
        json!({ "records": hits, "has_more": has_more, "next_offset": next, "coverage": coverage })
    }
}

/// The hook has recorded this very call, and each earlier search with its hits.
pub fn is_a_search(record: &Record) -> bool {
    let tool = record.get(Field::Tool).unwrap_or_default();
    ["search_evidence", "get_evidence"].iter().any(|ours| tool.ends_with(ours))
}

pub fn hit(record: &Record, filter: &Filter) -> serde_json::Result<Value> {
    let found = filter.text.as_ref().and_then(|text| text.locate(&record.row));
    brief(record, "excerpt", found.map(|(text, at)| excerpt(text, at)).into())
}

pub fn whole(record: &Record) -> serde_json::Result<Value> {
    brief(record, "row", to_value(&record.row)?)
}

/// The record's facts and one more field, without those that are empty.
fn brief(record: &Record, name: &str, value: Value) -> serde_json::Result<Value> {
    let mut facts = to_value(record)?;
    facts[name] = value;
    if let Value::Object(facts) = &mut facts {
        facts.retain(|_, fact| !fact.is_null() && *fact != json!([]));
    }
    Ok(facts)
}
