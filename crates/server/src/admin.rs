//! Accounts, as whoever can open the database manages them. No route does any of this.

pub use interlinked_protocol::DEFAULT_WORKSPACE;
use interlinked_store::accounts::{NewLogin, WorkspaceName};
use interlinked_store::{Database, Error, Purpose, Result};
use jiff::SignedDuration;

use crate::{password, secret};

const SHORTEST_PASSWORD: usize = 12;

/// The workspace of that id or name, which is made if there is none.
pub async fn workspace(database: &Database, name: &str) -> Result<WorkspaceName> {
    match database.find_workspace(name).await {
        Err(Error::NoSuch(..)) => {
            database.ensure_workspace(name, &format!("ws_{}", secret::random(16))).await
        }
        found => found,
    }
}

pub fn new_password() -> String {
    secret::random(24)
}

/// What is stored of a password.
pub fn hash_password(password: &str) -> Result<String> {
    if password.chars().count() < SHORTEST_PASSWORD {
        let problem = format!("has fewer than {SHORTEST_PASSWORD} characters");
        return Err(Error::Invalid { what: "password", problem });
    }
    Ok(password::hash(password))
}

#[derive(Debug, Clone, Copy)]
pub struct TokenOrder<'a> {
    pub user: &'a str,
    pub label: &'a str,
    /// The only one that it reaches.
    pub workspace: Option<&'a str>,
    pub purpose: Purpose,
    pub term: SignedDuration,
}

/// The id that revokes it, and the token.
pub async fn create_token(database: &Database, order: TokenOrder<'_>) -> Result<(String, String)> {
    let TokenOrder { user, label, workspace, purpose, term } = order;
    let workspace = match workspace {
        Some(name) => Some(database.find_workspace(name).await?),
        None => None,
    };
    let reached = database.user(user).await?.workspaces;
    if let Some(WorkspaceName { name, .. }) =
        workspace.as_ref().filter(|it| !reached.contains(&it.name))
    {
        return Err(Error::NoSuch("member", format!("{user} in {name}")));
    }
    let (id, (token, stored)) = (secret::random(12), secret::token(purpose, term, "", ""));
    let login = NewLogin { id: &id, user, label, workspace: workspace.as_ref(), client_id: None };
    database.log_in(login, &stored).await?;
    Ok((id, token))
}
