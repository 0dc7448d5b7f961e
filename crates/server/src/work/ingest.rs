//! Turns the events that clients send into rows of the activity log. No event is refused for what
//! it holds, since its sender could then never get past it.

use interlinked_evidence::Row;
use interlinked_model::text::{is_listed, sha256_hex, shorten};
use interlinked_protocol::{Code, Ingested, MAX_EVENTS};
use interlinked_reader::time_of;
use interlinked_store::NewEvent;
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::Visit;
use crate::refusal::{Refusal, Result};

/// What the TypeScript client calls a row's fields when it sends them.
const RENAMED: [(&str, &str); 10] = [
    ("agent_name", "agent"),
    ("event_type", "type"),
    ("tool_name", "tool"),
    ("tool_input_summary", "summary"),
    ("occurred_at", "ts"),
    ("session_id", "session"),
    ("hook_event", "hook"),
    ("error_message", "error"),
    ("tool_input_json", "tool_input"),
    ("tool_response_json", "tool_response"),
];

/// What tells apart events that have no id. The TypeScript client sends an event twice, alone and
/// in a batch, and only these need agree.
const IDENTITY: &str = "ts agent type session tool tool_use_id summary";
/// All that is kept of a row with too many long fields, besides its [`IDENTITY`].
const ESSENCE: &str = "user machine repository client hook event_id guard_decision guard_rule_id";
const MAX_LINE_BYTES: usize = 256 << 10;

impl Visit {
    pub async fn ingest(&self, events: Vec<Map<String, Value>>) -> Result<Ingested> {
        if events.len() > MAX_EVENTS {
            return Err(Refusal::new(
                Code::TooLarge,
                format!("a batch has over {MAX_EVENTS} events"),
            ));
        }
        let visit = self.clone();
        let prepare = move || events.into_iter().map(|event| visit.prepare(event)).collect();
        let events: serde_json::Result<Vec<_>> =
            tokio::task::spawn_blocking(prepare).await.map_err(Refusal::internal)?;
        let events = events.map_err(Refusal::internal)?;

        let accepted = self.store.add_events(&events).await?;
        let skipped = events.len() - accepted;
        self.app.metrics.events_stored.inc_by(accepted as u64);
        self.app.metrics.events_repeated.inc_by(skipped as u64);
        Ok(Ingested { accepted, skipped, errors: 0 })
    }

    /// The sender has redacted it already, unless it is an old release or no client of ours.
    fn prepare(&self, event: Map<String, Value>) -> serde_json::Result<NewEvent> {
        let mut fields = as_row(event);
        let time = fields.get("ts").and_then(|time| time.as_str()?.parse().ok());
        fields.entry("type").or_insert_with(|| "other".into());
        fields.entry("ts").or_insert_with(|| Timestamp::now().to_string().into());
        let identity = match fields.get("event_id").filter(|id| !id.is_null() && *id != "") {
            Some(id) => json!([self.user, id]),
            None => {
                json!([self.user, IDENTITY.split(' ').map(|it| fields.get(it)).collect::<Vec<_>>()])
            }
        };
        // With the time in front, a batch lands on a few pages of the index and not on one each.
        let hash = sha256_hex(identity.to_string().as_bytes());
        let fingerprint =
            format!("{:011x}{}", time.map_or(0, Timestamp::as_millisecond), &hash[..24]);

        fields.shift_remove("user");
        let user = Some(&self.user).filter(|user| !user.is_empty());
        let stamps = [
            ("user", user),
            ("machine", self.scope.machine.as_ref()),
            ("repository", self.scope.repository.as_ref()),
        ];
        fields.extend(
            stamps
                .into_iter()
                .filter_map(|(name, text)| Some((name.into(), text?.as_str().into()))),
        );

        let row = Row::cleaned(fields, &|_| None);
        let mut line = serde_json::to_string(&row)?;
        if line.len() > MAX_LINE_BYTES {
            line = essence(&row).to_string();
        }
        Ok(NewEvent { fingerprint, line })
    }
}

fn as_row(event: Map<String, Value>) -> Map<String, Value> {
    let is_theirs = |name: &String| {
        name.starts_with("tokens_") || RENAMED.iter().any(|(theirs, _)| theirs == name)
    };
    if !event.keys().any(is_theirs) {
        return event;
    }
    let (mut row, mut tokens) = (Map::with_capacity(event.len() + 4), Map::new());
    for (name, value) in event {
        if let Some(kind) = name.strip_prefix("tokens_") {
            tokens.insert(kind.into(), value);
        } else if let Some((_, ours)) = RENAMED.iter().find(|(theirs, _)| *theirs == name) {
            let json = value.as_str().filter(|_| name.ends_with("_json"));
            let parsed = json.and_then(|json| serde_json::from_str(json).ok());
            row.entry(*ours).or_insert(parsed.unwrap_or(value));
        } else {
            row.insert(name, value);
        }
    }
    if !tokens.is_empty() {
        row.entry("tokens").or_insert(tokens.into());
    }
    row
}

fn essence(row: &Row) -> Value {
    let kept = row
        .fields()
        .iter()
        .filter(|(name, _)| is_listed(IDENTITY, name) || is_listed(ESSENCE, name));
    let kept =
        kept.filter_map(|(name, value)| Some((name.clone(), shorten(value.as_str()?, 200).into())));
    let mut essence = Value::Object(kept.collect());
    essence["ts"] = json!(time_of(row));
    essence["message"] =
        format!("The rest is left out, being over {} KiB.", MAX_LINE_BYTES >> 10).into();
    essence
}
