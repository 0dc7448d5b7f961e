//! Has a client watch the watched files for us, where it can.

use interlinked_clients::{Client, Reply};
use interlinked_model::{Event, EventKind};
use interlinked_project::Project;

use crate::background;

/// `reply`, with the whole list where the event takes one, since each list replaces the last.
pub fn publish(client: &Client, project: &Project, event: &Event, reply: Reply) -> Reply {
    if !client.hook(&event.native).is_some_and(|hook| hook.takes_watch_paths)
        || !project.is_set_up()
    {
        return reply;
    }
    let mut paths = interlinked_watched::paths(project);
    paths.retain(|path| path.is_file());
    if paths.is_empty() { reply } else { reply.watching(&event.native, &paths) }
}

/// A change has been made already, and the daemon finds out whose it was.
pub fn follow(project: &Project, event: &Event) {
    if event.kind == EventKind::SessionStart {
        let _ = interlinked_watched::begin(project);
    } else if event.native == "FileChanged" {
        background::wake(project);
    }
}
