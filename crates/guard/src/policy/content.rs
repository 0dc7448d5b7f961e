//! What a write brings in, and the files that the project itself protects.

use std::path::Path;

use interlinked_config::Operation;
use interlinked_model::{Objection, Replacement, Verdict};
use interlinked_secrets::credentials;
use interlinked_secrets::disk::head;

use super::Policy;
use crate::facts::Zone;
use crate::rules;

const MAX_COMPARED: u64 = 32 << 20;

impl Policy<'_> {
    /// What was already in the file is not the write's doing. `path` is `None` when unknown.
    pub(super) fn check_content(&mut self, path: Option<&Path>, text: &[Replacement]) {
        let old = std::cell::LazyCell::new(|| {
            path.and_then(|path| head(path, MAX_COMPARED)).unwrap_or_default()
        });
        let name = path.map_or("a file".into(), |path| self.facts.project.display(path));
        for Replacement { old: replaced, new } in text {
            let is_new = |secret: &str| !replaced.contains(secret) && !old.contains(secret);
            if let Some(found) =
                credentials(new).iter().take(100).find(|found| is_new(&new[found.span.clone()]))
            {
                self.object(&rules::WRITE_SECRET, format!("{} to {name}", found.kind));
            }
            let is_prose = name.ends_with(".md") || name.ends_with(".mdx");
            let count = |text: &str| conflicts(text, is_prose);
            let added = count(new);
            let is_scratch = || path.is_some_and(|path| self.facts.zone(path) == Zone::Scratch);
            if added > 0
                && added > count(if replaced.is_empty() { &old } else { replaced })
                && !is_scratch()
            {
                self.object(&rules::CONFLICT_MARKERS, name.as_str());
            }
        }
    }

    pub(super) fn check_protected(
        &mut self,
        path: &Path,
        operation: Operation,
        text: &[Replacement],
    ) {
        let Some(entry) = self.config.protects(path, operation) else {
            return;
        };
        if entry.only_secrets && text.iter().all(|change| credentials(&change.new).is_empty()) {
            return;
        }
        self.tally.protected.get_or_insert(Objection {
            verdict: Verdict::Deny,
            rule: "protected-file".into(),
            risk: format!("{} is protected: {}", self.facts.project.display(path), entry.reason),
            instead: "Leave it as it is, or ask the person to do this.".into(),
        });
    }
}

/// How many conflicts `text` opens and goes on with. In prose, one in a code block is an example.
pub fn conflicts(text: &str, is_prose: bool) -> usize {
    if !text.contains("<<<<<<<") {
        return 0;
    }
    let (mut count, mut is_open, mut is_fenced) = (0, false, false);
    for line in text.lines() {
        let is_marker = |marker: &str| {
            line.strip_prefix(marker).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        is_fenced ^= is_prose && line.trim_start().starts_with("```");
        if is_marker("<<<<<<<") {
            is_open = !is_fenced;
        } else if is_open && (is_marker("=======") || is_marker(">>>>>>>")) {
            (count, is_open) = (count + 1, false);
        }
    }
    count
}
