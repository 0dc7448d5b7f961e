use std::path::Path;

use interlinked_evidence::{Log, Row, runtime};
use interlinked_model::{Decision, Event};
use interlinked_project::Project;
use jiff::Timestamp;

/// Appends the event and the decision on it to the log, and marks the client as seen firing.
/// Neither can fail the hook: `status` and `doctor` find a log that takes no rows.
pub fn record(project: &Project, data_dir: &Path, event: &Event, decision: Option<&Decision>) {
    let now = Timestamp::now();
    let _ = Log::new(data_dir).append(Row::of(event, decision, now));
    let _ = runtime::mark(&project.config_dir, event.client, &event.native, now);
}
