//! A message is stored first and handed to its recipient's hook afterwards. In between it is in
//! the outbox, where it is found again after a crash.

use std::collections::BTreeSet;

use jiff::Timestamp;
use sqlx::{AnyConnection, AssertSqlSafe};

use crate::sql::now;
use crate::{Agent, Message, Result, Workspace};

/// Even if each is as long as can be, they are a few megabytes.
const AT_ONCE: usize = 100;

impl Workspace {
    /// Oldest first.
    pub async fn outbox(&self) -> Result<Vec<Message>> {
        let rows = sqlx::query(
            "SELECT * FROM messages
             WHERE workspace = $1 AND posted_at IS NULL AND read_at IS NULL ORDER BY id",
        );
        rows.bind(&self.id).fetch_all(&self.pool).await?.iter().map(Message::of).collect()
    }

    /// The oldest part of the outbox that is for any of `recipients`.
    pub(crate) async fn outbox_of(
        &self,
        within: &mut AnyConnection,
        recipients: &[&str],
    ) -> Result<Vec<Message>> {
        let from = from_outbox(2, recipients);
        let rows =
            sqlx::query(AssertSqlSafe(format!("SELECT * {from} ORDER BY +id LIMIT {AT_ONCE}")));
        let rows = recipients.iter().fold(rows.bind(&self.id), |rows, name| rows.bind(*name));
        rows.fetch_all(within).await?.iter().map(Message::of).collect()
    }

    /// Takes a message out of the outbox. `read_at` says that its recipient has all of it.
    pub async fn mark_posted(&self, to: &str, id: i64, read_at: Option<Timestamp>) -> Result<()> {
        let mark = sqlx::query(
            "UPDATE messages SET posted_at = COALESCE(posted_at, $4), read_at = COALESCE(read_at, $5)
             WHERE workspace = $1 AND recipient = $2 AND id = $3",
        );
        let read_at = read_at.map(Timestamp::as_millisecond);
        mark.bind(&self.id)
            .bind(to)
            .bind(id)
            .bind(now())
            .bind(read_at)
            .execute(&self.writer)
            .await?;
        Ok(())
    }

    /// Puts those of `messages` that were unread when they were fetched back into the outbox. With
    /// `as_unread`, it undoes [`Self::take`] too.
    pub async fn recall(&self, messages: &[Message], as_unread: bool) -> Result<()> {
        let statement = if as_unread {
            "UPDATE messages SET posted_at = NULL, read_at = NULL WHERE workspace = $1 AND id = $2"
        } else {
            "UPDATE messages SET posted_at = NULL WHERE workspace = $1 AND id = $2"
        };
        let mut transaction = self.begin().await?;
        for Message { id, .. } in messages.iter().filter(|message| message.read_at.is_none()) {
            sqlx::query(statement).bind(&self.id).bind(id).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Undoes [`Self::take`] for those of `ids` that were sent to `recipient`.
    pub async fn mark_unread(&self, recipient: &Agent, ids: &[i64]) -> Result<()> {
        let mut transaction = self.begin().await?;
        for id in ids.iter().collect::<BTreeSet<_>>() {
            let mark = sqlx::query(
                "UPDATE messages SET posted_at = NULL, read_at = NULL
                 WHERE workspace = $1 AND recipient = $2 AND id = $3 AND created_at >= $4",
            );
            let mark = mark.bind(&self.id).bind(&recipient.name).bind(id);
            mark.bind(recipient.owned_since.as_millisecond()).execute(&mut *transaction).await?;
        }
        self.commit(transaction, ()).await
    }
}

/// Where the outbox of some recipients is, with their placeholders from `first`. `COALESCE` here,
/// and `+id` in an order, keep both planners off the index of everybody's outbox.
pub fn from_outbox(first: usize, recipients: &[&str]) -> String {
    let places = (first..).take(recipients.len()).map(|place| format!("CAST(${place} AS TEXT)"));
    format!(
        "FROM messages WHERE workspace = CAST($1 AS TEXT) AND recipient IN ({})
         AND read_at IS NULL AND COALESCE(posted_at, 0) = 0",
        places.collect::<Vec<_>>().join(", ")
    )
}
