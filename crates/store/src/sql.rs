//! What the statements share. They keep to `TEXT`, `BIGINT` and `$1`, which both databases take.
//!
//! SQLite 3.54 prepares a statement anew for each run if its planner has looked at a parameter, as
//! it does in a `LIMIT` and beside some `=`. So those that most requests run have their limit in
//! the text, and compare with `CAST($1 AS TEXT)`.

use jiff::{SignedDuration, Timestamp};
use sqlx::any::AnyRow;
use sqlx::{Any, AnyConnection, Row, Transaction};

use crate::{Error, Result, Workspace};

#[derive(Clone, Copy)]
pub enum Counter<'a> {
    Task,
    TaskRevision,
    Message,
    Event,
    /// Of one repository.
    LeaseRevision(&'a str),
}

impl Workspace {
    /// The first statement must write: SQLite waits for its write lock only if nothing was read.
    pub(crate) async fn begin(&self) -> Result<Transaction<'static, Any>> {
        Ok(self.writer.begin().await?)
    }

    /// The counter's next number. Its row stays locked until the transaction ends, so numbers
    /// are committed in order and can serve as a cursor.
    ///
    /// Counters are taken in the order revision, task, message, to rule out deadlock.
    pub(crate) async fn next(
        &self,
        within: &mut AnyConnection,
        counter: Counter<'_>,
    ) -> Result<i64> {
        self.next_run(within, counter, 1).await
    }

    /// The first of the counter's next `length` numbers.
    pub(crate) async fn next_run(
        &self,
        within: &mut AnyConnection,
        counter: Counter<'_>,
        length: usize,
    ) -> Result<i64> {
        let first = sqlx::query_scalar(
            "INSERT INTO counters (workspace, kind, last_id) VALUES ($1, $2, $3)
             ON CONFLICT (workspace, kind) DO UPDATE SET last_id = counters.last_id + $3
             RETURNING last_id - $3 + 1",
        );
        Ok(first.bind(&self.id).bind(counter.kind()).bind(length as i64).fetch_one(within).await?)
    }

    /// The counter's latest number, or 0.
    pub(crate) async fn last(&self, counter: Counter<'_>) -> Result<i64> {
        let last =
            sqlx::query_scalar("SELECT last_id FROM counters WHERE workspace = $1 AND kind = $2");
        let last = last.bind(&self.id).bind(counter.kind()).fetch_optional(&self.pool).await?;
        Ok(last.unwrap_or(0))
    }
}

impl Counter<'_> {
    pub fn kind(self) -> String {
        match self {
            Self::Task => "task".into(),
            Self::TaskRevision => "task revision".into(),
            Self::Message => "message".into(),
            Self::Event => "event".into(),
            Self::LeaseRevision(repository) => format!("leases of {repository}"),
        }
    }
}

/// The placeholders of a list, such as `$2, $3, $4`.
pub fn places(first: usize, count: usize) -> String {
    (first..first + count).map(|place| format!("${place}")).collect::<Vec<_>>().join(", ")
}

pub fn after(term: SignedDuration) -> i64 {
    now().saturating_add(term.as_millis() as i64)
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
