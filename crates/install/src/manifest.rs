//! The record of what is installed, in the TypeScript tool's format.
//!
//! No path in it is ever written to: settings files are derived from the runner and the scope.

use std::path::{Path, PathBuf};

use interlinked_clients::{Client, Scope, wrapper};
use interlinked_project::json;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::Error;
use crate::originals::Originals;
use crate::places::Places;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    schema_version: Version,
    pub entries: Vec<Entry>,
    /// Whether it came with a clone, so that its programs are not to be run.
    #[serde(skip)]
    pub is_foreign: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub runner: String,
    pub scope: Scope,
    pub settings_path: PathBuf,
    pub added_paths: Vec<String>,
    pub binary_path: PathBuf,
    pub installed_at: String,
    pub schema_version: Version,
    #[serde(default)]
    pub post_install: PostInstall,
    /// A bridge's `artifact_kind` and `artifact_sha256`, and whatever else a row came with.
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Version {
    #[default]
    #[serde(rename = "1")]
    One,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PostInstall {
    #[default]
    Ok,
    Failed,
}

impl Manifest {
    pub fn path(places: Places) -> PathBuf {
        places.project.config_dir.join(wrapper::MANIFEST)
    }

    /// An absent manifest is empty; one bad row makes the whole corrupt.
    pub fn load(places: Places) -> Result<Self, Error> {
        let path = Self::path(places);
        if path.symlink_metadata().is_err() {
            return Ok(Self::default());
        }
        let corrupt = |problem: String| Error::Manifest { path: path.clone(), problem };
        let value = json::read(&path).map_err(|error| match error {
            json::Error::Syntax { .. } => corrupt(error.cause()),
            other => other.into(),
        })?;
        let value = value.ok_or_else(|| corrupt("it is empty".into()))?;
        let mut manifest: Self =
            serde_json::from_value(value).map_err(|error| corrupt(error.to_string()))?;
        for (at, entry) in manifest.entries.iter().enumerate() {
            let is_repeat = manifest.entries[..at].iter().any(|other| other.runner == entry.runner);
            if let Some(problem) = is_repeat.then_some("is repeated").or(entry.problem(places)) {
                return Err(corrupt(format!("the entry for {:?} {problem}", entry.runner)));
            }
        }
        if places.project.is_committed(&path) && !Originals::exist(places.project) {
            manifest.is_foreign = true;
            manifest.entries.retain(|entry| entry.scope != Scope::User);
        }
        Ok(manifest)
    }

    pub fn entry(&self, client: &Client) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.runner == client.id)
    }

    /// Adds or replaces a row. One that differs only in its time stays as it is. A manifest from a
    /// clone becomes the person's own, and loses the programs that it named.
    pub fn record(&mut self, entry: Entry) {
        if std::mem::take(&mut self.is_foreign) {
            self.entries
                .iter_mut()
                .for_each(|other| other.binary_path.clone_from(&entry.binary_path));
        }
        match self.entries.iter_mut().find(|old| old.runner == entry.runner) {
            Some(old)
                if *old == Entry { installed_at: old.installed_at.clone(), ..entry.clone() } => {}
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
    }
}

impl Entry {
    pub fn client(&self) -> Option<&'static Client> {
        Client::named(&self.runner).filter(|client| client.id == self.runner)
    }

    pub fn bridge_sha256(&self) -> Option<&str> {
        self.rest.get("artifact_sha256")?.as_str()
    }

    fn problem(&self, places: Places) -> Option<&'static str> {
        let is_prototype = |part: &str| matches!(part, "__proto__" | "constructor" | "prototype");
        let text = |key: &str| self.rest.get(key).map(Value::as_str);
        let is_artifact_valid = match text("artifact_kind") {
            None | Some(Some("json-settings")) => true,
            Some(Some("managed-file")) => text("artifact_sha256").flatten().is_some(),
            Some(_) => false,
        };
        if self.client().is_none() {
            Some("names an unknown runner")
        } else if self.added_paths.iter().any(|path| path.split(['.', '[', ']']).any(is_prototype))
        {
            Some("has an invalid `added_paths`")
        } else if !is_artifact_valid {
            Some("has an invalid `artifact_kind` or no `artifact_sha256`")
        } else if !self.binary_path.is_absolute() {
            Some("has a relative `binary_path`")
        } else if self.client().is_some_and(|client| !self.names_settings_of(client, places)) {
            Some("has a `settings_path` that is not that client's file")
        } else {
            None
        }
    }

    /// Only the end of the path has to fit, since a checkout may be moved or copied.
    fn names_settings_of(&self, client: &Client, places: Places) -> bool {
        client.files_in(self.scope).any(|file| {
            self.settings_path == places.locate(client, file)
                || self.settings_path.ends_with(file.path)
                // A variable may have moved the folder when the row was written.
                || self.scope == Scope::User
                    && self.settings_path.file_name() == Path::new(file.path).file_name()
        })
    }
}
