//! Writing and deleting files.

use std::path::Path;

use interlinked_config::Operation;
use interlinked_model::{Extent, Replacement, Target, glob};

use super::Policy;
use crate::facts::secret::{is_secret, is_secret_by_name};
use crate::facts::{Facts, Kinds, Work, Zone, fixed_start, is_always_disposable};
use crate::rules::{self, Rule};

impl Policy<'_> {
    pub(super) fn write(&mut self, target: &Target, extent: Extent, text: &[Replacement]) {
        let Some(paths) = self.reach(target) else {
            self.check_content(None, text);
            if let Target::Unknown { within: Some(within), .. } = target {
                // A name that is partly unknown is most often a new one, so only its folder is judged.
                self.reach(within);
                if let Target::Found(_) = **within {
                    self.write(within, extent, &[]);
                }
            }
            return;
        };
        for path in paths {
            // Settings that are symlinks are ours under either name.
            if self.facts.zone(&self.facts.resolve_entry(&path)) == Zone::Guard {
                self.object_to(&rules::WEAKEN, &path);
            }
            let path = self.facts.resolve(&path);
            self.check_content(Some(&path), text);
            let is_same = |new: &Replacement| {
                path.metadata().is_ok_and(|file| file.len() == new.new.len() as u64)
                    && std::fs::read(&path).is_ok_and(|old| old == new.new.as_bytes())
            };
            let is_whole = extent == Extent::Whole;
            self.check_protected(
                &path,
                if is_whole { Operation::Write } else { Operation::Edit },
                text,
            );
            if self.may_change(&path)
                && is_whole
                && !path.is_dir()
                && !text.first().is_some_and(is_same)
            {
                self.destroy(&path, &rules::OVERWRITE);
            }
        }
    }

    pub(super) fn delete(&mut self, target: &Target, recursive: bool) {
        match target {
            Target::Remote { path, .. } => {
                let is_scratch = Facts::is_remote_temp(path) || is_always_disposable(path.as_ref());
                if is_secret_by_name(path.as_ref()) {
                    self.object(&rules::DESTROY_SECRET, target.to_string());
                } else if recursive && !is_scratch {
                    self.object(&rules::UNKNOWN_TARGET, target.to_string());
                }
                return;
            }
            Target::Unknown { shown, within: Some(within) } => {
                if self.would_object(|policy| policy.delete(within, recursive)) {
                    self.object(&rules::UNKNOWN_TARGET, shown);
                }
                return;
            }
            Target::Glob { pattern, .. } => self.delete_by_pattern(pattern, recursive),
            Target::Found(search) => self.delete_moved_below(&search.root),
            Target::Path(_) | Target::Unknown { .. } => {}
        }
        let Some(paths) = self.reach(target) else {
            if recursive || matches!(target, Target::Found(_)) || self.has_unsaved_work() {
                self.object(&rules::UNKNOWN_TARGET, target.to_string());
            }
            return;
        };
        for path in paths {
            let path = self.facts.resolve_entry(&path);
            let is_dir = path.symlink_metadata().is_ok_and(|entry| entry.is_dir());
            if recursive || !is_dir {
                self.remove(&path, &rules::DELETE);
            }
        }
    }

    /// What a pattern takes beside the files that match it today.
    fn delete_by_pattern(&mut self, pattern: &str, recursive: bool) {
        let dir = self.facts.resolve(&fixed_start(pattern));
        let takes_all =
            pattern.trim_end_matches('/').strip_suffix("/*").and_then(glob::literal).is_some();
        if recursive && takes_all && self.facts.is_top_of_system(&dir) {
            self.object_to(&rules::WIPE, &dir);
        }
        let arrivals = self.journal.transfers().map(|(_, to)| to.to_owned());
        let wild: Vec<_> =
            pattern.split('/').skip_while(|name| glob::literal(name).is_some()).collect();
        let pattern = format!("{}/{}", glob::escape(&dir.to_string_lossy()), wild.join("/"));
        let taken: Vec<_> = arrivals
            .filter(|to| glob::matches(&pattern, &to.to_string_lossy()) || takes_all && *to == dir)
            .collect();
        taken.iter().for_each(|path| self.destroy(path, &rules::DELETE));
    }

    /// `find` would also meet what the command has moved to where it looks.
    fn delete_moved_below(&mut self, root: &Target) {
        let Target::Path(root) = root else { return };
        let root = self.facts.resolve(root);
        if !root.exists() {
            self.destroy(&root, &rules::DELETE);
        }
    }

    /// Takes a resolved path away, with all that is below it.
    pub(super) fn remove(&mut self, path: &Path, rule: &'static Rule) {
        if self.may_take(path) {
            self.destroy(path, rule);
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
            Zone::Project | Zone::Scratch => return true,
            Zone::Git if is_routine() => return false,
            Zone::Git => &rules::GIT_INTERNALS,
            Zone::Guard => &rules::WEAKEN,
            Zone::Disk => &rules::DISK,
            Zone::Outside => &rules::OUTSIDE,
        };
        self.object_to(rule, path);
        false
    }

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
            let rule = match self.facts.zone(&path) {
                Zone::Guard => &rules::WEAKEN,
                Zone::Git => &rules::GIT_INTERNALS,
                _ if is_secret(&path) => &rules::DESTROY_SECRET,
                _ => rule,
            };
            self.object_to(rule, &path);
        }
    }

    pub(super) fn has_unsaved_work(&mut self) -> bool {
        let root = self.facts.project.root.clone();
        self.facts
            .work_at(&root, Kinds::VISIBLE)
            .iter()
            .any(|work| self.facts.zone(&work.path) != Zone::Guard)
    }

    /// As [`Policy::paths`], for a change. A pattern that starts outside the project is objected
    /// to whole, and one that stays in a temp folder needs no look.
    pub(super) fn reach(&mut self, target: &Target) -> Option<Vec<std::path::PathBuf>> {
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
            Zone::Outside if !may_lead_back || matches!(target, Target::Found(_)) => {
                self.object_to(&rules::OUTSIDE, &start);
                Some(Vec::new())
            }
            _ => self.paths(target),
        }
    }

    pub(super) fn change_modes(&mut self, target: &Target, recursive: bool) {
        let Some(paths) = self.reach(target) else {
            if recursive && !matches!(target, Target::Remote { .. }) {
                self.object(&rules::MODES, target.to_string());
            }
            return;
        };
        for path in paths.iter().map(|path| self.facts.resolve(path)).collect::<Vec<_>>() {
            match self.facts.zone(&path) {
                Zone::Guard => self.object_to(&rules::WEAKEN, &path),
                Zone::Outside | Zone::Disk if recursive => self.object_to(&rules::MODES, &path),
                Zone::Scratch if recursive && self.facts.encloses_work(&path) => {
                    self.object_to(&rules::MODES, &path)
                }
                _ => {}
            }
        }
    }

    /// A database under a temp folder has nothing to lose.
    pub(super) fn erase_database(&mut self, file: &Target, what: &str) {
        let is_precious = |policy: &Self, path: &Path| {
            policy.facts.zone(&policy.facts.resolve(path)) != Zone::Scratch
        };
        if self.paths(file).is_none_or(|paths| paths.iter().any(|path| is_precious(self, path))) {
            self.object(&rules::ERASE_DATA, what);
        }
    }
}
