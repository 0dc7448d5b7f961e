//! What a person forbids in Cowork, beyond the guard's own rules.

use std::path::{Path, PathBuf};

use interlinked_project::json;
use serde::{Deserialize, Serialize};

use crate::Error;

const SCHEMA: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Policy {
    schema: u32,
    mode: Mode,
    pub(crate) denied_tools: Vec<String>,
    /// As Cowork's tools see them.
    pub(crate) denied_paths: Vec<PathBuf>,
}

/// The TypeScript tool's files name it.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Guard,
}

impl Policy {
    /// Its name in the plugin.
    pub const FILE: &str = "policy.json";

    /// A key that is not understood is an error, since it may have been meant to forbid something.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let policy: Self =
            json::read_as(path)?.ok_or_else(|| Error::unusable(path, "it is missing or empty"))?;
        if policy.schema != SCHEMA {
            let why = format!("it has schema {}, and this release reads {SCHEMA}", policy.schema);
            return Err(Error::unusable(path, why));
        }
        let fault = policy.denied_paths.iter().find_map(|denied| {
            if !denied.is_absolute() {
                Some(format!("{denied:?} does not start with /"))
            } else if denied.to_string_lossy().contains('*') {
                Some(format!("{denied:?} is a pattern; name a file, or a folder for all in it"))
            } else {
                None
            }
        });
        fault.map_or(Ok(policy), |fault| Err(Error::unusable(path, fault)))
    }
}

impl Default for Policy {
    fn default() -> Self {
        Self { schema: SCHEMA, mode: Mode::Guard, denied_tools: vec![], denied_paths: vec![] }
    }
}
