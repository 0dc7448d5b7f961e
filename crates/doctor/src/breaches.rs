//! Calls that the guard refused, and whose client then reported a result.

use std::collections::HashMap;

use interlinked_clients::{CLIENTS, Client};
use interlinked_conformance::has_driver;
use interlinked_evidence::{Log, Row};
use interlinked_install::health::Check;
use interlinked_model::text::shorten;
use interlinked_model::{EventKind, Verdict};
use interlinked_project::Project;
use jiff::{SignedDuration, Timestamp};

use crate::clients::last_proof;

const NAME: &str = "refusals";
/// How far back the log is read: whichever of these ends first.
const DAYS: i64 = 7;
const BYTES: usize = 16 << 20;

/// What links a call's result to its verdict. Several clients send no id, and there the tool and
/// the summary have to do.
#[derive(PartialEq, Eq, Hash)]
struct Call<'a>([Option<&'a str>; 5]);

/// The verdicts on calls that look alike, and have no result yet.
#[derive(Default)]
struct Pending<'a> {
    permitted: usize,
    refused: Vec<&'a Row>,
}

#[derive(Default)]
struct Tally<'a> {
    refused: usize,
    /// The verdicts that were ignored, oldest first.
    ignored: Vec<(&'static Client, &'a Row)>,
}

/// A log that cannot be read has a check of its own.
pub fn check(project: &Project, log: &Log) -> Vec<Check> {
    let Some(rows) = recent(log, Timestamp::now()) else { return Vec::new() };
    let Tally { refused, ignored } = tally(&rows);
    if ignored.is_empty() {
        let message =
            format!("{refused} in the last {} rows, and none is known to have run", rows.len());
        return Vec::from_iter((refused > 0).then(|| Check::pass(NAME, message)));
    }
    let of_client = |client: &&'static Client| {
        let own = ignored.iter().filter(|(other, _)| other == client);
        Some(breach(project, client, own.clone().count(), own.clone().next_back()?.1).of(client))
    };
    CLIENTS.iter().filter_map(of_client).collect()
}

/// The record of it cannot be taken back, so it is mended by newer proof that the client obeys.
fn breach(project: &Project, client: &Client, count: usize, last: &Row) -> Check {
    let at = last.time().unwrap_or_default();
    let message = format!(
        "{} ran {} that the guard had refused, last at {at:.0}: [{}] {}",
        client.title,
        if count == 1 { "a call".into() } else { format!("{count} calls") },
        last.text("guard_rule_id").unwrap_or_default(),
        shorten(last.text("summary").unwrap_or_default(), 80),
    );
    if last_proof(project, client).is_some_and(|proof| proof.holds() && proof.ran_at > at) {
        let message = format!("{message}; it has passed conformance since");
        let fix = "look at what that call did, and for another hook that overrides ours";
        Check::warn(NAME, message, fix)
    } else if has_driver(client) {
        let fix = format!("interlinked harness conformance --client {}", client.short_name);
        Check::fail(NAME, message, fix)
    } else {
        let fix = format!("update {} and interlinked; this shows for {DAYS} days", client.title);
        Check::fail(NAME, message, fix)
    }
}

/// Oldest first.
fn recent(log: &Log, now: Timestamp) -> Option<Vec<Row>> {
    let is_old = |at: Timestamp| now.duration_since(at) > SignedDuration::from_hours(24 * DAYS);
    let (mut rows, mut end) = (Vec::new(), None);
    for entry in log.newest_first().ok()? {
        let entry = entry.ok()?;
        let offset = entry.as_ref().map_or_else(|bad| bad.offset, |entry| entry.offset);
        let is_far = end.get_or_insert(offset).abs_diff(offset) > BYTES as u64;
        if is_far || entry.as_ref().is_ok_and(|entry| entry.row.time().is_some_and(is_old)) {
            break;
        }
        rows.extend(entry.map(|entry| entry.row));
    }
    rows.reverse();
    Some(rows)
}

/// A result is put down to a permitted call whenever there is one that it could belong to.
fn tally(rows: &[Row]) -> Tally<'_> {
    let mut tally = Tally::default();
    let mut calls: HashMap<Call, Pending> = HashMap::new();
    for row in rows {
        let Some(client) = row.text("client").and_then(Client::runner) else { continue };
        let has_run = match row.kind() {
            "tool_use" => true,
            "tool_use_error" => !client.echoes_refusals,
            _ => false,
        };
        let is_gate = row.text("hook").is_some_and(|h| client.kind_of(h) == EventKind::BeforeTool);
        if let Some(verdict) = row.verdict().filter(|_| is_gate) {
            let pending = calls.entry(Call::of(row)).or_default();
            // Where the client can ask, the person may have agreed.
            if verdict == Verdict::Deny || verdict == Verdict::Ask && !client.can_ask {
                tally.refused += 1;
                pending.refused.push(row);
            } else {
                pending.permitted += 1;
            }
        } else if has_run && let Some(pending) = calls.get_mut(&Call::of(row)) {
            match pending.permitted {
                0 => tally.ignored.extend(pending.refused.pop().map(|verdict| (client, verdict))),
                _ => pending.permitted -= 1,
            }
        }
    }
    tally
}

impl<'a> Call<'a> {
    fn of(row: &'a Row) -> Self {
        let id = row.text("tool_use_id");
        let unless_id = |field| row.text(field).filter(|_| id.is_none());
        Self([row.text("client"), row.text("session"), id, unless_id("tool"), unless_id("summary")])
    }
}
