use serde::{Deserialize, Serialize};

use crate::sql::{Counter, now};
use crate::{Importance, Message, Result, Task, Workspace, check_name, text};

/// How many tasks the message names.
const LISTED: usize = 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Handoff {
    /// Those that changed hands.
    pub tasks: Vec<Task>,
    pub message: Message,
}

impl Workspace {
    /// Gives `to` the unfinished tasks of `from`, and tells it so in an urgent message that ends
    /// with `context`. Both happen, or neither.
    pub async fn hand_off(
        &self,
        sender: &str,
        (from, to): (&str, &str),
        context: &str,
    ) -> Result<Handoff> {
        check_name(from).and(check_name(to))?;
        text::require(from != to, "handoff", format!("is from {from} to itself"))?;
        let mut transaction = self.begin().await?;
        let revision = self.next(&mut transaction, Counter::TaskRevision).await?;
        let moved = sqlx::query(
            "UPDATE tasks SET assignee = $3, updated_at = $4, revision = $5
             WHERE workspace = $1 AND assignee = $2 AND status <> 'completed' RETURNING *",
        );
        let moved = moved.bind(&self.id).bind(from).bind(to).bind(now()).bind(revision);
        let moved = moved.fetch_all(&mut *transaction).await?;
        let mut tasks = moved.iter().map(Task::of).collect::<Result<Vec<_>>>()?;
        tasks.sort_by_key(|task| task.id);

        let body = format!("Handoff from {from} to {to}.\n{}{context}", list(&tasks));
        let body = text::prose("handoff", &body)?;
        let message =
            self.insert(&mut transaction, (sender, to), &body, Importance::Urgent).await?;
        self.commit(transaction, Handoff { tasks, message }).await
    }
}

fn list(tasks: &[Task]) -> String {
    let line = |task: &Task| format!("- {} ({}): {}\n", task.id, task.status, task.title);
    let lines: String = tasks.iter().take(LISTED).map(line).collect();
    match tasks.len() {
        0 => String::new(),
        1..=LISTED => format!("Tasks that are now yours:\n{lines}"),
        count => format!("Tasks that are now yours:\n{lines}- and {} more\n", count - LISTED),
    }
}
