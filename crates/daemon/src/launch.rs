//! Starting a process that outlives its starter.

use std::io;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use interlinked_project::Project;

use crate::{claim, socket};

/// What a daemon's command line holds after its program and folder.
pub(crate) const ARGUMENTS: [&str; 4] = ["harness", "start", "--no-daemon", "--detach"];

/// Starts `command` with none of this process's files. A client waits until a hook's pipes
/// close, under whatever descriptors it passed them.
pub fn detach(command: &mut Command) -> io::Result<Child> {
    close_fds::set_fds_cloexec_threadsafe(3, &[]);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
}

pub(crate) fn launch(project: &Project, program: &Path, more: &[String]) -> io::Result<Child> {
    detach(Command::new(program).arg("-C").arg(&project.root).args(ARGUMENTS).args(more))
}

/// Whether a daemon ended without tidying up. When none ever ran, it costs one failed look-up.
pub fn has_crashed(project: &Project) -> bool {
    claim::path(project).is_some_and(|path| path.exists() && claim::holder(&path).is_none())
}

/// Whether one holds the project's lock. It is not asked.
pub fn is_running(project: &Project) -> bool {
    claim::path(project).is_some_and(|path| claim::holder(&path).is_some())
}

/// Has the daemon look for work now, or starts it from `program`, and does not wait for it. After
/// a failed start it pauses, so that a lasting fault does not cost a process on every event.
/// False when none is to be expected.
pub fn wake(project: &Project, program: &Path) -> bool {
    const PAUSE_SECONDS: i64 = 60;
    let Some(claim) = claim::path(project) else { return false };
    if claim::holder(&claim).is_some() {
        socket::knock(&socket::path(project));
        return true;
    }
    let has_just_failed = crate::ledger::last(project).is_some_and(|row| {
        let age = jiff::Timestamp::now().as_second() - row.ts.as_second();
        matches!(row.reason.as_deref(), Some("startup-failed" | "socket-taken"))
            && (0..PAUSE_SECONDS).contains(&age)
    });
    !has_just_failed && launch(project, program, &[]).is_ok()
}
