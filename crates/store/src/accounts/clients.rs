//! Programs that have registered for OAuth.

use jiff::SignedDuration;

use crate::sql::after;
use crate::{Database, Result, check_label};

/// Anybody may register, so one that nobody logs in with is forgotten.
const TRIAL: SignedDuration = SignedDuration::from_hours(24);

#[derive(Debug, Clone)]
pub struct OauthClient {
    pub id: String,
    /// What it calls itself.
    pub name: String,
    /// None has a line break.
    pub redirect_uris: Vec<String>,
}

impl Database {
    pub async fn register(&self, client: &OauthClient) -> Result<()> {
        check_label("client's name", Some(&client.name))?;
        let insert = sqlx::query(
            "INSERT INTO oauth_clients (id, name, redirect_uris, expires_at) VALUES ($1, $2, $3, $4)",
        );
        let insert = insert.bind(&client.id).bind(&client.name);
        insert
            .bind(client.redirect_uris.join("\n"))
            .bind(after(TRIAL))
            .execute(&self.writer)
            .await?;
        Ok(())
    }

    pub async fn oauth_client(&self, id: &str) -> Result<Option<OauthClient>> {
        if check_label("client's id", Some(id)).is_err() {
            return Ok(None);
        }
        let row = sqlx::query_as("SELECT name, redirect_uris FROM oauth_clients WHERE id = $1");
        let row: Option<(String, String)> = row.bind(id).fetch_optional(&self.pool).await?;
        Ok(row.map(|(name, uris)| OauthClient {
            id: id.into(),
            name,
            redirect_uris: uris.lines().map(Into::into).collect(),
        }))
    }
}
