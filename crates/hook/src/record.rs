use std::time::Duration;

use interlinked_config::Config;
use interlinked_evidence::{Identity, Log, Row};
use interlinked_model::{Decision, Event};
use jiff::Timestamp;

/// Appends the event and the decision on it to the log. That cannot fail the hook: `status` and
/// `doctor` find a log that takes no rows.
pub fn record(config: &Config, event: &Event, decision: Option<&Decision>, took: Duration) {
    let now = Timestamp::now();
    let who = Identity {
        agent: config.text("agent_name"),
        workspace_key: config.text("default_workspace_key"),
        project_key: config.text("default_project"),
    };
    let personal = config.personal_data();
    let mut rows = Row::scrubbed(event, decision, who, now, &|text| personal.scrub(text));
    rows[0].set_hook_time(took);
    let _ = Log::new(&config.data_dir).append(rows);
}
