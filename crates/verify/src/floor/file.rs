//! The floor as a team commits it: one JSON value to a line, sorted, with no counts, dates or
//! line numbers. Branches that fix findings in different places then merge by themselves.

use std::path::{Path, PathBuf};

use interlinked_project::{Project, files, json};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Floor;
use super::entry::Entry;

/// Not `.jsonl`, which would make it a log to whatever reads the record.
const FILE: &str = "findings-floor.ndjson";
const VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum FloorError {
    #[error(transparent)]
    Read(#[from] json::Error),
    #[error("cannot parse {}: line {line} {problem}", path.display())]
    Line { path: PathBuf, line: usize, problem: String },
    #[error("{} has version {version}, and we read version {VERSION}", path.display())]
    Version { path: PathBuf, version: Value },
}

impl Floor {
    pub fn path(project: &Project) -> PathBuf {
        project.config_dir.join(FILE)
    }

    /// `None` if the project was never adopted.
    pub fn load(path: &Path) -> Result<Option<Self>, FloorError> {
        let bytes = files::read_optional(path)
            .map_err(|cause| json::Error::Read { path: path.to_owned(), cause })?;
        let Some(bytes) = bytes else { return Ok(None) };
        let (_, text) = json::decode(path, &bytes)?;
        let mut floor = Self::default();
        for (line, text) in (1..).zip(text.lines()).filter(|(_, text)| !text.trim().is_empty()) {
            let bad = |problem| FloorError::Line { path: path.to_owned(), line, problem };
            let Ok(value) = serde_json::from_str::<Value>(text) else {
                let is_conflict = text.starts_with("<<<<<<<");
                let problem = if is_conflict { "starts a merge conflict" } else { "is not JSON" };
                return Err(bad(problem.into()));
            };
            match (value.get("version"), value["adopted"].as_str()) {
                (Some(version), _) if json::is_version(version, VERSION) => {}
                (Some(version), _) => {
                    let (path, version) = (path.to_owned(), version.clone());
                    return Err(FloorError::Version { path, version });
                }
                (None, Some(check)) => drop(floor.adopted.insert(check.to_owned())),
                (None, None) => {
                    let entry = Entry::deserialize(&value);
                    floor.entries.push(entry.map_err(|why| bad(format!("is no entry: {why}")))?);
                }
            }
        }
        floor.entries.sort();
        Ok(Some(floor))
    }

    pub fn save(&self, path: &Path) -> std::io::Result<()> {
        let head = json!({ "version": VERSION, "written_by": "interlinked adopt" });
        let adopted = self.adopted.iter().map(|check| json!({ "adopted": check }));
        let lines =
            [head].into_iter().chain(adopted).chain(self.entries.iter().map(|it| json!(it)));
        // Git may have checked it out with CRLF.
        let was = files::read_optional(path)?.unwrap_or_default();
        let (bom, was) = json::decode(path, &was).unwrap_or_default();
        let end = if was.contains("\r\n") { "\r\n" } else { "\n" };
        let text: String = lines.map(|line| line.to_string() + end).collect();
        files::write_preserving(path, [bom, &text].concat().as_bytes())
    }
}

impl FloorError {
    pub fn next_step(&self) -> &'static str {
        match self {
            Self::Version { .. } => "update interlinked",
            _ => {
                "nothing was changed; restore it from git, or keep either side of a conflict \
                and run `interlinked adopt`"
            }
        }
    }
}
