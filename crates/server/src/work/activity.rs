//! Reading the team's activity. There is no index, so a question looks at the latest events only,
//! and says when that was not all.

use interlinked_mcp::hits::{Query, hit, is_a_search, whole};
use interlinked_mcp::tools::Search;
use interlinked_protocol::{Code, RecentEvent};
use interlinked_reader::{Field, Filter, Record};
use interlinked_store::{Event, MAX_PAGE, Workspace};
use serde_json::{Value, json};

use super::Visit;
use crate::refusal::{Refusal, Result};

const MAX_SCANNED_EVENTS: usize = 50_000;
const MAX_SCANNED_BYTES: usize = 64 << 20;
const MAX_TEXT_BYTES: usize = 1000;
const EVENTS_AT_ONCE: usize = 200;

pub struct Found {
    /// The last to arrive is first. A record's `offset` is its event's id.
    pub records: Vec<Record>,
    /// Whether there may be more that were not looked at for lack of room.
    pub has_more: bool,
    /// What was not looked at for lack of time.
    pub caveat: Option<String>,
}

/// Up to `limit` of the wanted events whose ids lie strictly between the two.
pub async fn find(
    store: &Workspace,
    (after, mut before): (i64, i64),
    limit: usize,
    mut is_wanted: impl FnMut(&Record) -> bool,
) -> Result<Found> {
    let (mut records, mut scanned, mut bytes) = (Vec::new(), 0, 0);
    while scanned < MAX_SCANNED_EVENTS && bytes < MAX_SCANNED_BYTES {
        let at_once = if scanned == 0 { EVENTS_AT_ONCE.min(limit + 1) } else { EVENTS_AT_ONCE };
        let events = store.events((after, before), at_once as u32).await?;
        let is_last = events.len() < at_once;
        for Event { id, line } in events {
            (before, scanned, bytes) = (id, scanned + 1, bytes + line.len());
            let mut record = Record::of_activity(line).map_err(Refusal::internal)?;
            record.offset = id as u64;
            if is_wanted(&record) {
                if records.len() == limit {
                    return Ok(Found { records, has_more: true, caveat: None });
                }
                records.push(record);
            }
        }
        if is_last {
            return Ok(Found { records, has_more: false, caveat: None });
        }
    }
    let caveat = Some(format!("Only the latest {scanned} events were searched."));
    Ok(Found { records, has_more: false, caveat })
}

impl Visit {
    /// With any caveat of [`Found`].
    pub async fn feed(
        &self,
        actor: Option<String>,
        limit: Option<u32>,
    ) -> Result<(Vec<RecentEvent>, Option<String>)> {
        let limit = limit.unwrap_or(50);
        if !(1..=MAX_PAGE).contains(&limit) {
            return Err(Refusal::invalid(format!("the limit is not from 1 to {MAX_PAGE}")));
        }
        let filter = Filter { actor, ..Filter::default() };
        let found =
            find(&self.store, (0, i64::MAX), limit as usize, |it| it.passes(&filter)).await?;
        Ok((found.records.iter().map(brief).collect(), found.caveat))
    }

    pub(super) async fn search(&self, search: Search) -> Result<Value> {
        if search.text.as_ref().is_some_and(|text| text.len() > MAX_TEXT_BYTES) {
            return Err(Refusal::invalid(format!("the text is over {MAX_TEXT_BYTES} bytes")));
        }
        let query = Query::of(search).map_err(Refusal::invalid)?;
        let (filter, mut to_skip) = (&query.filter, 0..query.offset);
        let is_wanted =
            |it: &Record| it.passes(filter) && !is_a_search(it) && to_skip.next().is_none();
        let Found { records, has_more, caveat } =
            find(&self.store, (0, i64::MAX), query.limit, is_wanted).await?;
        let hits = records.iter().map(|record| as_stored_here(record, hit(record, filter)));
        let coverage = json!({ "complete": caveat.is_none(), "caveat": caveat });
        Ok(query.answer(hits.collect::<Result<_>>()?, has_more, coverage))
    }

    pub(super) async fn record(&self, id: &str) -> Result<Value> {
        let missing =
            || Refusal::new(Code::NotFound, "no record has that id; give one from search_evidence");
        let id = id.parse().ok().filter(|id| (1..i64::MAX).contains(id)).ok_or_else(missing)?;
        let record = find(&self.store, (id - 1, id + 1), 1, |_| true).await?.records.pop();
        let record = record.ok_or_else(missing)?;
        as_stored_here(&record, whole(&record))
    }
}

/// With the event's id and sender in place of a file and a hash.
fn as_stored_here(record: &Record, facts: serde_json::Result<Value>) -> Result<Value> {
    let mut facts = facts.map_err(Refusal::internal)?;
    facts["id"] = record.offset.to_string().into();
    if let Value::Object(facts) = &mut facts {
        facts.retain(|name, _| name != "path" && name != "offset");
        facts.extend(record.row.get("user").map(|user| ("user".into(), user.clone())));
    }
    Ok(facts)
}

fn brief(record: &Record) -> RecentEvent {
    let (get, text) =
        (|field| record.get(field).map(Into::into), |name| record.row.text(name).map(Into::into));
    RecentEvent {
        id: record.offset as i64,
        user: text("user"),
        agent_name: text("agent"),
        event_type: text("type"),
        session_id: get(Field::Session),
        hook_event: get(Field::Phase),
        tool_name: get(Field::Tool),
        tool_use_id: get(Field::Call),
        tool_input_summary: get(Field::Summary),
        decision: get(Field::Decision),
        rule_id: get(Field::Rule),
        created_at: record.time(),
    }
}
