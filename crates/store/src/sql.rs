//! What the statements share. They keep to `TEXT`, `BIGINT` and `$1`, which both databases take.

use jiff::Timestamp;
use sqlx::any::AnyRow;
use sqlx::{Any, AnyConnection, Row, Transaction};

use crate::{Error, Result, Workspace};

#[derive(Clone, Copy)]
pub enum Counter {
    Task,
    TaskRevision,
    Message,
}

impl Workspace {
    /// The first statement must write: SQLite waits for its write lock only if nothing was read.
    pub(crate) async fn begin(&self) -> Result<Transaction<'static, Any>> {
        Ok(self.pool.begin().await?)
    }

    /// The counter's next number. Its row stays locked until the transaction ends, so numbers
    /// are committed in order and can serve as a cursor.
    ///
    /// Counters are taken in the order revision, task, message, to rule out deadlock.
    pub(crate) async fn next(&self, within: &mut AnyConnection, counter: Counter) -> Result<i64> {
        let next = sqlx::query_scalar(
            "INSERT INTO counters (workspace, kind, last_id) VALUES ($1, $2, 1)
             ON CONFLICT (workspace, kind) DO UPDATE SET last_id = counters.last_id + 1
             RETURNING last_id",
        );
        Ok(next.bind(&self.id).bind(counter.kind()).fetch_one(within).await?)
    }

    /// The counter's latest number, or 0.
    pub(crate) async fn last(&self, counter: Counter) -> Result<i64> {
        let last =
            sqlx::query_scalar("SELECT last_id FROM counters WHERE workspace = $1 AND kind = $2");
        let last = last.bind(&self.id).bind(counter.kind()).fetch_optional(&self.pool).await?;
        Ok(last.unwrap_or(0))
    }
}

impl Counter {
    fn kind(self) -> &'static str {
        match self {
            Self::Task => "task",
            Self::TaskRevision => "task revision",
            Self::Message => "message",
        }
    }
}

pub fn now() -> i64 {
    Timestamp::now().as_millisecond()
}

pub fn time(milliseconds: i64) -> Result<Timestamp> {
    Timestamp::from_millisecond(milliseconds).map_err(|error| Error::Database(error.to_string()))
}

/// A column that holds one of an enum's words.
pub fn word<T: std::str::FromStr<Err = String>>(row: &AnyRow, column: &str) -> Result<T> {
    row.try_get::<&str, _>(column)?.parse().map_err(Error::Database)
}
