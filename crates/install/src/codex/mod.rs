//! Codex's own gates, which all stand between an installed hook and a running one.

pub mod features;
pub mod trust;

use std::path::PathBuf;

use interlinked_clients::{CODEX, Scope};

use crate::places::Places;

/// The `config.toml` beside this scope's hooks.
pub fn config_path(places: Places, scope: Scope) -> PathBuf {
    places.settings(&CODEX, scope).with_file_name("config.toml")
}
