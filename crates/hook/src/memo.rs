//! What one of a session's hooks leaves for a later one, to make up for an event that its client
//! lacks.

use std::fs::{self, DirBuilder};
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::time::Duration;

use interlinked_clients::Client;
use interlinked_model::text::sha256_hex;
use interlinked_model::{Event, EventKind};
use interlinked_project::{Project, files};

const FOLDER: &str = "memos-v1";
/// By then the session is over, or has moved on.
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// Whether warnings must wait for a later event, as most clients drop whatever a hook says before
/// a call that it lets through.
pub fn are_warnings_held(client: &Client) -> bool {
    let is_mute = client.hook_for(EventKind::BeforeTool).is_some_and(|hook| !hook.carries_context);
    is_mute && client.hooks.iter().any(|hook| hook.carries_context)
}

pub fn hold(project: &Project, event: &Event, warning: &str) -> Option<()> {
    let path = path(project, event, "warnings")?;
    DirBuilder::new().recursive(true).mode(0o700).create(path.parent()?).ok()?;
    // In one write, so that the lines of two hooks do not mix.
    let line = format!("{}\n", interlinked_secrets::redact(warning));
    files::open_append(&path).ok()?.write_all(line.as_bytes()).ok()
}

/// What is held for the event's agent. Of two events at once, only one gets it.
pub fn take(project: &Project, event: &Event) -> Option<String> {
    let path = path(project, event, "warnings")?;
    let held = files::read_optional(&path).ok()??;
    fs::remove_file(path).ok()?;
    Some(String::from_utf8_lossy(&held).trim_end().into())
}

/// Whether `topic` comes up for the first time in the session.
pub fn is_first(project: &Project, event: &Event, topic: &str) -> bool {
    path(project, event, topic)
        .is_some_and(|path| !path.exists() && files::write_private(&path, b"").is_ok())
}

pub fn note(project: &Project, event: &Event, topic: &str, text: &str) {
    let _ = path(project, event, topic).map(|path| files::write_private(&path, text.as_bytes()));
}

pub fn recall(project: &Project, event: &Event, topic: &str) -> Option<String> {
    String::from_utf8(files::read_optional(&path(project, event, topic)?).ok()??).ok()
}

pub fn forget(project: &Project, event: &Event, topic: &str) {
    let _ = path(project, event, topic).map(fs::remove_file);
}

pub fn sweep(project: &Project) {
    if let Some(dir) = project.private_dir() {
        files::remove_older_than(&dir.join(FOLDER), LIFETIME);
    }
}

/// Outside the work tree, so that a clone cannot put words before the model.
fn path(project: &Project, event: &Event, kind: &str) -> Option<PathBuf> {
    let subagent = event.subagent.as_ref().map_or("", |subagent| &subagent.id);
    let agent = sha256_hex(format!("{}\0{}\0{subagent}", event.client, event.session).as_bytes());
    Some(project.private_dir()?.join(FOLDER).join(format!("{}.{kind}", &agent[..16])))
}
