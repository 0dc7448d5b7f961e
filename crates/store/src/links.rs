//! Which commit came of which checkpoint. The checkpoints themselves stay in their checkouts.

use serde::{Deserialize, Serialize};

use crate::sql::now;
use crate::{Result, Workspace, check_label};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CheckpointLink {
    pub checkpoint_id: String,
    pub commit_sha: String,
    pub branch_name: Option<String>,
}

impl Workspace {
    pub async fn link_checkpoint(
        &self,
        repository: &str,
        user: &str,
        link: &CheckpointLink,
    ) -> Result<()> {
        let CheckpointLink { checkpoint_id, commit_sha, branch_name } = link;
        check_label("repository", Some(repository))?;
        check_label("checkpoint's id", Some(checkpoint_id))?;
        check_label("commit", Some(commit_sha))?;
        check_label("branch", branch_name.as_deref())?;
        let insert = sqlx::query(
            "INSERT INTO checkpoint_links
                 (workspace, repository, checkpoint_id, commit_sha, branch, user_name, created_at)
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
        );
        let insert = insert.bind(&self.id).bind(repository).bind(checkpoint_id).bind(commit_sha);
        insert.bind(branch_name).bind(user).bind(now()).execute(&self.writer).await?;
        Ok(())
    }

    pub async fn latest_link(&self, repository: &str) -> Result<Option<CheckpointLink>> {
        check_label("repository", Some(repository))?;
        let row = sqlx::query_as(
            "SELECT checkpoint_id, commit_sha, branch FROM checkpoint_links
             WHERE workspace = $1 AND repository = $2 ORDER BY created_at DESC LIMIT 1",
        );
        let row = row.bind(&self.id).bind(repository).fetch_optional(&self.pool).await?;
        Ok(row.map(|(checkpoint_id, commit_sha, branch_name)| CheckpointLink {
            checkpoint_id,
            commit_sha,
            branch_name,
        }))
    }
}
