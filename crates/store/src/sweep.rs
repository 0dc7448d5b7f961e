use jiff::SignedDuration;

use crate::sql::after;
use crate::{Database, MAX_TERM, Result};

/// Each statement, and how long after their end its rows go.
const SWEEPS: [(&str, SignedDuration); 5] = [
    ("DELETE FROM receipts WHERE expires_at < $1", SignedDuration::ZERO),
    ("DELETE FROM oauth_clients WHERE expires_at < $1", SignedDuration::ZERO),
    ("DELETE FROM logins WHERE expires_at < $1", SignedDuration::ZERO),
    ("DELETE FROM tokens WHERE expires_at < $1", SignedDuration::ZERO),
    // A mirror that has missed a release for this long has seen the lease run out by itself.
    ("DELETE FROM leases WHERE expires_at < $1", MAX_TERM),
];

impl Database {
    /// Deletes what has expired. No answer depends on when this runs, or on how many run it.
    pub async fn sweep(&self) -> Result<()> {
        for (statement, grace) in SWEEPS {
            sqlx::query(statement).bind(after(-grace)).execute(&self.writer).await?;
        }
        Ok(())
    }
}
