//! What the commands for tasks and messages share.

use interlinked_desk::Desk;
use interlinked_project::Project;

use crate::advice::Advise;

/// The name of whoever runs a command outside any agent's session.
const TERMINAL: &str = "terminal";

/// The desk, and the name under which this process acts.
pub fn open(project: &Project) -> anyhow::Result<(Desk<'_>, String)> {
    let name = interlinked_desk::caller(project).advise()?;
    let desk = Desk::open(project).advise()?;
    let name = if name.is_some() { name } else { desk.user().advise()? };
    Ok((desk, name.unwrap_or_else(|| TERMINAL.into())))
}
