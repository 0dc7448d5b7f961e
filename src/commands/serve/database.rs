use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{PathBuf, absolute};

use anyhow::{Context, anyhow};
use interlinked_project::Environment;
use interlinked_store::{Database, Error};

use crate::ui::Hint;

/// Keeps a password out of the list of processes.
const VARIABLE: &str = "INTERLINKED_DATABASE_URL";

/// No error quotes a URL, which may hold a password.
pub async fn open(given: Option<&str>, env: &Environment) -> anyhow::Result<Database> {
    let given = given.or(env.get(VARIABLE)).filter(|given| !given.is_empty());
    let path = match given.map(|given| (given, given.split_once("://"))) {
        Some((url, Some(("postgres" | "postgresql", _)))) => {
            let next_step = "check that it runs, and the URL's host, user, password and database";
            return explain(Database::postgres(url).await, "PostgreSQL", next_step);
        }
        Some((_, Some(("sqlite", path))) | (path, None)) => {
            absolute(path.trim_start_matches("sqlite:"))?
        }
        Some((_, Some((scheme, _)))) => {
            return Err(anyhow!("there is no support for {scheme} databases"))
                .hint("give a postgres:// URL, or the path of a SQLite file");
        }
        None => default_path(env)?,
    };
    let next_step = "name a SQLite file, or a new one, in a folder that can be written";
    explain(Database::sqlite(&path).await, &path.display().to_string(), next_step)
}

fn default_path(env: &Environment) -> anyhow::Result<PathBuf> {
    let home = env.home().context("HOME is not set").hint("name a file with --database")?;
    let folder = home.join(".local/state/interlinked/server");
    let made = DirBuilder::new().recursive(true).mode(0o700).create(&folder);
    made.with_context(|| format!("cannot make {}", folder.display()))
        .hint("name a file with --database")?;
    Ok(folder.join("team.sqlite"))
}

fn explain(
    opened: Result<Database, Error>,
    name: &str,
    next_step: &str,
) -> anyhow::Result<Database> {
    let is_too_new = matches!(opened, Err(Error::TooNew(_)));
    let next_step = if is_too_new { "upgrade interlinked; nothing was changed" } else { next_step };
    opened.with_context(|| format!("cannot use {name}")).hint(next_step)
}
