//! What an event sets going in other processes. The hook waits for none of it, and none of it
//! can fail the hook.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};

use interlinked_clients::Client;
use interlinked_config::Config;
use interlinked_daemon::{detach, has_crashed, is_running};
use interlinked_evidence::Log;
use interlinked_evidence::upkeep::{self, Settings};
use interlinked_model::{Action, Event, EventKind, Verdict};
use interlinked_project::Project;
use rustix::process::{Pid, setpriority_process};

use crate::memo;

/// The memo of a stop at which we made the agent go on, and so did not call it done.
const RESUMED: &str = "resumed";

pub fn start(client: &Client, project: &Project, config: &Config, event: &Event, verdict: Verdict) {
    let starts_turn = matches!(event.kind, EventKind::SessionStart | EventKind::Prompt);
    let has_work =
        || Settings::load(&config.data_dir).is_ok_and(|it| it.auto_index || it.auto_compact);
    let is_needed = || match config.syncs() {
        true => is_urgent_for_team(event) || !is_running(project),
        false => has_crashed(project),
    };
    if starts_turn && has_work() || is_needed() {
        wake(project);
    }
    if let Some(news) =
        config.flag("notify").then(|| news(client, project, event, verdict)).flatten()
    {
        let _ = run(project, &["notify", "show", &format!("{} {news}", client.title)]);
    }
    let has_warm_up = || config.flag("warm_up") && !config.texts("warm_up_commands").is_empty();
    let is_start = || match client.hook_for(EventKind::SessionStart) {
        // Claude Code announces a start after each compaction too.
        Some(_) => {
            event.kind == EventKind::SessionStart && event.text.as_deref() != Some("compact")
        }
        None => memo::is_first(project, event, "warmed"),
    };
    if project.repository.is_some() && has_warm_up() && is_start() {
        let _ = run(project, &["warm-up", "run"]);
    }
    // Some clients tell us of no end but a turn's.
    let is_end = event.kind == EventKind::SessionEnd
        || event.kind == EventKind::Stop && client.hook_for(EventKind::SessionEnd).is_none();
    if is_end && let Err(error) = maintain(project, &config.data_dir) {
        let _ = upkeep::note(&config.data_dir, Some(error.to_string()));
    }
}

/// False when no daemon is to be expected.
pub fn wake(project: &Project) -> bool {
    program().is_ok_and(|program| interlinked_daemon::wake(project, &program))
}

/// Whether a running daemon should hear of the event at once. It finds the others within a second.
fn is_urgent_for_team(event: &Event) -> bool {
    use EventKind::*;
    let is_edit = event.call.as_ref().is_some_and(|call| matches!(call.action, Action::Change(_)));
    matches!(event.kind, SessionStart | Prompt | Stop | SessionEnd)
        || event.kind == BeforeTool && is_edit
}

/// Why the person should look now, if they should.
fn news(
    client: &Client,
    project: &Project,
    event: &Event,
    verdict: Verdict,
) -> Option<&'static str> {
    let announces_requests = client.hook_for(EventKind::PermissionRequest).is_some();
    let waits = match event.kind {
        EventKind::Stop if event.subagent.is_some() => false,
        EventKind::Stop if verdict == Verdict::Deny => {
            memo::note(project, event, RESUMED, "");
            false
        }
        EventKind::Stop => {
            let was_put_off = memo::recall(project, event, RESUMED).is_some();
            memo::forget(project, event, RESUMED);
            return (was_put_off || !event.is_reentry).then_some("is done");
        }
        EventKind::BeforeTool => verdict == Verdict::Ask && client.can_ask,
        EventKind::PermissionRequest => verdict != Verdict::Deny,
        EventKind::Notification => event.awaits_approval && !announces_requests,
        _ => false,
    };
    waits.then_some("waits for your approval")
}

/// Starts the maintenance that `data configure` asked for.
fn maintain(project: &Project, data_dir: &Path) -> io::Result<()> {
    /// Lets whatever the person does next go first.
    const NICENESS: i32 = 10;
    let settings = Settings::load(data_dir)?;
    let has_grown =
        || Log::all(data_dir).iter().any(|log| log.size() >= settings.threshold_bytes());
    if settings.auto_index || settings.auto_compact && has_grown() {
        let child = run(project, &["data", "maintain", "--execute"])?;
        let _ = setpriority_process(Some(Pid::from_child(&child)), NICENESS);
    }
    Ok(())
}

/// In a process group of its own, since a client may end the hook's. It keeps the terminal, for
/// the sake of the bell.
fn run(project: &Project, arguments: &[&str]) -> io::Result<Child> {
    let program = program()?;
    detach(Command::new(&program).args(arguments).current_dir(&project.root).process_group(0))
        .map_err(|error| io::Error::other(format!("cannot start {}: {error}", program.display())))
}

fn program() -> io::Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name("interlinked"))
}
