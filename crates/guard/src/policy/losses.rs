//! Unsaved work that would be gone, and whose it is.

use std::path::Path;

use interlinked_secrets::disk::is_secret;

use super::{Policy, Stake};
use crate::facts::{Kinds, Work, Zone};
use crate::rules::{self, Rule};

impl Policy<'_> {
    /// Objects under `rule` to the unsaved work whose last copy is at or below `path`.
    pub(super) fn destroy(&mut self, path: &Path, rule: &'static Rule) {
        let mut sources = self.journal.sources(path);
        sources.retain(|source| self.facts.zone(source) == Zone::Project);
        let work: Vec<Work> =
            sources.iter().flat_map(|source| self.facts.work_at(source, Kinds::ALL)).collect();
        let lost = work
            .into_iter()
            .filter(|work| self.journal.takes_last_copy(path, &work.path))
            .collect();
        self.lose(lost, rule);
        self.journal.destroy(path);
    }

    pub(super) fn lose(&mut self, lost: Vec<Work>, rule: &'static Rule) {
        for Work { path, .. } in lost {
            let is_replaced = || rule.id == rules::OVERWRITE.id && self.history.has_read(&path);
            let (rule, stake) = match self.facts.zone(&path) {
                Zone::Guard => (&rules::WEAKEN, Stake::Beyond),
                Zone::Git => (&rules::GIT_INTERNALS, Stake::Beyond),
                _ if is_secret(&path) => (&rules::DESTROY_SECRET, Stake::Beyond),
                _ if self.history.is_own(&path) || is_replaced() => (rule, Stake::Own),
                _ => (rule, Stake::Recoverable),
            };
            self.tally.add(rule, stake, self.facts.project.display(&path));
            self.tally.at_risk.files.push(path);
        }
    }

    /// A delete or discard whose target is not known may take any unsaved work. One that
    /// `is_sweeping` is objected to even where there is none.
    pub(super) fn lose_anything(&mut self, shown: String, is_sweeping: bool) {
        let root = self.facts.project.root.clone();
        let mut work = self.facts.work_at(&root, Kinds::VISIBLE);
        work.retain(|work| self.facts.zone(&work.path) != Zone::Guard);
        if is_sweeping || !work.iter().all(|work| self.history.is_own(&work.path)) {
            self.object(&rules::UNKNOWN_TARGET, shown);
        } else if !work.is_empty() {
            self.tally.add(&rules::UNKNOWN_TARGET, Stake::Own, shown);
        }
        self.tally.at_risk.files.extend(work.into_iter().map(|work| work.path));
    }
}
