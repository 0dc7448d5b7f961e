//! How people have steered the checks of an edit.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use interlinked_model::Severity;
use interlinked_project::Project;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::protected::Globs;
use crate::shape::Shape::{self, Amount, Choice, Flag, List, Prose, Record, Text};
use crate::shape::optional;
use crate::{Config, Operation};

pub(crate) const QUALITY_CHECK: Shape = Record(&[
    optional("enabled", Flag, "Whether it runs."),
    optional("command", Text, "A line of shell, to which the changed files are added."),
    optional("file_types", List(&Text), "How the names of its files end, such as `.lua`."),
    optional("timeout_ms", Amount, "How long one run may take."),
    optional("severity", Choice("error warning"), "What each of its findings counts as."),
    optional("description", Prose, "For people; it changes nothing."),
]);

/// Other people's code, and what a build makes, in projects that do not have git ignore it.
const NEVER_CHECKED: &str = "node_modules|vendor|third_party|.venv|venv|site-packages|*.min.js";

/// What `quality_checks` says of one check.
#[derive(Debug, Clone, Default, Deserialize)]
pub struct QualityCheck {
    pub enabled: Option<bool>,
    pub command: Option<String>,
    pub file_types: Option<Vec<String>>,
    timeout_ms: Option<f64>,
    pub severity: Option<Severity>,
}

/// The files that no check reports on.
#[derive(Debug, Clone)]
pub struct SkipPaths {
    root: PathBuf,
    globs: Vec<Globs>,
}

impl Config {
    /// By id. A personal entry changes only those fields of the team's that it names.
    pub fn quality_checks(&self) -> BTreeMap<String, QualityCheck> {
        let mut merged = BTreeMap::<String, Map<_, _>>::new();
        let layers = self.settings.iter().filter(|it| it.key.id == "guard.quality_checks");
        for (id, fields) in layers.filter_map(|layer| layer.value.as_object()).flatten() {
            let fields = fields.as_object().into_iter().flatten();
            merged
                .entry(id.clone())
                .or_default()
                .extend(fields.map(|(k, v)| (k.clone(), v.clone())));
        }
        let read = |(id, fields)| Some((id, serde_json::from_value(Value::Object(fields)).ok()?));
        merged.into_iter().filter_map(read).collect()
    }

    /// How long one run of a checker may take, unless its own entry says otherwise.
    pub fn check_budget(&self) -> Duration {
        Duration::from_secs(match self.text("mode") {
            Some("budget") => 30,
            Some("ci") => 60,
            _ => 50,
        })
    }

    pub fn skip_paths(&self, project: &Project) -> SkipPaths {
        let globs = self.texts("skip_paths").into_iter().chain([NEVER_CHECKED]);
        let globs = globs.map(|glob| Globs::new(project, glob)).collect();
        SkipPaths { root: project.root.clone(), globs }
    }
}

impl QualityCheck {
    pub fn timeout(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.timeout_ms? / 1000.0).ok()
    }
}

impl SkipPaths {
    /// `file` is absolute, or from the project's root.
    pub fn covers(&self, file: impl AsRef<Path>) -> bool {
        let path = self.root.join(file);
        self.globs.iter().any(|globs| globs.cover(&self.root, &path, Operation::Edit))
    }
}
