//! What has happened since a reader last looked.

use serde::{Deserialize, Serialize};

use crate::sql::Counter;
use crate::{MAX_PAGE, Message, Result, Task, Workspace};

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Cursor {
    revision: i64,
    message: i64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Changes {
    /// As they are now, once however often they changed.
    pub tasks: Vec<Task>,
    pub messages: Vec<Message>,
    /// Where to go on from.
    pub cursor: Cursor,
}

impl Workspace {
    /// The present.
    pub async fn cursor(&self) -> Result<Cursor> {
        let revision = self.last(Counter::TaskRevision).await?;
        Ok(Cursor { revision, message: self.last(Counter::Message).await? })
    }

    /// At most a page of changes of each kind.
    pub async fn changes(&self, after: Cursor) -> Result<Changes> {
        let (present, page) = (self.cursor().await?, i64::from(MAX_PAGE));
        let cursor = Cursor {
            revision: present.revision.min(after.revision.saturating_add(page)),
            message: present.message.min(after.message.saturating_add(page)),
        };
        let between = |statement: &'static str, after: i64, last: i64| {
            sqlx::query(statement).bind(&self.id).bind(after).bind(last).fetch_all(&self.pool)
        };
        let tasks = between(
            "SELECT * FROM tasks WHERE workspace = $1 AND revision > $2 AND revision <= $3
             ORDER BY revision, id",
            after.revision,
            cursor.revision,
        );
        let tasks = tasks.await?.iter().map(Task::of).collect::<Result<_>>()?;
        let messages = between(
            "SELECT * FROM messages WHERE workspace = $1 AND id > $2 AND id <= $3 ORDER BY id",
            after.message,
            cursor.message,
        );
        let messages = messages.await?.iter().map(Message::of).collect::<Result<_>>()?;
        Ok(Changes { tasks, messages, cursor })
    }
}
