//! Reads one layer, a file or the environment, into settings.

use std::fmt;
use std::path::Path;

use interlinked_project::{Environment, json};
use serde_json::Value;

use crate::problem::{Notes, Problem, Severity};
use crate::shape::Place;
use crate::{Family, File, KEYS, Key};

/// The hook parses every file on every call.
const MAX_FILE: usize = 4 << 20;

/// A valid value that one layer gives to one key.
#[derive(Clone)]
pub struct Setting {
    pub key: &'static Key,
    pub value: Value,
    pub source: Source,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    File(File),
    Variable(&'static str),
}

impl fmt::Debug for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {} ({})", self.key.id, self.key.mask(&self.value), self.source)
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(file) => f.pad(&file.name()),
            Self::Variable(name) => f.pad(name),
        }
    }
}

/// All that `bytes` set, trusted or not.
pub(crate) fn of_file(file: File, bytes: &[u8], notes: &mut Notes) -> Vec<Setting> {
    if bytes.len() > MAX_FILE {
        notes.ignore_file(None, "it is larger than 4 MiB");
        return Vec::new();
    }
    match json::parse(Path::new(""), bytes) {
        Ok(Some(Value::Object(members))) => {
            let members = members.into_iter();
            return members.filter_map(|(name, value)| member(file, &name, value, notes)).collect();
        }
        Ok(Some(_)) => notes.ignore_file(None, "expected an object, `{ … }`"),
        Ok(None) => {}
        Err(error) => notes.broken(&error),
    }
    Vec::new()
}

fn member(file: File, name: &str, value: Value, notes: &mut Notes) -> Option<Setting> {
    if value.is_null() || json::is_remark(name) {
        return None;
    }
    let Some(key) = KEYS.iter().find(|key| key.family == file.family && key.name() == name) else {
        stray(file, name, &value, notes);
        return None;
    };
    if key.is_secret() && !file.is_personal {
        let message = "a credential belongs in config.local.json, which git ignores; it is ignored";
        notes.add(Severity::Invalid, name, message);
        return None;
    }
    let value = key.shape.salvage(value, Place::Key(name), notes)?;
    Some(Setting { key, value, source: Source::File(file) })
}

/// Names a key that is not in the table for this file.
fn stray(file: File, name: &str, value: &Value, notes: &mut Notes) {
    if name == "version" {
        if !json::is_version(value, 1) {
            notes.add(Severity::Unsupported, name, "only version 1 is known; it is read as that");
        }
    } else if file.family.unsupported().any(|unsupported| unsupported == name) {
        notes.add(Severity::Unsupported, name, "not supported; it is ignored");
    } else if let Some(key) = KEYS.iter().find(|key| key.name() == name) {
        let home = File { family: key.family, ..file }.name();
        notes.add(Severity::Unknown, name, format!("this key belongs in {home}; it is ignored"));
    } else if file.family != Family::Distilled {
        // What wrote the distilled file keeps its own notes there.
        notes.unknown(
            name,
            name,
            KEYS.iter().filter(|key| key.family == file.family).map(Key::name),
        );
    }
}

pub(crate) fn of_environment(env: &Environment, problems: &mut Vec<Problem>) -> Vec<Setting> {
    let setting = |key: &'static Key| {
        let (name, text) = key.variables.iter().find_map(|&name| Some((name, env.get(name)?)))?;
        let mut notes = Notes { source: name.into(), problems };
        let value = key.shape.salvage(text.into(), Place::Key(""), &mut notes)?;
        Some(Setting { key, value, source: Source::Variable(name) })
    };
    KEYS.iter().filter_map(setting).collect()
}
