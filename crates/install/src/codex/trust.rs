//! What the person has approved in Codex. Only read: approving is theirs to do.

use std::path::{Path, PathBuf};

use interlinked_clients::Scope;
use interlinked_model::text::sha256_hex;
use interlinked_project::files::{read_optional, resolve};
use serde_json::json;
use toml_edit::{DocumentMut, Item};

use crate::places::Places;
use crate::survey::Found;

pub struct Trust(DocumentMut);

impl Trust {
    /// A config that cannot be read approves nothing.
    pub fn load(places: Places) -> Self {
        let bytes = read_optional(&super::config_path(places, Scope::User)).ok().flatten();
        Self(bytes.and_then(|it| str::from_utf8(&it).ok()?.parse().ok()).unwrap_or_default())
    }

    /// Codex asks about the folder, then its repository, then a linked worktree's main checkout.
    pub fn covers_project(&self, places: Places) -> bool {
        let mut folders = vec![places.project.root.clone()];
        if let Some(repository) = &places.project.repository {
            folders.push(repository.top.clone());
            folders.extend(super::main_checkout(places.project));
        }
        let level = |folder: &PathBuf| {
            let mut projects = self.0.get("projects")?.as_table_like()?.iter();
            let (_, project) = projects.find(|(path, _)| resolve(Path::new(path)) == *folder)?;
            project.get("trust_level")?.as_str()
        };
        folders.iter().find_map(level) == Some("trusted")
    }

    /// Whether the handler is approved as it stands, and not switched off.
    pub fn covers(&self, file: &Path, found: &Found) -> bool {
        self.state(file, &found.event, found.group, found.position).is_some_and(|state| {
            state.get("trusted_hash").and_then(Item::as_str) == Some(&hash(found))
                && state.get("enabled").and_then(Item::as_bool) != Some(false)
        })
    }

    /// Whether the person has decided anything about the first handler of this group.
    pub fn mentions(&self, file: &Path, event: &str, group: usize) -> bool {
        self.state(file, event, group, 0).is_some()
    }

    fn state(&self, file: &Path, event: &str, group: usize, position: usize) -> Option<&Item> {
        let key = format!("{}:{}:{group}:{position}", file.display(), snake_case(event));
        self.0.get("hooks")?.get("state")?.get(&key)
    }
}

/// Codex 0.169.0 hashes compact JSON with sorted keys and its defaults filled in.
fn hash(found: &Found) -> String {
    let timeout = found.handler["timeout"].as_u64().unwrap_or(600);
    let command = &found.handler["command"];
    let mut definition = json!({
        "event_name": snake_case(&found.event),
        "hooks": [{ "async": false, "command": command, "timeout": timeout, "type": "command" }],
    });
    if let Some(matcher) = &found.matcher {
        definition["matcher"] = matcher.clone();
    }
    format!("sha256:{}", sha256_hex(definition.to_string().as_bytes()))
}

fn snake_case(event: &str) -> String {
    event.chars().fold(String::new(), |mut name, c| {
        if c.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(c.to_ascii_lowercase());
        name
    })
}
