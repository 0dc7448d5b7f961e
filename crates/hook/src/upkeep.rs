//! Starts the maintenance that `data configure` asked for, and does not wait for it.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use interlinked_clients::Client;
use interlinked_evidence::Log;
use interlinked_evidence::upkeep::{self, Settings};
use interlinked_model::EventKind;
use interlinked_project::Project;
use rustix::process::{Pid, setpriority_process};

/// Lets whatever the person does next go first.
const NICENESS: i32 = 10;

/// At the end of a session; or of a turn, for a client that tells us of no other.
pub fn is_time(client: &Client, kind: EventKind) -> bool {
    kind == EventKind::SessionEnd
        || kind == EventKind::Stop && client.hook_for(EventKind::SessionEnd).is_none()
}

pub fn start(project: &Project, data_dir: &Path) {
    if let Err(error) = start_if_due(project, data_dir) {
        let _ = upkeep::note(data_dir, Some(error.to_string()));
    }
}

fn start_if_due(project: &Project, data_dir: &Path) -> io::Result<()> {
    let settings = Settings::load(data_dir)?;
    let has_grown =
        || Log::all(data_dir).iter().any(|log| log.size() >= settings.threshold_bytes());
    if !(settings.auto_index || settings.auto_compact && has_grown()) {
        return Ok(());
    }
    let program = std::env::current_exe()?.with_file_name("interlinked");
    // Clients wait for a hook's pipes to close, and end its process group as they exit.
    let child = Command::new(&program)
        .args(["data", "maintain", "--execute"])
        .current_dir(&project.root)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()
        .map_err(|error| {
            io::Error::other(format!("cannot start {}: {error}", program.display()))
        })?;
    let _ = setpriority_process(Some(Pid::from_child(&child)), NICENESS);
    Ok(())
}
