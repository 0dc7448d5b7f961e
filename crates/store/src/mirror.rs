//! Reading leases: all that are in force, or what has changed since a mirror last asked.

use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Row};

use crate::outbox::from_outbox;
use crate::sql::{Counter, now};
use crate::{Lease, MAX_PAGE, Message, Result, Workspace, check_label};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct LeaseChanges {
    /// Whether to forget every lease before applying these.
    pub starts_over: bool,
    /// Each replaces whatever was known of its path. One that was released has expired.
    pub changed: Vec<Lease>,
    /// Where to go on from.
    pub cursor: i64,
    pub has_more: bool,
}

impl Workspace {
    /// A page of what has changed after `cursor`, or without one, of all that is in force.
    pub async fn lease_changes(
        &self,
        repository: &str,
        cursor: Option<i64>,
    ) -> Result<LeaseChanges> {
        Ok(self.news(repository, cursor, &[]).await?.0)
    }

    /// [`Self::lease_changes`], and the oldest of the outbox that is for any of `recipients`.
    /// Most requests are this, so unless there is mail it is one statement.
    pub async fn news(
        &self,
        repository: &str,
        mut cursor: Option<i64>,
        recipients: &[&str],
    ) -> Result<(LeaseChanges, Vec<Message>)> {
        check_label("repository", Some(repository))?;
        let mut borrowed = self.pollers.borrow(&self.pool).await?;
        let within = &mut borrowed.connection;
        let mut rows = self.ask_for_news(within, repository, cursor, recipients).await?;
        let head = |rows: &[AnyRow], column| rows[0].try_get::<i64, _>(column);
        let present = head(&rows, "present")?;
        // A cursor from the future was given by a database that has since been restored.
        if cursor.take_if(|cursor| *cursor > present).is_some() {
            rows = self.ask_for_news(within, repository, None, recipients).await?;
        }
        let (present, has_mail) = (head(&rows, "present")?, head(&rows, "letter")? != 0);
        let mail = if has_mail { self.outbox_of(within, recipients).await? } else { Vec::new() };
        borrowed.give_back().await;

        rows.retain(|row| row.try_get::<i64, _>("revision").is_ok());
        let last = rows.get(MAX_PAGE as usize - 1);
        let reached = last.map_or(Ok(present), |row| row.try_get("revision"))?;
        let (starts_over, has_more) = (cursor.is_none(), reached < present);
        Ok((
            LeaseChanges { starts_over, changed: Lease::all(rows)?, cursor: reached, has_more },
            mail,
        ))
    }

    /// At least one row, which has no lease if none has changed.
    async fn ask_for_news(
        &self,
        within: &mut AnyConnection,
        repository: &str,
        cursor: Option<i64>,
        recipients: &[&str],
    ) -> Result<Vec<AnyRow>> {
        let recipients = if recipients.is_empty() { &[""] } else { recipients };
        let rows = sqlx::query(AssertSqlSafe(format!(
            "WITH head AS MATERIALIZED (SELECT
                 COALESCE((SELECT last_id FROM counters
                     WHERE workspace = CAST($1 AS TEXT) AND kind = CAST($2 AS TEXT)), 0) AS present,
                 COALESCE((SELECT id {} LIMIT 1), 0) AS letter)
             SELECT head.*, path, agent, owner, checkout, machine, since, expires_at, revision
             FROM head LEFT JOIN leases
                 ON workspace = CAST($1 AS TEXT) AND repository = CAST($3 AS TEXT)
                     AND revision > $4 AND expires_at > $5
             ORDER BY revision LIMIT {MAX_PAGE}",
            from_outbox(6, recipients)
        )));
        let rows = rows.bind(&self.id).bind(Counter::LeaseRevision(repository).kind());
        let rows = rows.bind(repository).bind(cursor.unwrap_or(0));
        let rows = rows.bind(if cursor.is_none() { now() } else { 0 });
        Ok(recipients.iter().fold(rows, |rows, name| rows.bind(*name)).fetch_all(within).await?)
    }

    /// A page of what the agent holds, and of what it held a short while ago, by path.
    pub async fn leases_of(&self, repository: &str, agent: &str) -> Result<Vec<Lease>> {
        check_label("repository", Some(repository))?;
        let rows = sqlx::query(
            "SELECT * FROM leases WHERE workspace = $1 AND agent = $2 AND repository = $3
             ORDER BY expires_at DESC LIMIT $4",
        );
        let rows = rows.bind(&self.id).bind(agent).bind(repository).bind(i64::from(MAX_PAGE));
        let mut leases = Lease::all(rows.fetch_all(&self.pool).await?)?;
        leases.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(leases)
    }
}
