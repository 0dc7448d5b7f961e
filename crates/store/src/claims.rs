//! How a task changes hands. Each step is one `UPDATE` whose `WHERE` is the rule.

use crate::sql::{Counter, now};
use crate::{Error, Result, Status, Task, Workspace, check_name};

/// Whose task an agent may complete or release.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Its own, or nobody's.
    Own,
    /// Anybody's, as when its holder is gone.
    Any,
}

impl Reach {
    pub fn forced(is_forced: bool) -> Self {
        if is_forced { Self::Any } else { Self::Own }
    }
}

impl Workspace {
    /// Of any number of agents that race for a task, one gets it. Even the holder cannot claim it
    /// again, since a session and its subagents may go by one name.
    pub async fn claim_task(&self, id: i64, agent: &str) -> Result<Task> {
        self.advance(id, agent, Reach::Own, Status::InProgress).await
    }

    /// The agent that completed it may do so again.
    pub async fn complete_task(&self, id: i64, agent: &str, reach: Reach) -> Result<Task> {
        self.advance(id, agent, reach, Status::Completed).await
    }

    /// Opens an unfinished task to everybody.
    pub async fn release_task(&self, id: i64, agent: &str, reach: Reach) -> Result<Task> {
        self.advance(id, agent, reach, Status::Open).await
    }

    async fn advance(&self, id: i64, agent: &str, reach: Reach, to: Status) -> Result<Task> {
        check_name(agent)?;
        let assignee = (to != Status::Open).then_some(agent);
        let mut transaction = self.begin().await?;
        let revision = self.next(&mut transaction, Counter::TaskRevision).await?;
        let changed = sqlx::query(
            "UPDATE tasks SET status = $3, assignee = $4, updated_at = $5, revision = $6
             WHERE workspace = $1 AND id = $2 AND status <> 'completed'
               AND ($7 IS NULL OR assignee IS NULL OR assignee = $7)
               AND (status <> $3 OR COALESCE(assignee, '') <> COALESCE($4, ''))
             RETURNING *",
        )
        .bind(&self.id)
        .bind(id)
        .bind(to.as_str())
        .bind(assignee)
        .bind(now())
        .bind(revision)
        .bind((reach == Reach::Own).then_some(agent))
        .fetch_optional(&mut *transaction)
        .await?;
        if let Some(row) = changed {
            return self.commit(transaction, Task::of(&row)?).await;
        }

        let task = self.task_within(&mut transaction, id).await;
        transaction.rollback().await?;
        let task = task?;
        let holder = task.assignee_name.clone().unwrap_or_default();
        match task.status {
            Status::InProgress if holder == agent => Err(Error::ClaimedByCaller { id, holder }),
            Status::InProgress => Err(Error::Claimed { id, holder }),
            status if status == to && task.assignee_name.as_deref() == assignee => Ok(task),
            Status::Open => Err(Error::Assigned { id, holder }),
            Status::Completed => Err(Error::Completed(id)),
        }
    }
}
