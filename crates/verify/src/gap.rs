use std::fmt;

use interlinked_model::text::printable;
use serde::Serialize;

use crate::Unread;

/// Something that is NOT CHECKED.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Gap {
    /// `None` for all the built-in checks.
    pub check: Option<String>,
    /// The file or folder, unless it is the whole project.
    pub path: Option<String>,
    pub reason: String,
}

impl Gap {
    pub(crate) fn of(check: &str, path: Option<String>, reason: impl fmt::Display) -> Self {
        Self { check: Some(check.to_owned()), path, reason: reason.to_string() }
    }
}

impl From<&Unread> for Gap {
    fn from(Unread { file, reason }: &Unread) -> Self {
        Self { check: None, path: Some(file.clone()), reason: reason.clone() }
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match (&self.check, &self.path) {
            (Some(check), Some(path)) => format!(" {check} in {path}"),
            (Some(what), None) | (None, Some(what)) => format!(" {what}"),
            (None, None) => String::new(),
        };
        f.write_str(&printable(&format!("NOT CHECKED{what}: {}", self.reason)))
    }
}
