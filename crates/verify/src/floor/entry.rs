//! A finding, without its place in its file.

use std::hash::Hash;
use std::path::Path;

use interlinked_model::text::sha256_hex;
use interlinked_model::{Finding, Severity};
use serde::{Deserialize, Serialize};

use crate::sources;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Entry {
    pub file: String,
    check: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    severity: Severity,
    /// Redacted, since the floor is committed and a compiler may quote a secret.
    message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    /// The start of a hash of its line, without white space.
    text: String,
}

impl Entry {
    /// One for each of `findings`, which are sorted by file.
    pub fn all(root: &Path, findings: &[Finding]) -> Vec<Self> {
        let mut entries = Vec::new();
        for findings in findings.chunk_by(|a, b| a.file == b.file) {
            let text = sources::read(root, &findings[0].file).unwrap_or_default();
            let lines: Vec<_> = text.trim_start_matches('\u{feff}').lines().collect();
            let line = |it: &Finding| lines.get((it.line as usize).saturating_sub(1)).copied();
            entries.extend(findings.iter().map(|it| Self::of(it, line(it).unwrap_or_default())));
        }
        entries
    }

    fn of(finding: &Finding, line: &str) -> Self {
        let Finding { check, code, severity, file, message, group, .. } = finding.clone();
        let message = without_line_numbers(&interlinked_secrets::redact(&message));
        let line: String = line.split_whitespace().collect();
        let text = sha256_hex(line.as_bytes())[..8].to_owned();
        Self { file, check, code, severity, message, group, text }
    }

    /// A group stands for its message, which names a twin that may move.
    pub fn key(&self, by_file: bool, by_line: bool) -> impl Hash + Eq {
        let what = (&self.check, &self.code, self.group.as_ref().unwrap_or(&self.message));
        (what, by_file.then_some(&self.file), by_line.then_some(&self.text))
    }

    pub fn moved_to(&self, file: String) -> Self {
        Self { file, ..self.clone() }
    }

    pub fn is_gone(&self, root: &Path) -> bool {
        matches!(root.join(&self.file).try_exists(), Ok(false))
    }

    pub fn finding(&self) -> Finding {
        let Self { file, check, code, severity, message, group, .. } = self.clone();
        Finding { check, code, severity, file, line: 1, column: 1, message, group }
    }
}

/// Some messages name another place, as mypy's "already defined on line 12" does.
fn without_line_numbers(message: &str) -> String {
    let mut parts = message.split("line ");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |all, part| match part.trim_start_matches(|it: char| it.is_ascii_digit()) {
        rest if rest.len() < part.len() => all + "line N" + rest,
        rest => all + "line " + rest,
    })
}
