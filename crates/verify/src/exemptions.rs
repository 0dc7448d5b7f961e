//! `verify-suppressions.json`: by file or glob, the checks that do not apply.

use std::path::Path;

use fast_glob::glob_match;
use interlinked_config::glob_fault;
use interlinked_model::Finding;
use interlinked_project::{Project, json};
use serde_json::Value;

const FILE: &str = "verify-suppressions.json";

#[derive(Debug, Default)]
pub struct Exemptions {
    /// A glob, and a check.
    entries: Vec<(String, String)>,
}

impl Exemptions {
    /// A file without a `version` has version 1, as the TypeScript tool writes it.
    pub fn load(project: &Project) -> Result<Self, json::Error> {
        let path = project.config_dir.join(FILE);
        let Some(whole) = json::read_own(&path)? else { return Ok(Self::default()) };
        let invalid = |fault| json::Error::invalid(&path, fault);
        let misshapen = |place: String| invalid(format!("{place} is not an object"));
        let mut entries = Vec::new();
        for (glob, checks) in whole.as_object().ok_or_else(|| misshapen("the top level".into()))? {
            match (glob.as_str(), checks) {
                (_, Value::Object(checks)) => {
                    if let Some((check, _)) = checks.iter().find(|(_, why)| !why.is_object()) {
                        return Err(misshapen(format!("{check:?} of {glob:?}")));
                    }
                    // A file's own name need not be a valid glob.
                    if let Some(fault) =
                        glob_fault(glob).filter(|_| !project.root.join(glob).exists())
                    {
                        return Err(invalid(fault));
                    }
                    let glob = glob.trim_start_matches("./").trim_end_matches('/');
                    entries.extend(checks.keys().map(|check| (glob.to_owned(), check.clone())));
                }
                ("version", version) if json::is_version(version, 1) => {}
                ("version", version) => {
                    return Err(invalid(format!(
                        "it has version {version}, and we read version 1"
                    )));
                }
                (name, _) if json::is_remark(name) => {}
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
