use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use crate::sql::{Counter, now, time, word};
use crate::{Error, MAX_PAGE, Priority, Result, Status, Workspace, check_name, text};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Task {
    pub id: i64,
    pub title: String,
    pub description: Option<String>,
    pub status: Status,
    pub priority: Priority,
    pub creator_name: String,
    /// Who holds it, or while it is open, who alone may claim it.
    pub assignee_name: Option<String>,
    pub created_at: Timestamp,
    pub updated_at: Timestamp,
    /// Grows with each change to any of the workspace's tasks.
    pub revision: i64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct NewTask {
    /// One line.
    pub title: String,
    pub description: Option<String>,
    /// The only agent that may claim it.
    pub assignee_name: Option<String>,
    #[serde(default)]
    pub priority: Priority,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct TaskQuery {
    pub status: Option<Status>,
    pub assignee_name: Option<String>,
    pub priority: Option<Priority>,
    /// From 1 to 1000; 50 unless given.
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TaskPage {
    pub tasks: Vec<Task>,
    pub has_more: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct TaskCounts {
    pub open: i64,
    pub in_progress: i64,
    pub completed: i64,
}

impl Workspace {
    pub async fn create_task(&self, creator: &str, new: &NewTask) -> Result<Task> {
        check_name(creator)?;
        new.assignee_name.as_deref().map(check_name).transpose()?;
        let title = text::title(&new.title)?;
        let description = new.description.as_deref().filter(|text| !text.trim().is_empty());
        let description = description.map(|text| text::prose("description", text)).transpose()?;

        let mut transaction = self.begin().await?;
        let revision = self.next(&mut transaction, Counter::TaskRevision).await?;
        let id = self.next(&mut transaction, Counter::Task).await?;
        let row = sqlx::query(
            "INSERT INTO tasks (workspace, id, title, description, status, priority, creator,
                                assignee, created_at, updated_at, revision)
             VALUES ($1, $2, $3, $4, 'open', $5, $6, $7, $8, $8, $9) RETURNING *",
        )
        .bind(&self.id)
        .bind(id)
        .bind(title)
        .bind(description)
        .bind(new.priority.as_str())
        .bind(creator)
        .bind(&new.assignee_name)
        .bind(now())
        .bind(revision)
        .fetch_one(&mut *transaction)
        .await?;
        self.commit(transaction, Task::of(&row)?).await
    }

    pub async fn task(&self, id: i64) -> Result<Task> {
        self.task_within(&mut *self.pool.acquire().await?, id).await
    }

    pub(crate) async fn task_within(&self, within: &mut AnyConnection, id: i64) -> Result<Task> {
        let row = sqlx::query("SELECT * FROM tasks WHERE workspace = $1 AND id = $2");
        let row = row.bind(&self.id).bind(id).fetch_optional(within).await?;
        Task::of(&row.ok_or(Error::NoSuchTask(id))?)
    }

    /// Unfinished tasks by priority and then by age, followed by the latest completed ones.
    pub async fn tasks(&self, query: &TaskQuery) -> Result<TaskPage> {
        query.assignee_name.as_deref().map(check_name).transpose()?;
        let limit = text::page(query.limit)?;
        let rows = sqlx::query(
            "SELECT * FROM tasks
             WHERE workspace = $1 AND ($2 IS NULL OR status = $2)
               AND ($3 IS NULL OR assignee = $3) AND ($4 IS NULL OR priority = $4)
             ORDER BY status = 'completed', CASE WHEN status = 'completed' THEN -revision
                 WHEN priority = 'urgent' THEN 0 WHEN priority = 'high' THEN 1
                 WHEN priority = 'normal' THEN 2 ELSE 3 END, id
             LIMIT $5",
        )
        .bind(&self.id)
        .bind(query.status.map(Status::as_str))
        .bind(&query.assignee_name)
        .bind(query.priority.map(Priority::as_str))
        .bind(limit + 1)
        .fetch_all(&self.pool)
        .await?;
        let tasks = rows.iter().take(limit as usize).map(Task::of).collect::<Result<Vec<_>>>()?;
        Ok(TaskPage { has_more: rows.len() > tasks.len(), tasks })
    }

    /// Those that `agent` has claimed or been assigned, oldest first.
    pub async fn unfinished_tasks(&self, agent: &str) -> Result<Vec<Task>> {
        check_name(agent)?;
        let rows = sqlx::query(
            "SELECT * FROM tasks WHERE workspace = $1 AND assignee = $2 AND status <> 'completed'
             ORDER BY id LIMIT $3",
        );
        let rows = rows.bind(&self.id).bind(agent).bind(i64::from(MAX_PAGE));
        rows.fetch_all(&self.pool).await?.iter().map(Task::of).collect()
    }

    pub async fn task_counts(&self) -> Result<TaskCounts> {
        let counts = sqlx::query_as(
            "SELECT COUNT(*) FILTER (WHERE status = 'open'),
                    COUNT(*) FILTER (WHERE status = 'in_progress'),
                    COUNT(*) FILTER (WHERE status = 'completed')
             FROM tasks WHERE workspace = $1",
        );
        let (open, in_progress, completed) = counts.bind(&self.id).fetch_one(&self.pool).await?;
        Ok(TaskCounts { open, in_progress, completed })
    }
}

impl Task {
    pub(crate) fn of(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            title: row.try_get("title")?,
            description: row.try_get("description")?,
            status: word(row, "status")?,
            priority: word(row, "priority")?,
            creator_name: row.try_get("creator")?,
            assignee_name: row.try_get("assignee")?,
            created_at: time(row.try_get("created_at")?)?,
            updated_at: time(row.try_get("updated_at")?)?,
            revision: row.try_get("revision")?,
        })
    }
}
