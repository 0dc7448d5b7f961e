//! Deleting files.

use std::path::Path;

use interlinked_model::{Target, glob};
use interlinked_secrets::disk::is_secret_by_name;

use super::{Policy, Stake};
use crate::facts::{fixed_start, is_remote_scratch};
use crate::rules::{self, Rule};

impl Policy<'_> {
    pub(super) fn delete(&mut self, target: &Target, recursive: bool) {
        match target {
            Target::Remote { path, .. } => {
                if is_secret_by_name(path.as_ref()) {
                    self.object(&rules::DESTROY_SECRET, target.to_string());
                } else if recursive && !is_remote_scratch(path) {
                    self.object(&rules::UNKNOWN_TARGET, target.to_string());
                }
                return;
            }
            Target::Unknown { shown, within: Some(within) } => {
                let widest = self.try_out(|policy| policy.delete(within, recursive));
                if let Some(stake) = widest.stake() {
                    // Which of someone else's files would go cannot be told, so no mode lets it pass.
                    let stake = if stake == Stake::Own { stake } else { Stake::Beyond };
                    self.tally.add(&rules::UNKNOWN_TARGET, stake, shown.clone());
                }
                self.tally.at_risk.files.extend(widest.at_risk.files);
                return self.tally.changes.extend(widest.changes);
            }
            Target::Glob { pattern, .. } => self.delete_by_pattern(pattern, recursive),
            Target::Found(search) => self.delete_moved_below(&search.root),
            Target::Path(_) | Target::Unknown { .. } => {}
        }
        let Some(paths) = self.reach(target) else {
            let is_sweeping = recursive || matches!(target, Target::Found(_));
            return self.lose_anything(target.to_string(), is_sweeping);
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
}
