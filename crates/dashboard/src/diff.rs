//! The lines in which two versions of a file differ, bounded and redacted.

use std::path::Path;
use std::time::Duration;

use interlinked_checkpoint::Action;
use interlinked_model::text::shorten;
use interlinked_secrets::{Secrecy, redact, secrecy};
use serde::Serialize;
use similar::TextDiff;

const MAX_BYTES: usize = 1 << 20;
const MAX_LINES: usize = 600;
const MAX_LINE_LENGTH: usize = 1000;
const CONTEXT: usize = 3;
/// A diff that takes longer becomes coarser.
const PATIENCE: Duration = Duration::from_millis(200);

#[derive(Debug, Serialize)]
pub struct FileDiff {
    path: String,
    action: Action,
    added: usize,
    removed: usize,
    /// Why some or all of its lines are not here.
    omitted: Option<&'static str>,
    hunks: Vec<Vec<Line>>,
}

#[derive(Debug, Serialize)]
struct Line {
    old: Option<usize>,
    new: Option<usize>,
    text: String,
}

impl FileDiff {
    pub fn new(name: &Path, action: Action, old: &[u8], new: &[u8]) -> Self {
        let path = name.to_string_lossy().into();
        let mut file =
            Self { path, action, added: 0, removed: 0, omitted: None, hunks: Vec::new() };
        if secrecy(name) != Secrecy::Plain {
            file.omitted = Some("It may hold secrets.");
        } else if old.len().max(new.len()) > MAX_BYTES {
            file.omitted = Some("It is over 1 MiB.");
        } else if old.contains(&0) || new.contains(&0) {
            file.omitted = Some("It is binary.");
        } else {
            // Whole texts, since a private key is only known by its first line.
            let [old, new] =
                [old, new].map(|it| redact(&String::from_utf8_lossy(it)).replace("\r\n", "\n"));
            file.compare(&old, &new);
        }
        file
    }

    fn compare(&mut self, old: &str, new: &str) {
        let diff = TextDiff::configure().timeout(PATIENCE).diff_lines(old, new);
        let mut room = MAX_LINES;
        for group in diff.grouped_ops(CONTEXT) {
            let mut hunk = Vec::new();
            for change in group.iter().flat_map(|op| diff.iter_changes(op)) {
                let [old, new] = [change.old_index(), change.new_index()].map(|at| Some(at? + 1));
                self.added += usize::from(old.is_none());
                self.removed += usize::from(new.is_none());
                if room == 0 {
                    self.omitted = Some("The rest is not shown.");
                    continue;
                }
                let text = shorten(change.value().trim_end_matches(['\r', '\n']), MAX_LINE_LENGTH);
                hunk.push(Line { old, new, text: text.into() });
                room -= 1;
            }
            self.hunks.extend((!hunk.is_empty()).then_some(hunk));
        }
        if self.hunks.is_empty() && self.action == Action::Modify {
            self.omitted = Some("Only its mode, its line ends or a redacted value differs.");
        }
    }
}
