use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use crate::sql::{Counter, now, time, word};
use crate::{Importance, Result, Workspace, check_name, text};

const MAX_RECIPIENTS: usize = 32;

/// Each recipient has a message of its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub id: i64,
    pub from: String,
    pub to: String,
    pub body_md: String,
    pub importance: Importance,
    pub created_at: Timestamp,
    pub read_at: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct NewMessage {
    /// The recipients' names.
    pub to: Vec<String>,
    /// The text, up to 64 KiB.
    pub body_md: String,
    #[serde(default)]
    pub importance: Importance,
}

#[derive(Debug, Clone, Default)]
pub struct InboxQuery {
    pub with_read: bool,
    pub since: Option<Timestamp>,
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Inbox {
    /// Oldest first.
    pub messages: Vec<Message>,
    pub has_more: bool,
}

impl Workspace {
    /// Stores it for all of its recipients, or for none.
    pub async fn send(&self, sender: &str, new: &NewMessage) -> Result<Vec<Message>> {
        let is_addressed = (1..=MAX_RECIPIENTS).contains(&new.to.len());
        text::require(is_addressed, "message", format!("needs 1 to {MAX_RECIPIENTS} recipients"))?;
        let body = text::prose("message", &new.body_md)?;
        let mut transaction = self.begin().await?;
        let mut sent: Vec<Message> = Vec::new();
        for to in &new.to {
            if sent.iter().all(|message| message.to != *to) {
                sent.push(
                    self.insert(&mut transaction, (sender, to), &body, new.importance).await?,
                );
            }
        }
        self.commit(transaction, sent).await
    }

    pub(crate) async fn insert(
        &self,
        within: &mut AnyConnection,
        (from, to): (&str, &str),
        body: &str,
        importance: Importance,
    ) -> Result<Message> {
        check_name(from).and(check_name(to))?;
        let id = self.next(within, Counter::Message).await?;
        let row = sqlx::query(
            "INSERT INTO messages (workspace, id, sender, recipient, body, importance, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *",
        );
        let row = row.bind(&self.id).bind(id).bind(from).bind(to).bind(body);
        Message::of(&row.bind(importance.as_str()).bind(now()).fetch_one(within).await?)
    }

    /// The oldest unread messages, or the latest of all. It marks none as read.
    pub async fn inbox(&self, recipient: &str, query: &InboxQuery) -> Result<Inbox> {
        check_name(recipient)?;
        let limit = text::page(query.limit)?;
        let rows = sqlx::query(if query.with_read {
            "SELECT * FROM messages WHERE workspace = $1 AND recipient = $2 AND created_at >= $3
             ORDER BY id DESC LIMIT $4"
        } else {
            "SELECT * FROM messages WHERE workspace = $1 AND recipient = $2 AND created_at >= $3
             AND read_at IS NULL ORDER BY id LIMIT $4"
        });
        let since = query.since.map_or(0, Timestamp::as_millisecond);
        let rows = rows.bind(&self.id).bind(recipient).bind(since).bind(limit + 1);
        let rows = rows.fetch_all(&self.pool).await?;
        let mut messages =
            rows.iter().take(limit as usize).map(Message::of).collect::<Result<Vec<_>>>()?;
        messages.sort_by_key(|message| message.id);
        Ok(Inbox { has_more: rows.len() > messages.len(), messages })
    }

    /// Marks what [`Self::inbox`] returned as read, and drops whatever another reader has taken
    /// since. Of any number that race, one gets each message.
    pub async fn take(&self, inbox: &mut Inbox) -> Result<()> {
        let mut transaction = self.begin().await?;
        let mut gone = Vec::new();
        for message in inbox.messages.iter().filter(|message| message.read_at.is_none()) {
            let marked = sqlx::query(
                "UPDATE messages SET read_at = $3
                 WHERE workspace = $1 AND id = $2 AND read_at IS NULL",
            );
            let marked = marked.bind(&self.id).bind(message.id).bind(now());
            if marked.execute(&mut *transaction).await?.rows_affected() == 0 {
                gone.push(message.id);
            }
        }
        inbox.messages.retain(|message| !gone.contains(&message.id));
        self.commit(transaction, &*inbox).await.map(drop)
    }

    /// [`Self::inbox`] and [`Self::take`] in one. Finding nothing new costs no write.
    pub async fn fetch(&self, recipient: &str, query: &InboxQuery) -> Result<Inbox> {
        let mut inbox = self.inbox(recipient, query).await?;
        if inbox.messages.iter().all(|message| message.read_at.is_some()) {
            return Ok(self.earlier_answer().await?.unwrap_or(inbox));
        }
        self.take(&mut inbox).await?;
        Ok(inbox)
    }

    /// How many messages wait for any of a person's agents, and since when.
    pub async fn unread_of_owner(&self, owner: &str) -> Result<(i64, Option<Timestamp>)> {
        let found = sqlx::query_as(
            "SELECT COUNT(*), COALESCE(MIN(created_at), 0) FROM messages
             WHERE workspace = $1 AND read_at IS NULL
               AND recipient IN (SELECT name FROM agents WHERE workspace = $1 AND owner = $2)",
        );
        let (count, oldest) = found.bind(&self.id).bind(owner).fetch_one(&self.pool).await?;
        Ok((count, (count > 0).then(|| time(oldest)).transpose()?))
    }

    pub async fn unread_count(&self, recipient: &str) -> Result<i64> {
        let count = sqlx::query_scalar(
            "SELECT COUNT(*) FROM messages
             WHERE workspace = $1 AND recipient = $2 AND read_at IS NULL",
        );
        Ok(count.bind(&self.id).bind(recipient).fetch_one(&self.pool).await?)
    }
}

impl Message {
    pub(crate) fn of(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            from: row.try_get("sender")?,
            to: row.try_get("recipient")?,
            body_md: row.try_get("body")?,
            importance: word(row, "importance")?,
            created_at: time(row.try_get("created_at")?)?,
            read_at: row.try_get::<Option<i64>, _>("read_at")?.map(time).transpose()?,
        })
    }
}
