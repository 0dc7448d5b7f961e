//! Notes that an agent is given when it touches certain files.

use std::path::Path;

use interlinked_model::text::sha256_hex;
use interlinked_project::Project;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::guard::items;
use crate::protected::Globs;
use crate::shape::Shape::{self, Choice, Flag, List, Prose, Record, Text};
use crate::shape::{optional, required};
use crate::{Config, Operation, Source};

pub(crate) const REMINDER: Shape = Record(&[
    required("glob", Text, "From the project's root. With no slash, at any depth."),
    required("message", Text, "What the agent is told."),
    optional("id", Text, "What `reminder remove` takes. Without it, one made from the glob."),
    optional("operations", List(&Choice("Read Write Edit Delete")), "Without it, all but Read."),
    optional(
        "once_per_session",
        Flag,
        "Whether each session is told only once, as it is by default.",
    ),
    optional("created_at", Prose, "For people; it changes nothing."),
    optional("created_by", Prose, "For people; it changes nothing."),
]);

#[derive(Debug, Clone, Serialize)]
pub struct Reminder {
    pub id: String,
    pub glob: String,
    pub message: String,
    pub operations: Vec<Operation>,
    pub once_per_session: bool,
    pub team: bool,
}

impl Config {
    pub fn reminders(&self) -> Vec<Reminder> {
        let lists = self.settings.iter().filter(|it| it.key.id == "guard.file_reminders");
        let entries = lists.flat_map(|list| items(&list.value).map(|entry| (entry, list.source)));
        let is_team = |source| matches!(source, Source::File(file) if !file.is_personal);
        entries.filter_map(|(entry, source)| Reminder::new(entry, is_team(source))).collect()
    }
}

impl Reminder {
    pub fn new(entry: &Value, team: bool) -> Option<Self> {
        use Operation::*;
        let glob = entry["glob"].as_str()?;
        let default_id = || format!("reminder-{}", &sha256_hex(glob.as_bytes())[..8]);
        let operations = Vec::deserialize(&entry["operations"]).ok().filter(|it| !it.is_empty());
        Some(Self {
            id: entry["id"].as_str().map_or_else(default_id, Into::into),
            glob: glob.into(),
            message: entry["message"].as_str()?.into(),
            operations: operations.unwrap_or(vec![Write, Edit, Delete]),
            once_per_session: entry["once_per_session"] != false,
            team,
        })
    }

    pub fn covers(&self, project: &Project, path: &Path, operation: Operation) -> bool {
        self.operations.contains(&operation)
            && Globs::new(project, &self.glob).cover(&project.root, path, operation)
    }
}
