use std::path::PathBuf;
use std::time::Duration;

use interlinked_config::Config;
use interlinked_evidence::{Identity, Log, Row};
use interlinked_model::text::shorten;
use interlinked_model::{Changed, Decision, Event};
use interlinked_project::Project;
use jiff::Timestamp;
use serde_json::Value;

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

/// Appends what a call was seen to change, so that the log can say who changed a file.
pub fn record_changes(project: &Project, config: &Config, changed: &Changed) {
    /// A longer list would be cut when it is written.
    const FILES_TO_A_ROW: usize = 100;
    let personal = config.personal_data();
    let row = |files: &[PathBuf]| {
        let names: Vec<_> = files.iter().map(|file| project.display(file)).collect();
        let fields = [
            ("agent", config.text("agent_name").unwrap_or(&changed.client).into()),
            ("client", changed.client.as_str().into()),
            ("tool", changed.tool.as_str().into()),
            ("summary", shorten(&names.join(", "), 200).into()),
            ("session", changed.session.as_str().into()),
            ("tool_use_id", changed.call_id.as_deref().into()),
            ("subagent_id", changed.subagent.as_deref().into()),
            ("files_modified", files.iter().map(|file| file.to_string_lossy()).collect()),
            ("contested", (!changed.is_sure).then_some(true).into()),
        ];
        let fields = fields.into_iter().filter(|(_, value)| !Value::is_null(value));
        let fields = fields.map(|(name, value)| (name.into(), value)).collect();
        Row::note("file_change", Timestamp::now(), fields, &|text| personal.scrub(text))
    };
    let rows = changed.files.chunks(FILES_TO_A_ROW).map(row).collect();
    let _ = Log::new(&config.data_dir).append(rows);
}
