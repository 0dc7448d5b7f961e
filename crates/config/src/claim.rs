//! What each file asks for that needs trust, for `interlinked trust` to show and accept.

use std::io;
use std::path::{Path, PathBuf};

use interlinked_project::stand_down::{self, Marker};
use interlinked_project::{Project, files, json, trust};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::problem::Notes;
use crate::{FILES, File, layer};

pub(crate) const MARKERS: [&str; 2] = [stand_down::TEAM, stand_down::PERSONAL];

/// A file with content that a cloned repository may not apply unasked.
pub struct Claim {
    pub path: PathBuf,
    pub requests: Vec<Request>,
    pub standing: Standing,
    /// What `requests` were read from, so that what is accepted is what was shown.
    bytes: Vec<u8>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Request {
    pub key: &'static str,
    /// Without credentials.
    pub value: Value,
    /// As a clause: "moves the data folder".
    pub effect: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// The person's own, so it applies.
    Uncommitted,
    Trusted,
    Inert,
}

impl Claim {
    pub fn all(project: &Project, now: Timestamp) -> Vec<Self> {
        let read = |path: &Path| files::read_optional(path).ok().flatten();
        let of_file = |&file: &File| Self::of(project, file, &read(&file.path(project))?);
        let of_marker = |name| {
            let path = project.config_dir.join(name);
            Self::of_marker(project, &path, &read(&path)?, now)
        };
        FILES.iter().filter_map(of_file).chain(MARKERS.into_iter().filter_map(of_marker)).collect()
    }

    /// The claim that `file` makes when it holds `bytes`; `None` when they are harmless.
    pub fn of(project: &Project, file: File, bytes: &[u8]) -> Option<Self> {
        let mut unheard = Notes { source: String::new(), problems: &mut Vec::new() };
        let requests =
            layer::of_file(file, bytes, &mut unheard).into_iter().filter_map(|setting| {
                let effect = setting.key.needs_trust(&setting.value)?;
                let value = setting.key.mask(&setting.value);
                Some(Request { key: setting.key.name(), value, effect })
            });
        Self::new(project, &file.path(project), bytes, requests.collect())
    }

    pub fn accept(&self, project: &Project) -> io::Result<()> {
        trust::accept(project, &self.path, &self.bytes)
    }

    fn of_marker(project: &Project, path: &Path, bytes: &[u8], now: Timestamp) -> Option<Self> {
        let marker = Marker::deserialize(json::parse(path, bytes).ok()??).ok()?;
        let request =
            Request { key: "disabled", value: true.into(), effect: "stands the hooks down" };
        Self::new(project, path, bytes, marker.holds(now).then_some(request).into_iter().collect())
    }

    fn new(project: &Project, path: &Path, bytes: &[u8], requests: Vec<Request>) -> Option<Self> {
        if requests.is_empty() {
            return None;
        }
        let standing = if trust::is_accepted(project, path, bytes) {
            Standing::Trusted
        } else if project.is_committed(path) {
            Standing::Inert
        } else {
            Standing::Uncommitted
        };
        Some(Self { path: path.to_owned(), requests, standing, bytes: bytes.to_vec() })
    }
}
