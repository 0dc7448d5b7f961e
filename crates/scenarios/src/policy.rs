//! `e2e-policy.json`, which a team commits.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use interlinked_config::glob_fault;
use interlinked_obligations::{Obligation, covers};
use interlinked_project::{Project, json};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::{Case, Error, Tree};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Policy {
    #[serde(default = "first")]
    pub(crate) version: Value,
    pub projects: Vec<Package>,
    #[serde(flatten)]
    pub(crate) unknown: Map<String, Value>,
}

/// What the file calls a project: a folder with scenarios. Its paths and globs start there.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Package {
    pub id: String,
    #[serde(default = "here")]
    pub root: String,
    #[serde(default)]
    pub mode: Mode,
    #[serde(default = "every_gate")]
    pub gates: Vec<Gate>,
    /// Globs for the files that some scenario must cover.
    #[serde(default)]
    pub protected_inputs: Vec<String>,
    /// Ignored folders that the copy links to, such as `node_modules`.
    #[serde(default)]
    pub shared: Vec<String>,
    /// Lines of shell that come before each scenario.
    #[serde(default)]
    pub prepare: Vec<String>,
    pub scenarios: Vec<Scenario>,
    #[serde(flatten)]
    pub(crate) unknown: Map<String, Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scenario {
    pub id: String,
    /// A line of shell, which passes by exiting 0.
    pub command: String,
    /// Globs for its inputs.
    pub affects: Vec<String>,
    /// Counts only in a project whose mode is `required`.
    #[serde(default = "yes")]
    pub required: bool,
    #[serde(flatten)]
    pub(crate) unknown: Map<String, Value>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Advisory,
    Required,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gate {
    Commit,
    Ci,
}

fn first() -> Value {
    1.into()
}

fn here() -> String {
    ".".into()
}

pub(crate) fn every_gate() -> Vec<Gate> {
    vec![Gate::Commit, Gate::Ci]
}

fn yes() -> bool {
    true
}

impl Policy {
    pub fn path(project: &Project) -> PathBuf {
        project.config_dir.join("e2e-policy.json")
    }

    pub fn load(project: &Project) -> Result<Option<Self>, Error> {
        Self::read(&Self::path(project), &project.display(&Self::path(project)))
    }

    /// The one among the files of `tree`.
    pub fn within(project: &Project, tree: &Tree) -> Result<Option<Self>, Error> {
        let path = Self::path(project);
        let Ok(file) = path.strip_prefix(&project.root) else { return Ok(None) };
        Self::read(&tree.root.join(file), &project.display(&path))
    }

    fn read(path: &Path, name: &str) -> Result<Option<Self>, Error> {
        match json::read_own(path)? {
            None if path.exists() => {
                Err(Error::Invalid { file: name.into(), fault: "it is empty".into() })
            }
            value => value.map(|value| Self::parse(value, name)).transpose(),
        }
    }

    /// `file` names it in errors.
    pub fn parse(value: Value, file: &str) -> Result<Self, Error> {
        let invalid = |fault| Error::Invalid { file: file.into(), fault };
        let policy: Self =
            serde_path_to_error::deserialize(value).map_err(|error| invalid(error.to_string()))?;
        policy.fault().map_or(Ok(policy), |fault| Err(invalid(fault)))
    }

    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.projects.iter().flat_map(Package::cases)
    }

    /// One for each of its cases.
    pub fn obligations(&self, tree: &Tree) -> Result<Vec<Obligation>, Error> {
        self.cases().map(|case| case.obligation(tree)).collect()
    }

    /// What `base` required and this does not. A changed command is for a reviewer to judge.
    pub fn weakenings(&self, base: &Self, tree: &Tree) -> Vec<String> {
        let of_case = |then: Case| {
            let now = self.cases().find(|case| case.name() == then.name());
            let how = match now.filter(Case::is_required) {
                None => "is no longer required".into(),
                Some(now)
                    if then.package.gates.iter().any(|it| !now.package.gates.contains(it)) =>
                {
                    "has lost a gate".into()
                }
                Some(now) => {
                    let lost = tree.files().find(|file| then.covers(file) && !now.covers(file))?;
                    format!("no longer covers {lost}")
                }
            };
            Some(format!("{} {how}", then.name()))
        };
        let of_package = |then: &Package| {
            let is_kept = |file| self.projects.iter().any(|now| now.protects(file));
            let lost = tree.files().find(|file| then.protects(file) && !is_kept(file))?;
            Some(format!("{} no longer protects {lost}", then.id))
        };
        let required = base.projects.iter().filter(|package| package.mode == Mode::Required);
        let cases = base.cases().filter(Case::is_required).filter_map(of_case);
        cases.chain(required.filter_map(of_package)).collect()
    }

    fn fault(&self) -> Option<String> {
        let mut names = HashSet::new();
        let mut all = (self.projects.iter().map(|package| package.id.clone()))
            .chain(self.cases().map(|case| case.name()));
        if !json::is_version(&self.version, 1) {
            Some(format!("it is version {}, and only version 1 is known", self.version))
        } else if let Some(name) = all.find(|name| !names.insert(name.clone())) {
            Some(format!("{name} is there twice"))
        } else {
            self.projects.iter().find_map(|it| Some(format!("{} {}", it.id, it.fault()?)))
        }
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self { version: first(), projects: Vec::new(), unknown: Map::new() }
    }
}

impl Package {
    pub fn cases(&self) -> impl Iterator<Item = Case<'_>> {
        self.scenarios.iter().map(|scenario| Case { package: self, scenario })
    }

    /// The protected files that none of its scenarios covers.
    pub fn unmapped<'t>(&self, tree: &'t Tree) -> Vec<&'t str> {
        let is_mapped = |file| self.cases().any(|case| case.covers(file));
        tree.files().filter(|file| self.protects(file) && !is_mapped(file)).collect()
    }

    /// One of its paths or globs, from the root of the whole project.
    pub(crate) fn anchor(&self, path: &str) -> String {
        let parts = [&self.root, path].into_iter().flat_map(|path| path.trim().split('/'));
        parts.filter(|part| !matches!(*part, "" | ".")).collect::<Vec<_>>().join("/")
    }

    fn protects(&self, file: &str) -> bool {
        self.protected_inputs.iter().any(|glob| covers(&self.anchor(glob), file))
    }

    /// Follows its name.
    fn fault(&self) -> Option<String> {
        let globs =
            || self.scenarios.iter().flat_map(|it| &it.affects).chain(&self.protected_inputs);
        let leaves = |path: &&String| {
            Path::new(path)
                .components()
                .any(|it| matches!(it, Component::RootDir | Component::ParentDir))
        };
        let excludes = |glob: &&String| glob.starts_with('!');
        let is_hollow = |it: &&Scenario| it.command.trim().is_empty() || it.affects.is_empty();
        if let Some(path) = globs().chain(&self.shared).chain([&self.root]).find(leaves) {
            Some(format!("names {path}, which is outside its folder"))
        } else if let Some(glob) = globs().find(excludes) {
            Some(format!("has {glob}, which is not a glob for files to include"))
        } else if let Some(fault) = globs().find_map(|glob| glob_fault(glob)) {
            Some(format!("has a bad glob: {fault}"))
        } else if let Some(scenario) = self.scenarios.iter().find(is_hollow) {
            Some(format!("has a scenario, {}, whose `command` or `affects` is empty", scenario.id))
        } else if self.mode == Mode::Required
            && (self.scenarios.is_empty() || self.protected_inputs.is_empty())
        {
            Some("is required, and so needs `scenarios` and `protectedInputs`".into())
        } else {
            None
        }
    }
}
