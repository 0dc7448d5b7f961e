//! Codex's own gates, which all stand between an installed hook and a running one.

pub mod features;
pub mod health;
pub mod trust;

use std::path::PathBuf;

use interlinked_clients::{CODEX, Scope};
use interlinked_project::Project;

use crate::places::Places;

/// The `config.toml` beside this scope's hooks.
pub fn config_path(places: Places, scope: Scope) -> PathBuf {
    places.settings(&CODEX, scope).with_file_name("config.toml")
}

/// The same project in the main checkout, if this is a linked worktree. Codex 0.169.0 reads a
/// project's hooks from there, provided that the worktree has a `.codex` folder at all.
pub fn main_checkout(project: &Project) -> Option<PathBuf> {
    let repository = project.repository.as_ref()?;
    let common = repository.common_dir();
    let top =
        common.parent().filter(|_| common != repository.git_dir && common.ends_with(".git"))?;
    Some(top.iter().chain(project.root.strip_prefix(&repository.top).ok()?).collect())
}
