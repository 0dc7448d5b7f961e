//! Claude Code's login for one server, which is read only when the person asks.

use std::path::PathBuf;

use interlinked_project::{Environment, json};
use jiff::Timestamp;
use serde_json::Value;

use crate::{Address, Error, Login, Result};

impl Login {
    /// Takes the access token alone. Using the refresh token would end Claude Code's own login.
    pub fn from_claude(server: &Address, env: &Environment) -> Result<Self> {
        let folder = env.get("CLAUDE_CONFIG_DIR").map(PathBuf::from);
        let folder = folder.or_else(|| Some(env.home()?.join(".claude")));
        let path = folder.unwrap_or_else(|| "~/.claude".into()).join(".credentials.json");
        let file = json::read(&path).map_err(|error| Error::NoLogin(error.to_string()))?;
        let file = file.unwrap_or_default();

        let login = |entry: &Value| {
            entry["serverUrl"].as_str()?.parse().ok().filter(|it: &Address| it == server)?;
            let end =
                entry["expiresAt"].as_i64().and_then(|it| Timestamp::from_millisecond(it).ok());
            let login = Self::of_token(server, entry["accessToken"].as_str()?).ok()?;
            Some(Self { expires_at: end, is_borrowed: true, ..login })
        };
        let end = |login: &Self| login.expires_at.unwrap_or(Timestamp::MAX);
        let entries = file["mcpOAuth"].as_object().into_iter().flat_map(|all| all.values());
        let latest = entries.filter_map(login).max_by_key(end);
        latest.filter(|login| end(login) > Timestamp::now()).ok_or_else(|| {
            Error::NoLogin(format!("{} has no current login for {server}", path.display()))
        })
    }
}
