//! Reads single settings out of the clients' own files, whether JSON or TOML.

use std::path::{Path, PathBuf};

use interlinked_clients::Client;
use interlinked_project::{files, json};
use serde_json::Value;
use toml_edit::{DocumentMut, Item};

use crate::places::Places;

/// `name` starts at the project's root, or with `~/` at the client's home.
pub fn locate(places: Places, client: &Client, name: &str) -> PathBuf {
    match name.strip_prefix("~/") {
        Some(rest) => client.in_home(rest, places.home, |name| places.project.env.get(name)),
        None => places.project.root.join(name),
    }
}

/// Null for a file that is absent or cannot be parsed. Of TOML, only tables and flags are kept.
pub fn read(path: &Path) -> Value {
    if path.extension().is_some_and(|end| end == "toml") {
        let document = text(path).parse::<DocumentMut>();
        document.map(|document| flags(document.as_item())).unwrap_or_default()
    } else {
        json::read(path).ok().flatten().unwrap_or_default()
    }
}

pub fn text(path: &Path) -> String {
    let bytes = files::read_optional(path).ok().flatten().unwrap_or_default();
    String::from_utf8_lossy(&bytes).into()
}

/// The value at a dotted key.
pub fn at<'v>(settings: &'v Value, key: &str) -> &'v Value {
    key.split('.').fold(settings, |object, name| &object[name])
}

fn flags(item: &Item) -> Value {
    match item.as_table_like() {
        Some(table) => table.iter().map(|(name, item)| (name, flags(item))).collect(),
        None => item.as_bool().into(),
    }
}
