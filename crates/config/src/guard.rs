use std::fmt;
use std::path::{Path, PathBuf};

use interlinked_model::Objection;
use interlinked_model::path::tidy;
use interlinked_project::Project;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::load::resolve;
use crate::{Call, CustomRule, Operation, Problem, ProtectedFile, Setting, custom};

/// How people have steered the guard.
#[derive(Debug, Clone)]
pub struct GuardConfig {
    pub enabled: bool,
    pub mode: Mode,
    pub disabled_rules: Vec<String>,
    /// Absolute, and free of symlinks where they exist.
    pub linked_projects: Vec<PathBuf>,
    /// Those that are switched off or cannot be honoured included.
    pub custom_rules: Vec<CustomRule>,
    pub protected_files: Vec<ProtectedFile>,
    /// A rule's id, and a text that exempts a command from it.
    pub exceptions: Vec<(String, String)>,
    /// Where relative paths start.
    pub root: PathBuf,
    /// Where the record is, which the guard protects as its own.
    pub data_dir: PathBuf,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Lenient,
    #[default]
    Balanced,
    Strict,
}

impl Default for GuardConfig {
    fn default() -> Self {
        Self {
            enabled: true,
            mode: Mode::default(),
            disabled_rules: Vec::new(),
            linked_projects: Vec::new(),
            custom_rules: Vec::new(),
            protected_files: Vec::new(),
            exceptions: Vec::new(),
            root: PathBuf::new(),
            data_dir: PathBuf::new(),
        }
    }
}

impl GuardConfig {
    pub(crate) fn new(
        project: &Project,
        settings: &[Setting],
        problems: &mut Vec<Problem>,
    ) -> Self {
        let mut guard = Self {
            mode: Mode::choices(settings).last().map(|(mode, _)| mode).unwrap_or_default(),
            custom_rules: custom::format::rules(project, settings, problems),
            root: project.root.clone(),
            ..Self::default()
        };
        for Setting { key, value, .. } in settings {
            match key.id {
                "guard.enabled" => guard.enabled = value == true,
                "guard.disabled_rules" => guard.disabled_rules.extend(texts(value).map(Into::into)),
                "guard.linked_projects" => guard.linked_projects.extend(texts(value).map(|text| {
                    let path = resolve(project, text);
                    path.canonicalize().unwrap_or(path)
                })),
                "guard.protected_files" => {
                    let parse = |entry| ProtectedFile::new(project, entry);
                    guard.protected_files.extend(items(value).filter_map(parse));
                }
                "guard.extra_exceptions" => {
                    for (id, list) in value.as_object().into_iter().flatten() {
                        guard.exceptions.extend(texts(list).map(|text| (id.clone(), text.into())));
                    }
                }
                _ => {}
            }
        }
        guard
    }

    /// Whether `extra_exceptions` exempts `command` from the rule.
    pub fn is_excepted(&self, rule_id: &str, command: &str) -> bool {
        self.exceptions_to(rule_id).any(|text| command.contains(text))
    }

    /// The entry that forbids `operation` on `path`. One that forbids it outright wins over
    /// one that objects only to secrets.
    pub fn protects(&self, path: &Path, operation: Operation) -> Option<&ProtectedFile> {
        if self.protected_files.is_empty() {
            return None;
        }
        let path = tidy(&self.root.join(path));
        let entries = self.protected_files.iter();
        entries
            .filter(|entry| entry.covers(&self.root, &path, operation))
            .min_by_key(|entry| entry.only_secrets)
    }

    /// What the custom rules have against a call, after `disabled_rules` and the exceptions.
    pub fn objections(&self, call: &Call) -> Vec<Objection> {
        custom::objections(self, call)
    }

    /// The texts that exempt a command from the rule.
    pub fn exceptions_to(&self, rule_id: &str) -> impl Iterator<Item = &str> {
        self.exceptions.iter().filter(move |(id, _)| id == rule_id).map(|(_, text)| text.as_str())
    }
}

impl Mode {
    pub const ALL: [Self; 3] = [Self::Lenient, Self::Balanced, Self::Strict];

    /// The settings of either key that name a mode, the strongest last. `custom` names none.
    pub fn choices(settings: &[Setting]) -> impl Iterator<Item = (Self, &Setting)> {
        let modes = settings.iter().filter(|s| matches!(s.key.id, "guard.mode" | "checks.mode"));
        modes.filter_map(|setting| Some((Self::deserialize(&setting.value).ok()?, setting)))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Lenient => "lenient",
            Self::Balanced => "balanced",
            Self::Strict => "strict",
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

pub(crate) fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub(crate) fn texts(list: &Value) -> impl Iterator<Item = &str> {
    items(list).filter_map(Value::as_str)
}
