//! Writing to files, their modes, and databases that are files.

use std::path::Path;

use interlinked_config::Operation;
use interlinked_model::{Extent, Replacement, Target};

use super::Policy;
use crate::facts::{Zone, fixed_start};
use crate::rules;

impl Policy<'_> {
    pub(super) fn write(&mut self, target: &Target, extent: Extent, text: &[Replacement]) {
        if let Some(paths) = self.reach(target) {
            return paths.iter().for_each(|path| self.write_file(path, extent, text));
        }
        self.check_content(None, text);
        match target {
            Target::Unknown { within: Some(found), .. } if matches!(**found, Target::Found(_)) => {
                self.write(found, extent, &[]);
            }
            // A name that is partly unknown is most often a new one, so only its folder is judged.
            Target::Unknown { within: Some(pattern), .. } => {
                let Target::Glob { pattern, .. } = &**pattern else { return };
                let dir = self.facts.resolve(&fixed_start(pattern));
                if self.facts.zone(&dir) != Zone::Project {
                    self.may_change(&dir);
                }
            }
            _ => {}
        }
    }

    fn write_file(&mut self, path: &Path, extent: Extent, text: &[Replacement]) {
        // Settings that are symlinks are ours under either name.
        if path.is_symlink() && self.facts.zone(&self.facts.resolve_entry(path)) == Zone::Guard {
            self.object_to(&rules::WEAKEN, path);
        }
        let path = self.facts.resolve(path);
        let is_whole = extent == Extent::Whole;
        self.check_content(Some(&path), text);
        self.check_protected(
            &path,
            if is_whole { Operation::Write } else { Operation::Edit },
            text,
        );
        let is_same = |Replacement { new, .. }: &Replacement| {
            path.metadata().is_ok_and(|file| file.is_file() && file.len() == new.len() as u64)
                && std::fs::read(&path).is_ok_and(|old| old == new.as_bytes())
        };
        if self.may_change(&path)
            && is_whole
            && !path.is_dir()
            && !text.first().is_some_and(is_same)
        {
            self.destroy(&path, &rules::OVERWRITE);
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
                Zone::Project => self.tally.changes.push(path),
                _ => {}
            }
        }
    }

    /// A database that is not there yet, or is under a temp folder, has nothing to lose.
    pub(super) fn erase_database(&mut self, file: &Target, what: &str) {
        let is_precious = |policy: &Self, path: &Path| {
            let path = policy.facts.resolve(path);
            policy.facts.zone(&path) != Zone::Scratch && path.exists()
        };
        if self.paths(file).is_none_or(|paths| paths.iter().any(|path| is_precious(self, path))) {
            self.object(&rules::ERASE_DATA, what);
        }
    }
}
