//! Logins, and the tokens that stand for them.

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::WorkspaceName;
use crate::sql::{after, now, time};
use crate::{Database, Error, Purpose, Result, check_label};

#[derive(Debug, Clone, Serialize)]
pub struct Login {
    pub id: String,
    pub user: String,
    pub label: String,
    /// The name of the only one that it reaches.
    pub workspace: Option<String>,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
}

#[derive(Debug, Clone, Copy)]
pub struct NewLogin<'a> {
    pub id: &'a str,
    pub user: &'a str,
    pub label: &'a str,
    pub workspace: Option<&'a WorkspaceName>,
    /// What the password was entered for. `None` if an administrator made the token.
    pub client_id: Option<&'a str>,
}

#[derive(Debug, Clone)]
pub struct NewToken {
    pub hash: String,
    pub purpose: Purpose,
    /// What must be shown to redeem it.
    pub binding: String,
    pub term: SignedDuration,
}

/// Whom a token stands for.
#[derive(Debug, Clone)]
pub struct Bearer {
    pub user: String,
    /// All that it reaches, by name.
    pub workspaces: Vec<WorkspaceName>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Redeemed {
    Yes,
    No,
    /// It had been used, so two parties have it, and this login is now revoked.
    Again(String),
}

impl Database {
    pub async fn log_in(&self, login: NewLogin<'_>, token: &NewToken) -> Result<()> {
        let NewLogin { id, user, label, workspace, client_id } = login;
        check_label("label", Some(label))?;
        let mut transaction = self.writer.begin().await?;
        let insert = sqlx::query(
            "INSERT INTO logins (id, user_name, label, workspace, client_id, created_at, expires_at)
             SELECT $1, name, $3, $4, $5, $6, $6 FROM users WHERE name = $2",
        );
        let insert = insert.bind(id).bind(user).bind(label).bind(workspace.map(|it| &*it.id));
        if insert.bind(client_id).bind(now()).execute(&mut *transaction).await?.rows_affected() == 0
        {
            return Err(Error::NoSuch("user", user.into()));
        }
        let keep = sqlx::query("UPDATE oauth_clients SET expires_at = NULL WHERE id = $1");
        keep.bind(client_id).execute(&mut *transaction).await?;
        add_token(&mut transaction, id, token).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn bearer(&self, hash: &str, purpose: Purpose) -> Result<Option<Bearer>> {
        let rows = sqlx::query_as(
            "SELECT logins.user_name, workspaces.id, workspaces.name FROM tokens
             JOIN logins ON logins.id = tokens.login
             LEFT JOIN members ON members.user_name = logins.user_name
                 AND members.workspace = COALESCE(logins.workspace, members.workspace)
             LEFT JOIN workspaces ON workspaces.id = members.workspace
             WHERE tokens.hash = CAST($1 AS TEXT) AND tokens.purpose = CAST($2 AS TEXT)
                 AND tokens.expires_at > $3",
        );
        let rows: Vec<(String, Option<String>, Option<String>)> =
            rows.bind(hash).bind(purpose.as_str()).bind(now()).fetch_all(&self.pool).await?;
        let Some(user) = rows.first().map(|row| row.0.clone()) else { return Ok(None) };
        let reached = rows.into_iter().filter_map(|(_, id, name)| id.zip(name));
        let mut workspaces: Vec<_> = reached.map(|(id, name)| WorkspaceName { id, name }).collect();
        workspaces.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Some(Bearer { user, workspaces }))
    }

    /// Trades a code or a refresh token for its successors. Each can be traded once.
    pub async fn redeem(
        &self,
        (hash, purpose, binding): (&str, Purpose, &str),
        successors: &[NewToken],
    ) -> Result<Redeemed> {
        let mut transaction = self.writer.begin().await?;
        // Zero marks the first use for as long as the row is locked.
        let row = sqlx::query_as(
            "UPDATE tokens SET used_at = COALESCE(used_at, 0)
             WHERE hash = $1 AND purpose = $2 AND binding = $3 AND expires_at > $4
                 AND login IN (SELECT id FROM logins)
             RETURNING login, used_at",
        );
        let row = row.bind(hash).bind(purpose.as_str()).bind(binding).bind(now());
        let row: Option<(String, i64)> = row.fetch_optional(&mut *transaction).await?;
        let Some((login, used_at)) = row else { return Ok(Redeemed::No) };
        if used_at != 0 {
            transaction.rollback().await?;
            self.end_login(&login).await?;
            return Ok(Redeemed::Again(login));
        }
        let mark = sqlx::query("UPDATE tokens SET used_at = $2 WHERE hash = $1");
        mark.bind(hash).bind(now()).execute(&mut *transaction).await?;
        for token in successors {
            add_token(&mut transaction, &login, token).await?;
        }
        transaction.commit().await?;
        Ok(Redeemed::Yes)
    }

    /// Whether there was one.
    pub async fn end_login(&self, id: &str) -> Result<bool> {
        let delete = sqlx::query("DELETE FROM logins WHERE id = $1").bind(id);
        Ok(delete.execute(&self.writer).await?.rows_affected() > 0)
    }

    pub async fn end_login_of_token(&self, hash: &str) -> Result<()> {
        let delete =
            sqlx::query("DELETE FROM logins WHERE id = (SELECT login FROM tokens WHERE hash = $1)");
        Ok(delete.bind(hash).execute(&self.writer).await.map(drop)?)
    }

    /// Those in force, oldest first.
    pub async fn logins(&self) -> Result<Vec<Login>> {
        let rows = sqlx::query(
            "SELECT logins.*, workspaces.name AS workspace_name FROM logins
             LEFT JOIN workspaces ON workspaces.id = logins.workspace
             WHERE logins.expires_at > $1 ORDER BY logins.created_at",
        );
        rows.bind(now()).fetch_all(&self.pool).await?.iter().map(Login::of).collect()
    }
}

/// A login lasts as long as its longest token.
async fn add_token(within: &mut AnyConnection, login: &str, token: &NewToken) -> Result<()> {
    let end = after(token.term);
    let insert = sqlx::query(
        "INSERT INTO tokens (hash, login, purpose, binding, expires_at) VALUES ($1, $2, $3, $4, $5)",
    );
    let insert = insert.bind(&token.hash).bind(login).bind(token.purpose.as_str());
    insert.bind(&token.binding).bind(end).execute(&mut *within).await?;
    let extend = sqlx::query("UPDATE logins SET expires_at = $2 WHERE id = $1 AND expires_at < $2");
    Ok(extend.bind(login).bind(end).execute(within).await.map(drop)?)
}

impl Login {
    fn of(row: &AnyRow) -> Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            user: row.try_get("user_name")?,
            label: row.try_get("label")?,
            workspace: row.try_get("workspace_name")?,
            created_at: time(row.try_get("created_at")?)?,
            expires_at: time(row.try_get("expires_at")?)?,
        })
    }
}
