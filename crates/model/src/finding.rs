use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::printable;

/// One thing that a check has against a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// The check's id, such as `typescript` or `focused_tests`.
    pub check: String,
    /// The tool's own name for the rule, such as `TS2322`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    pub severity: Severity,
    /// From the project's root.
    pub file: String,
    /// From 1, like the column.
    pub line: u32,
    pub column: u32,
    pub message: String,
    /// Names a finding that spans several places, and stays the same when they move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Warning,
    /// The code does not build, or does not parse.
    Error,
}

impl Finding {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// One line, in the form that editors and agents know from compilers.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { check, severity, line, column, .. } = self;
        let code = self.code.as_ref().map(|code| format!(" {code}")).unwrap_or_default();
        let text =
            format!("{}:{line}:{column}: {severity} [{check}{code}] {}", self.file, self.message);
        f.write_str(&printable(&text))
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}
