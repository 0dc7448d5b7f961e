//! The marker that `interlinked disable` leaves, which makes the hooks stand down.

use std::io;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Project, files, json, trust};

pub const PERSONAL: &str = "guard-disabled.local.json";
pub const TEAM: &str = "guard-disabled.json";
pub const NAMES: [&str; 2] = [PERSONAL, TEAM];

/// The installed wrapper reads this file too, with shell patterns: keep it flat, with times in UTC.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Marker {
    pub disabled: bool,
    #[serde(default)]
    pub scope: String,
    #[serde(default)]
    pub version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Timestamp>,
}

impl Marker {
    /// Its fields, separated by spaces.
    pub const KEYS: &str = "disabled scope version at reason by expires_at";

    pub fn new(at: Timestamp) -> Self {
        let scope = "project".into();
        Self {
            disabled: true,
            scope,
            version: 1,
            at: Some(at),
            reason: None,
            by: None,
            expires_at: None,
        }
    }

    /// Ends it with the second in which `end` lies. The wrapper sees only whole seconds, and would
    /// otherwise honour the marker for a moment after the hook has stopped doing so.
    pub fn until(self, end: Timestamp) -> Self {
        let end = Timestamp::new(end.as_second(), 999_000_000).unwrap_or(end);
        Self { expires_at: Some(end), ..self }
    }

    pub fn holds(&self, now: Timestamp) -> bool {
        self.disabled && self.expires_at.is_none_or(|end| now < end)
    }
}

/// The marker in force, and its file. One that is malformed, expired, or committed and not
/// trusted leaves the guard on.
pub fn active(project: &Project, now: Timestamp) -> Option<(PathBuf, Marker)> {
    NAMES.into_iter().find_map(|name| {
        let path = project.config_dir.join(name);
        let (marker, bytes) = read(&path)?;
        (marker.holds(now) && trust::admits(project, &path, &bytes)).then_some((path, marker))
    })
}

/// The markers whose time is over.
pub fn expired(project: &Project, now: Timestamp) -> impl Iterator<Item = PathBuf> {
    let paths = NAMES.into_iter().map(|name| project.config_dir.join(name));
    paths.filter(move |path| read(path).is_some_and(|(marker, _)| !marker.holds(now)))
}

/// Puts `marker` in force. Whoever writes the team's has accepted it, so committing it does not
/// turn their guard back on.
pub fn write(project: &Project, name: &str, marker: &Marker) -> io::Result<()> {
    let path = project.config_dir.join(name);
    let text = serde_json::to_string_pretty(marker)? + "\n";
    Project::prepare(&project.config_dir)?;
    if name == TEAM {
        trust::accept(project, &path, text.as_bytes())?;
    }
    files::write_private(&path, text.as_bytes())
}

fn read(path: &Path) -> Option<(Marker, Vec<u8>)> {
    let bytes = files::read_optional(path).ok()??;
    Some((serde_json::from_value(json::parse(path, &bytes).ok()??).ok()?, bytes))
}
