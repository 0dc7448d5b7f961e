use serde::Serialize;

use crate::sql::now;
use crate::text::check_handle;
use crate::{Database, Error, Result};

#[derive(Debug, Clone, Serialize)]
pub struct User {
    pub name: String,
    pub has_password: bool,
    /// Their names.
    pub workspaces: Vec<String>,
}

impl Database {
    pub async fn add_user(&self, name: &str, password_hash: Option<&str>) -> Result<()> {
        check_handle("user's name", name)?;
        let insert = sqlx::query(
            "INSERT INTO users (name, password_hash, created_at) VALUES ($1, $2, $3)
             ON CONFLICT DO NOTHING",
        );
        let insert = insert.bind(name).bind(password_hash).bind(now());
        match insert.execute(&self.writer).await?.rows_affected() {
            0 => Err(Error::Exists("user", name.into())),
            _ => Ok(()),
        }
    }

    /// Also ends each login that the old password opened.
    pub async fn set_password(&self, name: &str, password_hash: &str) -> Result<()> {
        self.user(name).await?;
        let mut transaction = self.writer.begin().await?;
        let set = sqlx::query("UPDATE users SET password_hash = $2 WHERE name = $1");
        set.bind(name).bind(password_hash).execute(&mut *transaction).await?;
        let end = sqlx::query("DELETE FROM logins WHERE user_name = $1 AND client_id IS NOT NULL");
        end.bind(name).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// What the user's agents wrote stays.
    pub async fn remove_user(&self, name: &str) -> Result<()> {
        self.user(name).await?;
        let mut transaction = self.writer.begin().await?;
        for statement in [
            "DELETE FROM users WHERE name = $1",
            "DELETE FROM members WHERE user_name = $1",
            "DELETE FROM logins WHERE user_name = $1",
        ] {
            sqlx::query(statement).bind(name).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// `None` for a user who has none, and for anything that names no user.
    pub async fn password_hash(&self, name: &str) -> Result<Option<String>> {
        if check_handle("user's name", name).is_err() {
            return Ok(None);
        }
        let hash = sqlx::query_scalar("SELECT password_hash FROM users WHERE name = $1");
        Ok(hash.bind(name).fetch_optional(&self.pool).await?.flatten())
    }

    pub async fn user(&self, name: &str) -> Result<User> {
        check_handle("user's name", name)?;
        let user = self.users_named(Some(name)).await?.pop();
        user.ok_or_else(|| Error::NoSuch("user", name.into()))
    }

    pub async fn users(&self) -> Result<Vec<User>> {
        self.users_named(None).await
    }

    async fn users_named(&self, name: Option<&str>) -> Result<Vec<User>> {
        let rows = sqlx::query_as(
            "SELECT users.name, users.password_hash, workspaces.name FROM users
             LEFT JOIN members ON members.user_name = users.name
             LEFT JOIN workspaces ON workspaces.id = members.workspace
             WHERE $1 IS NULL OR users.name = $1 ORDER BY 1, 3",
        );
        let rows: Vec<(String, Option<String>, Option<String>)> =
            rows.bind(name).fetch_all(&self.pool).await?;
        let users = rows.chunk_by(|a, b| a.0 == b.0).map(|rows| User {
            name: rows[0].0.clone(),
            has_password: rows[0].1.is_some(),
            workspaces: rows.iter().filter_map(|row| row.2.clone()).collect(),
        });
        Ok(users.collect())
    }
}
