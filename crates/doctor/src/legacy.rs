//! The one file in which early releases of the TypeScript tool kept all their settings.

use std::error::Error;
use std::path::PathBuf;

use interlinked_config::edit::{self, Change, Operation};
use interlinked_config::{Family, File};
use interlinked_install::health::Check;
use interlinked_project::{Project, files, json};
use serde_json::{Map, Value};

use crate::FIX;

pub const NAME: &str = "old-config";
const OLD: &str = ".claude/interlinked-session.json";
/// It may hold more than we know, so it is moved to our folder and not deleted.
const KEPT_AS: &str = "interlinked-session.local.json";
const PERSONAL: File = Family::Config.personal();

/// Each old name, and its key today. An entry of `servers` has the first three.
const KEYS: [(&str, &str); 5] = [
    ("server_url", "server_url"),
    ("workspace_uuid", "workspace_id"),
    ("mcp_prefix", "mcp_prefix"),
    ("agent_name", "agent_name"),
    ("agent_handle", "agent_handle"),
];

pub fn check(project: &Project) -> Option<Check> {
    path(project).symlink_metadata().ok()?;
    let message = format!("{OLD} is no longer read");
    Some(match read(project) {
        Ok(_) => Check::warn(NAME, message, FIX),
        Err(cause) => {
            let fix = format!("copy what you need to {}, and delete it", PERSONAL.name());
            Check::warn(NAME, format!("{message}, and {cause}"), fix)
        }
    })
}

/// A key that already has a value keeps it.
pub fn migrate(project: &Project) -> Result<String, Box<dyn Error>> {
    let old = read(project)?;
    let mut settings = renamed(&old, &KEYS);
    if let Some(servers) = old["servers"].as_object() {
        let entry =
            |(name, server): (&String, _)| (name.clone(), renamed(server, &KEYS[..3]).into());
        settings.insert("servers".into(), Value::Object(servers.iter().map(entry).collect()));
    }
    let keys = KEYS.iter().map(|(_, key)| *key).chain(["servers"]);
    let change = |key| {
        Some(Change { file: PERSONAL, key, operation: Operation::Fill(settings.get(key)?.clone()) })
    };
    edit::apply(project, &keys.filter_map(change).collect::<Vec<_>>())?;

    let kept = project.config_dir.join(KEPT_AS);
    Project::prepare(&project.config_dir)?;
    // Another run may be moving it too.
    if let Some(bytes) = files::read_optional(&path(project))? {
        files::write_private(&kept, &bytes)?;
        std::fs::remove_file(path(project))
            .or_else(|e| if path(project).exists() { Err(e) } else { Ok(()) })?;
    }
    let (personal, kept) = (project.display(&PERSONAL.path(project)), project.display(&kept));
    Ok(format!("copied the settings in {OLD} to {personal}, and moved it to {kept}"))
}

fn path(project: &Project) -> PathBuf {
    project.root.join(OLD)
}

/// Fails with a clause that says why the file is not migrated.
fn read(project: &Project) -> Result<Value, String> {
    let path = path(project);
    // Personal settings need no trust, so this would let a clone name a server.
    if project.is_committed(&path) || project.is_committed(&PERSONAL.path(project)) {
        return Err("it may have come with a clone".into());
    }
    let old = json::read(&path).map_err(|error| error.to_string())?.unwrap_or_default();
    if old.is_object() || old.is_null() { Ok(old) } else { Err("it is not an object".into()) }
}

fn renamed(old: &Value, keys: &[(&str, &str)]) -> Map<String, Value> {
    let text = |name| old[name].as_str().filter(|text| !text.is_empty());
    keys.iter().filter_map(|&(name, key)| Some((key.into(), text(name)?.into()))).collect()
}
