//! Starts the daemon when there is work for it, or when the last one crashed.

use interlinked_config::Config;
use interlinked_daemon::{has_crashed, wake};
use interlinked_evidence::upkeep::Settings;
use interlinked_model::{Event, EventKind};
use interlinked_project::Project;

pub fn wake_if_wanted(project: &Project, config: &Config, event: &Event) {
    let starts_turn = matches!(event.kind, EventKind::SessionStart | EventKind::Prompt);
    let has_work =
        || Settings::load(&config.data_dir).is_ok_and(|it| it.auto_index || it.auto_compact);
    if (starts_turn && has_work() || has_crashed(project))
        && let Ok(hook) = std::env::current_exe()
    {
        wake(project, &hook.with_file_name("interlinked"));
    }
}
