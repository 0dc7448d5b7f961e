mod log;
mod rows;
mod sightings;

use interlinked_clients::{CLAUDE, decode};
use interlinked_evidence::{Identity, Row};
use interlinked_model::Decision;
use jiff::Timestamp;
use serde_json::Value;

/// The rows of a Claude Code event with these fields.
fn rows(event: &str, mut fields: Value, decision: Option<&Decision>) -> Vec<Row> {
    fields["session_id"] = "s-1".into();
    let event = decode(&CLAUDE, event, fields.to_string().as_bytes(), "/shop".as_ref()).unwrap();
    Row::of(&event, decision, Identity::default(), Timestamp::UNIX_EPOCH)
}
