//! What state the index and its model are in, and what to do about it.

use std::fmt;

use interlinked_project::Project;
use interlinked_verify::Unread;

use crate::tree::Tree;
use crate::{Cache, Model, Presence, Result, Settings, Store};

/// Where several hold, the first is reported.
#[derive(Debug, Clone)]
pub enum State {
    Disabled,
    Building,
    Corrupt,
    FormatMismatch,
    ModelMismatch {
        indexed: String,
        wanted: &'static Model,
    },
    ModelMissing(&'static Model),
    ModelCorrupt(&'static Model),
    Absent,
    /// It can still be searched.
    Stale {
        files: usize,
    },
    Current,
}

#[derive(Debug)]
pub struct Status {
    pub state: State,
    pub files: usize,
    pub functions: usize,
    /// New, changed or gone since they were indexed.
    pub changed_files: usize,
    pub not_indexed: Vec<Unread>,
}

impl Status {
    pub fn of(project: &Project, settings: &Settings) -> Result<Self> {
        let (store, model) = (Store::of(project), settings.model);
        let mut status = Self {
            state: State::Current,
            files: 0,
            functions: 0,
            changed_files: 0,
            not_indexed: Vec::new(),
        };
        let index = store.read(model)?;
        if let Ok(index) = &index {
            let tree = Tree::read(project, settings, index)?;
            (status.files, status.functions) = (index.files.len(), index.entries().count());
            status.changed_files = tree.changes(index);
            status.not_indexed = tree.not_indexed(index);
        }
        status.state = match (index, Cache::of(&project.env)?.presence(model)?) {
            _ if !settings.enabled => State::Disabled,
            _ if store.is_building() => State::Building,
            (Ok(_) | Err(State::Absent), Presence::Missing) => State::ModelMissing(model),
            (Ok(_) | Err(State::Absent), Presence::Corrupt) => State::ModelCorrupt(model),
            (Err(state), _) => state,
            (Ok(_), _) if status.changed_files > 0 => State::Stale { files: status.changed_files },
            (Ok(_), _) => State::Current,
        };
        Ok(status)
    }
}

impl State {
    /// Its name in `--json`.
    pub fn id(&self) -> &'static str {
        match self {
            Self::Disabled => "disabled",
            Self::Building => "building",
            Self::Corrupt => "corrupt",
            Self::FormatMismatch => "format-mismatch",
            Self::ModelMismatch { .. } => "model-mismatch",
            Self::ModelMissing(_) => "model-missing",
            Self::ModelCorrupt(_) => "model-corrupt",
            Self::Absent => "absent",
            Self::Stale { .. } => "stale",
            Self::Current => "current",
        }
    }

    pub fn next_step(&self) -> Option<String> {
        Some(match self {
            Self::Current => return None,
            Self::Disabled => "set `enabled` to true in .interlinked/semantic.local.json".into(),
            Self::Building => "wait for `interlinked semantic index` to end".into(),
            Self::ModelMissing(_) | Self::ModelCorrupt(_) => {
                "run `interlinked semantic install`".into()
            }
            Self::Absent | Self::Stale { .. } => "run `interlinked semantic index`".into(),
            Self::Corrupt | Self::FormatMismatch | Self::ModelMismatch { .. } => {
                "run `interlinked semantic index`, which starts it over".into()
            }
        })
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Disabled => f.write_str("semantic search is switched off in this project"),
            Self::Building => f.write_str("the index of functions is being built"),
            Self::Corrupt => f.write_str("the index of functions is damaged"),
            Self::FormatMismatch => {
                f.write_str("the index of functions is in another release's format")
            }
            Self::ModelMismatch { indexed, wanted } => {
                write!(f, "the index of functions was made by {indexed}, not {}", wanted.name)
            }
            Self::ModelMissing(model) => write!(f, "the model {} is not installed", model.name),
            Self::ModelCorrupt(model) => write!(f, "the installed model {} is damaged", model.name),
            Self::Absent => f.write_str("there is no index of functions"),
            Self::Stale { files: 1 } => f.write_str("the index of functions is 1 file behind"),
            Self::Stale { files } => write!(f, "the index of functions is {files} files behind"),
            Self::Current => f.write_str("the index of functions is up to date"),
        }
    }
}
