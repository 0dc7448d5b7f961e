//! The marker that `interlinked disable` leaves, which makes the hooks stand down.

use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Project, files, json, trust};

pub const PERSONAL: &str = "guard-disabled.local.json";
pub const TEAM: &str = "guard-disabled.json";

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

    pub fn holds(&self, now: Timestamp) -> bool {
        self.disabled && self.expires_at.is_none_or(|end| now < end)
    }
}

/// The marker in force, and its file. One that is malformed, expired, or committed and not
/// trusted leaves the guard on.
pub fn active(project: &Project, now: Timestamp) -> Option<(PathBuf, Marker)> {
    [PERSONAL, TEAM].into_iter().find_map(|name| {
        let path = project.config_dir.join(name);
        let bytes = files::read_optional(&path).ok()??;
        let marker: Marker = serde_json::from_value(json::parse(&path, &bytes).ok()??).ok()?;
        (marker.holds(now) && trust::admits(project, &path, &bytes)).then_some((path, marker))
    })
}
