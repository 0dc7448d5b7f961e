//! The findings that a project had when it was adopted.
//!
//! An entry holds back one finding with its file, check, code and message, on whatever line. It
//! follows its file to a new name as long as the text of its line stays the same.

mod entry;
mod file;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use entry::Entry;
pub use file::FloorError;
use interlinked_model::Finding;

use crate::Survey;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Floor {
    /// The checks whose findings were all recorded. None of them gets another entry.
    adopted: BTreeSet<String>,
    /// Sorted. Equal findings have an entry each.
    entries: Vec<Entry>,
}

/// What adopting does to a floor.
#[derive(Debug, Default)]
pub struct Fold {
    pub floor: Floor,
    /// Entries for a check that the floor had not covered.
    pub added: usize,
    /// Entries whose finding is gone.
    pub tightened: usize,
    /// Entries of which nothing is known, as their check did not get to them.
    pub unjudged: usize,
    /// Findings above the floor.
    pub refused: Vec<Finding>,
}

impl Floor {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has_adopted(&self, check: &str) -> bool {
        self.adopted.contains(check)
    }

    /// Those of `findings` that it does not hold back.
    pub fn above(&self, root: &Path, findings: &[Finding]) -> Vec<Finding> {
        let holders = self.holders(root, &Entry::all(root, findings));
        let above = findings.iter().zip(holders).filter(|(_, holder)| holder.is_none());
        above.map(|(finding, _)| finding.clone()).collect()
    }

    /// Drops the entries that a survey of the whole project shows to be fixed, and adds those of
    /// the checks that `takes` accepts and that were never adopted.
    pub fn fold(&self, root: &Path, survey: &Survey, takes: impl Fn(&str) -> bool) -> Fold {
        let takes = |check: &str| takes(check) && !self.has_adopted(check);
        let today = Entry::all(root, &survey.findings);
        let holders = self.holders(root, &today);
        let mut fold = Fold::default();
        for ((finding, entry), holder) in survey.findings.iter().zip(today).zip(&holders) {
            match holder {
                // Only a new name changes an entry, so that reruns make no needless diffs.
                Some(at) => fold.keep(self.entries[*at].moved_to(entry.file)),
                None if takes(&finding.check) => {
                    fold.added += 1;
                    fold.keep(entry);
                }
                None => fold.refused.push(finding.clone()),
            }
        }
        let holding: BTreeSet<_> = holders.into_iter().flatten().collect();
        for (_, entry) in self.entries.iter().enumerate().filter(|(at, _)| !holding.contains(at)) {
            if survey.would_show(&entry.finding(), &fold.refused, entry.is_gone(root)) {
                fold.tightened += 1;
            } else {
                fold.unjudged += 1;
                fold.keep(entry.clone());
            }
        }
        let whole = survey.checks.iter().filter(|check| takes(check) && !survey.has_failed(check));
        fold.floor.adopted = self.adopted.iter().chain(whole).cloned().collect();
        fold.floor.entries.sort();
        fold
    }

    /// For each of today's findings, the entry that holds it back. The surest matches come first,
    /// so that of several alike, the one on a new line is the one left over.
    fn holders(&self, root: &Path, today: &[Entry]) -> Vec<Option<usize>> {
        let mut holders = vec![None; today.len()];
        let mut is_taken = vec![false; self.entries.len()];
        for (by_file, by_line) in [(true, true), (true, false), (false, true)] {
            let mut free = HashMap::<_, Vec<_>>::new();
            for (at, entry) in self.entries.iter().enumerate() {
                if !is_taken[at] && (by_file || entry.is_gone(root)) {
                    free.entry(entry.key(by_file, by_line)).or_default().push(at);
                }
            }
            for (entry, holder) in today.iter().zip(&mut holders).filter(|it| it.1.is_none()) {
                *holder = free.get_mut(&entry.key(by_file, by_line)).and_then(Vec::pop);
                if let Some(at) = *holder {
                    is_taken[at] = true;
                }
            }
        }
        holders
    }
}

impl Fold {
    fn keep(&mut self, entry: Entry) {
        self.floor.entries.push(entry);
    }
}
