//! Reading leases: all that are in force, or what has changed since a mirror last asked.

use serde::{Deserialize, Serialize};
use sqlx::{AnyConnection, Row};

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
        self.lease_changes_within(&mut *self.pool.acquire().await?, repository, cursor).await
    }

    /// [`Self::lease_changes`], and the oldest of the outbox that is for any of `recipients`.
    /// Most requests are this, and each connection that is taken costs a trip to the database.
    pub async fn news(
        &self,
        repository: &str,
        cursor: Option<i64>,
        recipients: &[&str],
    ) -> Result<(LeaseChanges, Vec<Message>)> {
        let mut connection = self.pool.acquire().await?;
        let leases = self.lease_changes_within(&mut connection, repository, cursor).await?;
        Ok((leases, self.outbox_of(&mut connection, recipients).await?))
    }

    async fn lease_changes_within(
        &self,
        within: &mut AnyConnection,
        repository: &str,
        mut cursor: Option<i64>,
    ) -> Result<LeaseChanges> {
        check_label("repository", Some(repository))?;
        loop {
            let rows = sqlx::query(
                "SELECT last_id, path, agent, owner, checkout, machine, since, expires_at, revision
                 FROM counters LEFT JOIN leases ON leases.workspace = $1 AND repository = $3
                     AND revision > $4 AND expires_at > $5
                 WHERE counters.workspace = $1 AND kind = $2 ORDER BY revision LIMIT $6",
            );
            let (starts_over, kind) = (cursor.is_none(), Counter::LeaseRevision(repository).kind());
            let rows = rows.bind(&self.id).bind(kind).bind(repository).bind(cursor.unwrap_or(0));
            let rows = rows.bind(if starts_over { now() } else { 0 }).bind(i64::from(MAX_PAGE));
            let mut rows = rows.fetch_all(&mut *within).await?;
            let present = rows.first().map_or(Ok(0), |row| row.try_get("last_id"))?;
            // A cursor from the future was given by a database that has since been restored.
            if cursor.take_if(|cursor| *cursor > present).is_some() {
                continue;
            }
            rows.retain(|row| row.try_get::<i64, _>("revision").is_ok());
            let last = rows.get(MAX_PAGE as usize - 1);
            let cursor = last.map_or(Ok(present), |row| row.try_get("revision"))?;
            let has_more = cursor < present;
            return Ok(LeaseChanges { starts_over, changed: Lease::all(rows)?, cursor, has_more });
        }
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
