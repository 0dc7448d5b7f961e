//! `interlinked-ignore: <id> -- <why>`, read from plain text so that it works in any language.

use interlinked_model::Finding;

const MARKER: &str = "interlinked-ignore:";

/// Whether a comment in `text`, on the finding's line or alone on the line above, names its check
/// and gives a reason.
pub fn is_suppressed(text: &str, finding: &Finding) -> bool {
    Suppressions::of(text).cover(&finding.check, finding.line)
}

/// The suppressions of one file, for asking about many findings.
#[derive(Debug)]
pub struct Suppressions<'a> {
    /// The line that each applies to, in order, and the check.
    entries: Vec<(u32, &'a str)>,
}

impl<'a> Suppressions<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut entries = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            let Some((before, after)) = line.split_once(MARKER) else { continue };
            let Some((checks, reason)) = after.split_once("--").or_else(|| after.split_once('—'))
            else {
                continue;
            };
            // The `*/` or `-->` that closes a comment is no reason.
            if !reason.contains(char::is_alphanumeric) {
                continue;
            }
            let is_alone = !before.contains(char::is_alphanumeric);
            for check in checks.split(',').map(str::trim) {
                entries.push((number, check));
                entries.extend(is_alone.then_some((number + 1, check)));
            }
        }
        entries.sort_unstable();
        Self { entries }
    }

    pub fn cover(&self, check: &str, line: u32) -> bool {
        self.entries.binary_search(&(line, check)).is_ok()
    }
}
