//! `verify-suppressions.json`: by file or glob, the checks that do not apply.

use std::path::{Path, PathBuf};

use fast_glob::glob_match;
use interlinked_model::Finding;
use interlinked_project::{Project, json};
use serde_json::Value;

const FILE: &str = "verify-suppressions.json";

#[derive(Debug, Default)]
pub struct Exemptions {
    /// A glob, and a check.
    entries: Vec<(String, String)>,
}

#[derive(Debug, thiserror::Error)]
pub enum ExemptionsError {
    #[error(transparent)]
    Json(#[from] json::Error),
    #[error("in {}, {place} is not an object", path.display())]
    Shape { path: PathBuf, place: String },
    #[error("{} has version {version}, which is not one that we read", path.display())]
    Version { path: PathBuf, version: Value },
}

impl Exemptions {
    /// A file without a `version` has version 1, as the TypeScript tool writes it.
    pub fn load(project: &Project) -> Result<Self, ExemptionsError> {
        let path = project.config_dir.join(FILE);
        let Some(whole) = json::read(&path)? else { return Ok(Self::default()) };
        let misshapen = |place| ExemptionsError::Shape { path: path.clone(), place };
        let mut entries = Vec::new();
        for (glob, checks) in whole.as_object().ok_or_else(|| misshapen("the top level".into()))? {
            match (glob.as_str(), checks) {
                (_, Value::Object(checks)) => {
                    if let Some((check, _)) = checks.iter().find(|(_, why)| !why.is_object()) {
                        return Err(misshapen(format!("{check:?} of {glob:?}")));
                    }
                    let glob = glob.trim_start_matches("./").trim_end_matches('/');
                    entries.extend(checks.keys().map(|check| (glob.to_owned(), check.clone())));
                }
                ("version", version) if *version == 1 => {}
                ("version", version) => {
                    return Err(ExemptionsError::Version { path, version: version.clone() });
                }
                // A remark, such as `$schema` or `_comment`.
                (name, _) if name.starts_with(['$', '_', '/']) => {}
                _ => return Err(misshapen(format!("{glob:?}"))),
            }
        }
        Ok(Self { entries })
    }

    /// A folder covers what lies in it, and a path such as `app/[id]` names itself too.
    pub fn cover(&self, finding: &Finding) -> bool {
        let mut globs = self.entries.iter().filter(|(_, check)| *check == finding.check);
        globs.any(|(glob, _)| {
            Path::new(&finding.file).starts_with(glob) || glob_match(glob, &finding.file)
        })
    }

    pub fn checks(&self) -> impl Iterator<Item = &String> {
        self.entries.iter().map(|(_, check)| check)
    }
}
