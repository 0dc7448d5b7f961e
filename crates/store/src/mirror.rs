//! Reading leases: all that are in force, or what has changed since a mirror last asked.

use serde::{Deserialize, Serialize};
use sqlx::Row;

use crate::sql::{Counter, now};
use crate::{Lease, MAX_PAGE, Result, Workspace, check_label};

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
        check_label("repository", Some(repository))?;
        let present = self.last(Counter::LeaseRevision(repository)).await?;
        // A cursor from the future was given by a database that has since been restored.
        let cursor = cursor.filter(|cursor| (0..=present).contains(cursor));
        let starts_over = cursor.is_none();
        if cursor.unwrap_or(0) == present {
            return Ok(LeaseChanges { starts_over, cursor: present, ..LeaseChanges::default() });
        }
        let rows = sqlx::query(
            "SELECT * FROM leases WHERE workspace = $1 AND repository = $2
             AND revision > $3 AND revision <= $4 AND expires_at > $5 ORDER BY revision LIMIT $6",
        );
        let rows = rows.bind(&self.id).bind(repository).bind(cursor.unwrap_or(0)).bind(present);
        let rows = rows.bind(if starts_over { now() } else { 0 }).bind(i64::from(MAX_PAGE));
        let rows = rows.fetch_all(&self.pool).await?;
        let cursor = match rows.get(MAX_PAGE as usize - 1) {
            Some(last) => last.try_get("revision")?,
            None => present,
        };
        let has_more = cursor < present;
        Ok(LeaseChanges { starts_over, changed: Lease::all(rows)?, cursor, has_more })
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
