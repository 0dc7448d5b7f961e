//! The list of tasks: the team's when a server is attached, and else this checkout's.

use interlinked_remote::Remote;
use interlinked_store::{
    Changes, Cursor, NewTask, Reach, Status, Task, TaskCounts, TaskPage, TaskQuery,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Desk, Result, acting};

impl Desk<'_> {
    pub fn tasks(&self, query: &TaskQuery) -> Result<TaskPage> {
        match &self.team {
            Some(team) => Ok(team.call("list_tasks", json!(query))?),
            None => self.store(async |store| store.tasks(query).await),
        }
    }

    pub fn task(&self, id: i64) -> Result<Task> {
        match &self.team {
            Some(team) => one(team, "get_task", json!({ "task_id": id })),
            None => self.store(async |store| store.task(id).await),
        }
    }

    pub fn create_task(&self, me: &str, new: &NewTask) -> Result<Task> {
        match &self.team {
            Some(team) => one(team, "create_task", acting(me, new)),
            None => self.store(async |store| store.create_task(me, new).await),
        }
    }

    /// Claims, completes or releases a task. With `force`, the last two reach another's.
    pub fn move_task(&self, me: &str, id: i64, status: Status, force: bool) -> Result<Task> {
        if let Some(team) = &self.team {
            let change = json!({ "task_id": id, "status": status, "force": force });
            return one(team, "update_task_status", acting(me, &change));
        }
        self.store(async |store| match status {
            Status::Open => store.release_task(id, me, Reach::forced(force)).await,
            Status::InProgress => store.claim_task(id, me).await,
            Status::Completed => store.complete_task(id, me, Reach::forced(force)).await,
        })
    }

    pub fn task_counts(&self) -> Result<TaskCounts> {
        match &self.team {
            Some(team) => Ok(team.call("count_tasks", json!({}))?),
            None => self.store(async |store| store.task_counts().await),
        }
    }

    /// The present, for [`Self::changes`] to go on from.
    pub fn cursor(&self) -> Result<Cursor> {
        match &self.team {
            Some(team) => Ok(team.call::<Changes>("list_changes", json!({}))?.cursor),
            None => self.store(async |store| store.cursor().await),
        }
    }

    pub fn changes(&self, cursor: Cursor) -> Result<Changes> {
        match &self.team {
            Some(team) => Ok(team.call("list_changes", json!({ "cursor": cursor }))?),
            None => self.store(async |store| store.changes(cursor).await),
        }
    }
}

fn one(team: &Remote, tool: &str, arguments: Value) -> Result<Task> {
    #[derive(Deserialize)]
    struct One {
        task: Task,
    }
    Ok(team.call::<One>(tool, arguments)?.task)
}
