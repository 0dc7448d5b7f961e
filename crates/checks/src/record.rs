//! The rows of `check-results.jsonl`: one for each check that ran, whatever any agent was told.

use std::collections::BTreeSet;

use interlinked_checkers::Unchecked;
use interlinked_config::Config;
use interlinked_evidence::{Log, Row};
use interlinked_feedback::{Agent, Call, Work};
use interlinked_model::Finding;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::built_in;
use crate::outcome::Outcome;
use crate::pass::Pass;
use crate::track::Tracked;

const SOURCE: &str = "check-results";
const VERSION: u32 = 1;
/// A longer list would be cut when it is written.
const MAX_LISTED: usize = 100;

pub fn all(pass: &Pass) {
    let rows = pass.outcomes.iter().filter_map(|outcome| {
        let agent = outcome.agents.first().or(pass.stopping.first().copied())?;
        Some(row(pass.config, agent, fields(pass, outcome, agent)))
    });
    append(pass.config, rows.collect());
}

pub fn failure(config: &Config, agent: &Agent, cause: &str) {
    let checks = [json!({ "id": built_in::ID, "status": "not_checked" })];
    let fields = json!({ "checker": built_in::ID, "outcome": "not_checked", "reason": cause, "checks": checks });
    append(config, vec![row(config, agent, fields)]);
}

fn fields(pass: &Pass, outcome: &Outcome, agent: &Agent) -> Value {
    let own = pass.entries.iter().filter(|entry| entry.agent == *agent);
    let calls =
        own.filter_map(|entry| if let Work::Call(call) = &entry.work { Some(call) } else { None });
    let calls: Vec<&Call> = calls.filter(|call| !call.tool.is_empty()).collect();
    let status = match outcome {
        Outcome { unchecked: Some(_), .. } => "not_checked",
        Outcome { is_put_off: true, .. } => "put_off",
        _ if !outcome.introduced.is_empty() => "introduced",
        _ if outcome.is_partial() => "partial",
        _ if outcome.findings.is_empty() => "clean",
        _ => "nothing_new",
    };

    let is_new = |one: &Tracked| outcome.introduced.iter().any(|new| new.finding == one.finding);
    let is_listed =
        |one: &&Tracked| !is_new(one) && (one.blame.is_some() || one.finding.group.is_some());
    let standing = outcome.findings.iter().filter(is_listed);
    let listed = (outcome.introduced.iter().map(|one| (one, "introduced")))
        .chain(outcome.resolved.iter().map(|one| (one, "resolved")))
        .chain(standing.map(|one| (one, if one.blame.is_some() { "open" } else { "existing" })));
    let listed = listed.take(MAX_LISTED).map(|(one, novelty)| {
        let mut finding = json!(one.finding);
        finding["novelty"] = novelty.into();
        finding
    });

    let found = || outcome.introduced.iter().map(|one| &one.finding);
    let mut ids: BTreeSet<_> = found().map(|finding| &finding.check).collect();
    ids.extend(ids.is_empty().then_some(&outcome.check));
    let check = |id: &String| {
        let severity = found().filter(|it| it.check == *id).map(|it| it.severity).max();
        json!({ "id": id, "status": status, "severity": severity })
    };
    let files: BTreeSet<_> =
        outcome.files.iter().chain(found().map(|it| &it.file)).take(MAX_LISTED).collect();
    let detail = found()
        .next()
        .map(Finding::to_string)
        .or(outcome.unchecked.as_ref().map(ToString::to_string));
    json!({
        "tool": calls.last().map(|call| &call.tool),
        "tool_use_id": calls.last().map(|call| &call.id),
        "summary": format!("{}: {}{}", outcome.check, status.replace('_', " "), detail.map(|it| format!(": {it}")).unwrap_or_default()),
        "checker": outcome.check,
        "outcome": status,
        "cause": outcome.unchecked.as_ref().map(Unchecked::kind),
        "checks": ids.into_iter().map(check).collect::<Value>(),
        "files": files,
        "calls": calls.len(),
        "executions": if outcome.is_absent() { 0 } else { outcome.executions },
        "duration_ms": u64::try_from(outcome.took.as_millis()).ok(),
        "finding_count": outcome.findings.len(),
        "introduced": outcome.introduced.len(),
        "resolved": outcome.resolved.len(),
        "findings": listed.collect::<Value>(),
    })
}

fn row(config: &Config, agent: &Agent, more: Value) -> Row {
    let heading = json!({
        "version": VERSION,
        "ts": format!("{:.3}", Timestamp::now()),
        "type": "check_result",
        "origin": "production",
        "agent": config.text("agent_name").unwrap_or(&agent.client),
        "client": agent.client,
        "session": agent.session,
        "subagent_id": agent.subagent,
    });
    let members = [heading, more].into_iter().filter_map(|it| it.as_object().cloned()).flatten();
    let personal = config.personal_data();
    Row::cleaned(members.filter(|(_, value)| !value.is_null()).collect(), &|text| {
        personal.scrub(text)
    })
}

/// A log that takes no rows is for `doctor` to find, and no reason to keep an agent in the dark.
fn append(config: &Config, rows: Vec<Row>) {
    if !rows.is_empty() {
        let _ = Log::named(&config.data_dir, SOURCE).append(rows);
    }
}
