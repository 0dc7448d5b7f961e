use serde::{Deserialize, Serialize};

use crate::sql::now;
use crate::text::check_handle;
use crate::{Database, Error, Result, Workspace};

/// A request may give either. No name looks like an id, which has an underscore.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WorkspaceName {
    pub id: String,
    pub name: String,
}

impl WorkspaceName {
    pub fn is(&self, wanted: &str) -> bool {
        self.id == wanted || self.name == wanted
    }
}

impl Workspace {
    pub async fn has_member(&self, user: &str) -> Result<bool> {
        let row =
            sqlx::query("SELECT workspace FROM members WHERE user_name = $1 AND workspace = $2");
        Ok(row.bind(user).bind(&self.id).fetch_optional(&self.pool).await?.is_some())
    }
}

impl Database {
    /// The workspace called `name`. If there is none, it is made with `new_id`.
    pub async fn ensure_workspace(&self, name: &str, new_id: &str) -> Result<WorkspaceName> {
        check_handle("workspace's name", name)?;
        let insert = sqlx::query(
            "INSERT INTO workspaces (id, name, created_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        );
        insert.bind(new_id).bind(name).bind(now()).execute(&self.writer).await?;
        self.find_workspace(name).await
    }

    pub async fn find_workspace(&self, wanted: &str) -> Result<WorkspaceName> {
        let found = self.workspaces().await?.into_iter().find(|workspace| workspace.is(wanted));
        found.ok_or_else(|| Error::NoSuch("workspace", wanted.into()))
    }

    /// By name.
    pub async fn workspaces(&self) -> Result<Vec<WorkspaceName>> {
        let rows = sqlx::query_as("SELECT id, name FROM workspaces ORDER BY name");
        let rows = rows.fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|(id, name)| WorkspaceName { id, name }).collect())
    }

    /// The member's own names become theirs, without the mail of whoever used them before.
    pub async fn join(&self, user: &str, workspace: &WorkspaceName) -> Result<()> {
        self.user(user).await?;
        let mut transaction = self.writer.begin().await?;
        let insert = sqlx::query(
            "INSERT INTO members (user_name, workspace) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        );
        insert.bind(user).bind(&workspace.id).execute(&mut *transaction).await?;
        let take_over = sqlx::query(
            "UPDATE agents SET owner = $1, owned_since = $3, summary = NULL
             WHERE workspace = $2 AND owner NOT IN ($1, '')
                 AND substr('@' || name, length(name) - length($1) + 1) = '@' || $1",
        );
        take_over.bind(user).bind(&workspace.id).bind(now()).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    pub async fn leave(&self, user: &str, workspace: &WorkspaceName) -> Result<()> {
        let delete = sqlx::query("DELETE FROM members WHERE user_name = $1 AND workspace = $2");
        match delete.bind(user).bind(&workspace.id).execute(&self.writer).await?.rows_affected() {
            0 => Err(Error::NoSuch("member", format!("{user} in {}", workspace.name))),
            _ => Ok(()),
        }
    }
}
