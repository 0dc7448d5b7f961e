//! A task in words.

use std::fmt;

use interlinked_store::Task;
use serde::Serialize;

use crate::ui::{columns, local_time};

/// One task: what was just done to it, or else all of it.
#[derive(Serialize)]
pub struct Report {
    pub task: Task,
    #[serde(skip)]
    pub verb: Option<&'static str>,
}

pub struct Details<'a>(pub &'a Task);

pub fn headline(task: &Task) -> String {
    let assignee = task.assignee_name.as_ref().map(|name| format!(", {name}")).unwrap_or_default();
    format!("{} ({}{assignee}): {}", task.id, task.status, task.title)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.verb {
            Some(verb) => writeln!(f, "{verb} task {}", headline(&self.task)),
            None => Details(&self.task).fmt(f),
        }
    }
}

impl fmt::Display for Details<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let task = self.0;
        let created = format!("{} by {}", local_time(task.created_at), task.creator_name);
        let facts = columns([
            ["Status", task.status.as_str()],
            ["Priority", task.priority.as_str()],
            ["Assignee", task.assignee_name.as_deref().unwrap_or("nobody")],
            ["Created", &created],
            ["Updated", &local_time(task.updated_at)],
        ]);
        write!(f, "Task {}: {}\n{facts}", task.id, task.title)?;
        task.description
            .iter()
            .flat_map(|text| text.lines())
            .try_for_each(|line| writeln!(f, "> {line}"))
    }
}
