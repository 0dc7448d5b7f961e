//! Which paths a target stands for, and where nothing may change whatever it holds.

use std::path::{Path, PathBuf};

use interlinked_config::Operation;
use interlinked_model::Target;

use super::Policy;
use crate::facts::{Zone, fixed_start};
use crate::rules;

impl Policy<'_> {
    /// The paths of a target that lies on this machine, not yet resolved. `None` when they
    /// cannot be known.
    pub(super) fn paths(&mut self, target: &Target) -> Option<Vec<PathBuf>> {
        match target {
            Target::Path(path) => Some(vec![path.clone()]),
            Target::Glob { pattern, hidden } => self.facts.glob(pattern, *hidden),
            Target::Found(search) => {
                let roots = self.paths(&search.root)?;
                let found =
                    roots.iter().map(|root| self.facts.find(&self.facts.resolve(root), search));
                Some(found.collect::<Option<Vec<_>>>()?.concat())
            }
            Target::Unknown { .. } | Target::Remote { .. } => None,
        }
    }

    /// As [`Policy::paths`], for a change. A pattern that starts outside the project is objected
    /// to whole, and one that stays in a temp folder needs no look.
    pub(super) fn reach(&mut self, target: &Target) -> Option<Vec<PathBuf>> {
        let start = match target {
            Target::Glob { pattern, .. } => fixed_start(pattern),
            Target::Found(search) => match &search.root {
                Target::Path(root) => root.clone(),
                Target::Remote { .. } | Target::Unknown { .. } => return None,
                root => return self.reach(root).and_then(|_| self.paths(target)),
            },
            _ => return self.paths(target),
        };
        let start = self.facts.resolve(&start);
        let may_lead_back = matches!(target, Target::Glob { pattern, .. } if pattern.contains("/.."))
            || self.facts.encloses_work(&start);
        match self.facts.zone(&start) {
            Zone::Scratch if !may_lead_back && matches!(target, Target::Found(_)) => {
                Some(Vec::new())
            }
            Zone::Outside => {
                let looks = may_lead_back && !matches!(target, Target::Found(_));
                let paths = if looks { self.paths(target)? } else { Vec::new() };
                if paths.is_empty() {
                    self.object_to(&rules::OUTSIDE, &start);
                }
                Some(paths)
            }
            _ => self.paths(target),
        }
    }

    /// Objects to taking the entry at `path` from where it is, be it deleted or moved. Returns
    /// whether what it holds is still to be weighed.
    pub(super) fn may_take(&mut self, path: &Path) -> bool {
        if self.facts.is_vital(path) {
            self.object_to(&rules::WIPE, path);
            return false;
        }
        let exists = path.symlink_metadata().is_ok();
        if !exists && matches!(self.facts.zone(path), Zone::Guard | Zone::Git) {
            return false;
        }
        if let Some(own) = self.facts.guard_file_in(path) {
            self.object_to(&rules::WEAKEN, &own);
        }
        if exists {
            self.check_protected(path, Operation::Delete, &[]);
        }
        self.team.taken.insert(path.into());
        self.may_change(path)
    }

    /// Objects to any change where the path lies, if it should. Returns whether the place is open.
    pub(super) fn may_change(&mut self, path: &Path) -> bool {
        let is_routine = || {
            path.extension().is_some_and(|end| end == "lock")
                || path.ends_with("info/exclude")
                || path.ends_with("COMMIT_EDITMSG")
        };
        let rule = match self.facts.zone(path) {
            Zone::Project => {
                self.tally.changes.push(path.into());
                return true;
            }
            Zone::Scratch => return true,
            Zone::Git if is_routine() => return false,
            Zone::Git => &rules::GIT_INTERNALS,
            Zone::Guard => &rules::WEAKEN,
            Zone::Disk => &rules::DISK,
            Zone::Outside => &rules::OUTSIDE,
        };
        self.object_to(rule, path);
        false
    }
}
