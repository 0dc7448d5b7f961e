use std::path::{Path, PathBuf};

use interlinked_clients::{Client, Scope};
use serde::Serialize;

use crate::places::Places;

/// What installing or uninstalling does for one client.
#[derive(Debug, Clone, Serialize)]
pub struct Outcome {
    pub runner: &'static str,
    #[serde(skip)]
    pub title: &'static str,
    pub scope: Scope,
    pub settings_path: PathBuf,
    /// How many entries the file has afterwards.
    pub events: usize,
    pub changed: bool,
    /// The files that lose their entries.
    pub removed_from: Vec<PathBuf>,
    /// The file in which Codex's hooks are switched on.
    pub repaired: Option<PathBuf>,
    /// Whether entries of the TypeScript tool are replaced or removed.
    pub took_over: bool,
    /// Whether a personal path goes into a file that git tracks.
    pub is_tracked: bool,
    /// Bridges that stay because someone has edited them.
    pub left_edited: Vec<PathBuf>,
    /// The other projects for whose sake the entries in the home stay.
    pub left_for: Vec<PathBuf>,
}

impl Outcome {
    pub(super) fn new(places: Places, client: &Client, scope: Scope) -> Self {
        Self {
            runner: client.id,
            title: client.title,
            scope,
            settings_path: places.settings(client, scope),
            events: 0,
            changed: false,
            removed_from: Vec::new(),
            repaired: None,
            took_over: false,
            is_tracked: false,
            left_edited: Vec::new(),
            left_for: Vec::new(),
        }
    }

    pub(super) fn note_removal(&mut self, path: &Path, was_typescript: bool) {
        self.took_over |= was_typescript;
        self.changed = true;
        self.removed_from.push(path.to_owned());
    }
}
