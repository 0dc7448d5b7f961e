//! The team's activity. Rows are opaque here, and come already redacted.

use sqlx::AssertSqlSafe;

use crate::sql::{Counter, places};
use crate::{Result, Workspace};

/// The sizes of the statements that insert. There are few, since each stays prepared.
const RUNS: [usize; 3] = [100, 10, 1];

#[derive(Debug, Clone)]
pub struct NewEvent {
    /// The same for an event that is sent again.
    pub fingerprint: String,
    pub line: String,
}

#[derive(Debug, Clone)]
pub struct Event {
    /// Grows in the order of commits, with gaps.
    pub id: i64,
    pub line: String,
}

impl Workspace {
    /// Stores all that are new, or none, and says how many.
    pub async fn add_events(&self, mut events: &[NewEvent]) -> Result<usize> {
        let mut transaction = self.begin().await?;
        let mut first = self.next_run(&mut transaction, Counter::Event, events.len()).await?;
        let mut added = 0;
        while let Some(length) = RUNS.into_iter().find(|length| *length <= events.len()) {
            let row = |at| format!("($1, $2 + {at}, {})", places(3 + 2 * at, 2));
            let insert = sqlx::query(AssertSqlSafe(format!(
                "INSERT INTO events (workspace, id, fingerprint, line) VALUES {}
                 ON CONFLICT (fingerprint, workspace) DO NOTHING",
                (0..length).map(row).collect::<Vec<_>>().join(", ")
            )));
            let insert =
                events[..length].iter().fold(insert.bind(&self.id).bind(first), |insert, event| {
                    insert.bind(&event.fingerprint).bind(&event.line)
                });
            added += insert.execute(&mut *transaction).await?.rows_affected() as usize;
            (events, first) = (&events[length..], first + length as i64);
        }
        transaction.commit().await?;
        Ok(added)
    }

    /// No event has a greater id.
    pub async fn last_event_id(&self) -> Result<i64> {
        self.last(Counter::Event).await
    }

    /// The latest `limit` events whose ids lie strictly between the two, the newest first.
    pub async fn events(&self, (after, before): (i64, i64), limit: u32) -> Result<Vec<Event>> {
        let rows = sqlx::query_as(
            "SELECT id, line FROM events WHERE workspace = $1 AND id > $2 AND id < $3
             ORDER BY id DESC LIMIT $4",
        );
        let rows = rows.bind(&self.id).bind(after).bind(before).bind(i64::from(limit));
        let rows = rows.fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|(id, line)| Event { id, line }).collect())
    }
}
