//! What a session is told besides its card, each in one line.

use std::path::Path;

use interlinked_model::text::{printable, shell_quote};
use interlinked_project::{Environment, Project};

const STATE: &str = ".ai-session/state.json";
const MAX_NAMES: usize = 5;

/// Points to the task state in `folder`, or else at the root of that folder's own project. The
/// file is the agent's, and is never opened.
pub fn task_state(folder: &Path, env: &Environment) -> Option<String> {
    let folder = folder.canonicalize().ok().filter(|folder| folder.is_dir())?;
    let project = Project::discover(&folder, env.clone());
    let mut places = [&folder, &project.root].into_iter().map(|folder| folder.join(STATE));
    // With a committed link, a clone could have us send the agent to any file on this machine.
    let path = places.find(|path| path.is_file() && !project.is_led_outside(path))?;
    Some(format!(
        "interlinked [task-state] Before you go on, read the saved task state in {}",
        printable(&path.to_string_lossy())
    ))
}

/// Names the `others` who are active and counts the `unread` mail, if there is either.
pub fn company(own_name: &str, others: &[&str], unread: usize) -> Option<String> {
    let name = |name: &str| printable(&shell_quote(name)).into_owned();
    let mut line = format!("interlinked [agents] You are {}.", name(own_name));
    if !others.is_empty() {
        let mut names: Vec<_> = others.iter().take(MAX_NAMES).map(|other| name(other)).collect();
        names.extend(
            (others.len() > MAX_NAMES).then(|| format!("{} more", others.len() - MAX_NAMES)),
        );
        line += &format!(" Also active here: {} (interlinked agents).", names.join(", "));
    }
    if unread > 0 {
        line += &format!(" Unread messages: {unread} (interlinked inbox).");
    }
    (!others.is_empty() || unread > 0).then_some(line)
}
