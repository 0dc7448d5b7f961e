//! The team's latest events, among this checkout's steps.

use interlinked_project::Project;
use interlinked_protocol::RecentEvent;
use interlinked_reader::{Filter, Record};
use interlinked_store::MAX_PAGE;
use interlinked_views::Step;
use interlinked_views::steps::{self, Latest};
use serde::Deserialize;
use serde_json::json;

use crate::server::try_call;
use crate::ui::Ui;

const SOURCE: &str = "server";

#[derive(Deserialize)]
struct Feed {
    events: Vec<RecentEvent>,
    #[serde(default)]
    warnings: Vec<String>,
}

/// Adds what the attached server has and `latest` lacks, and keeps the last `limit` steps.
pub fn add_feed(
    project: &Project,
    latest: &mut Latest,
    filter: &Filter,
    limit: usize,
    ui: &mut Ui,
) {
    let arguments = json!({ "agent_name": filter.actor, "limit": MAX_PAGE });
    let lost = "the team's events are left out";
    let feed: Option<Feed> = try_call(project, "query_activity_feed", arguments, lost, ui);
    let Some(Feed { events, warnings }) = feed else { return };
    warnings.iter().for_each(|warning| ui.warn(warning));

    let is_news = |event: &&RecentEvent| !latest.steps.iter().any(|step| tells_of(step, event));
    let mut theirs = steps::of(events.iter().filter(is_news).filter_map(record).collect());
    theirs.retain(|step| step.until >= filter.since);
    for step in &mut theirs {
        step.sources = [SOURCE.into()].into();
        // Their rows are not here for `data show` to find.
        step.records.clear();
    }
    latest.steps.extend(theirs);
    latest.steps.sort_by_key(|step| step.at);
    let excess = latest.steps.len().saturating_sub(limit);
    latest.steps.drain(..excess);
    latest.has_more |= excess > 0;
}

/// A row that this checkout has synced comes back with its session and its time.
fn tells_of(step: &Step, event: &RecentEvent) -> bool {
    step.session == event.session_id && (step.at..=step.until).contains(&event.created_at)
}

fn record(event: &RecentEvent) -> Option<Record> {
    let names = [&event.user, &event.agent_name].into_iter().flatten().cloned();
    let row = json!({
        "ts": event.created_at,
        "agent": names.reduce(|user, agent| user + "/" + &agent),
        "type": event.event_type,
        "session": event.session_id,
        "hook": event.hook_event,
        "tool": event.tool_name,
        "tool_use_id": event.tool_use_id,
        "summary": event.tool_input_summary,
        "guard_decision": event.decision,
        "guard_rule_id": event.rule_id,
    });
    Record::of_activity(row.to_string()).ok()
}
