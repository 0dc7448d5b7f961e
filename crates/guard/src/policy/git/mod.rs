//! Git commands, judged by what the repository holds.

mod history;
mod worktree;

use std::path::Path;

use interlinked_model::{GitAction, Target};
use interlinked_project::git::Repository;

use super::Policy;
use crate::facts::{Kinds, Pathspec, Step, Zone, refs};
use crate::rules;

/// Each of these may start a git process, so past this many the rest count as unknown.
const MAX_WEIGHED: usize = 200;

/// What earlier git commands in the call have done.
#[derive(Default)]
pub struct Progress {
    branch: Option<String>,
    /// How many stash entries they have added.
    stashed: usize,
    stashed_untracked: bool,
    /// The stash entry that they have applied, and whether they have dropped it since.
    applied: Option<(usize, bool)>,
    weighed: usize,
}

impl Progress {
    /// Stops counting on a stash entry having been applied.
    pub fn doubt(&mut self) {
        self.applied.take_if(|(_, is_dropped)| !*is_dropped);
    }
}

impl Policy<'_> {
    pub(super) fn git(&mut self, dir: &Target, action: &GitAction) {
        self.git.weighed += 1;
        let Some(dirs) = self.paths(dir).filter(|_| self.git.weighed <= MAX_WEIGHED) else {
            return self.git_somewhere(dir, action);
        };
        for dir in dirs.iter().map(|dir| self.facts.resolve(dir)).collect::<Vec<_>>() {
            // A folder that is not there yet is one that the command makes, with no one's work in it.
            let repository = Repository::containing(&dir).filter(|_| dir.is_dir());
            match (repository, action) {
                (Some(repository), GitAction::PushWithLease { .. }) => {
                    self.git_in(&repository, &dir, action)
                }
                (Some(repository), _) if self.facts.zone(&repository.top) != Zone::Scratch => {
                    self.git_in(&repository, &dir, action)
                }
                (None, GitAction::PushWithLease { .. }) => {
                    self.git_somewhere(&Target::Path(dir), action)
                }
                _ => {}
            }
        }
    }

    /// The branch that is checked out at this point in the call.
    pub(super) fn branch(&self, repository: &Repository) -> Option<String> {
        self.git.branch.clone().or_else(|| repository.current_branch())
    }

    /// In a repository that we cannot look at.
    fn git_somewhere(&mut self, dir: &Target, action: &GitAction) {
        use GitAction::*;
        match action {
            // Without a look, only its form says that a name is no branch's.
            Checkout { name, paths } if name.starts_with('.') || name.contains('*') => {
                self.git_somewhere(dir, &Discard { paths: paths.clone(), staged: false });
            }
            PushWithLease { branches }
                if branches.iter().any(|name| name == "main" || name == "master") =>
            {
                self.object(&rules::FORCE_PUSH, "onto the default branch");
            }
            Discard { .. }
            | Clean { .. }
            | DropStash { .. }
            | DropBranch { .. }
            | Remove { forced: true, .. }
            | RemoveWorktree => {
                let is_elsewhere = !matches!(dir, Target::Unknown { .. });
                self.lose_anything(format!("git's work in {dir}"), is_elsewhere);
            }
            _ => {}
        }
    }

    fn git_in(&mut self, repository: &Repository, dir: &Path, action: &GitAction) {
        use GitAction::*;
        let top = &repository.top;
        let select =
            |policy: &Self, paths: &[String]| Pathspec::new(paths, dir, top, &policy.facts);
        self.sweep(repository, dir, action);
        match action {
            Discard { paths, staged } => {
                if let Some((entry, true)) = self.git.applied.take() {
                    self.drop_stash(repository, Some(entry));
                }
                self.discard(repository, &select(self, paths), *staged);
            }
            PickSide { paths } => self.pick_side(repository, &select(self, paths)),
            Checkout { name, paths } => {
                let paths = select(self, paths);
                let as_path = self.try_out(|policy| policy.discard(repository, &paths, false));
                if as_path.stake().is_some() && !refs::is_revision(repository, name) {
                    self.discard(repository, &paths, false);
                } else if paths.names_nothing() {
                    self.git.branch = Some(name.clone());
                }
            }
            Displace { revision } => self.displace(repository, revision),
            Clean { paths, folders, untracked, ignored, keep } => {
                let kinds = Kinds { untracked: *untracked, ignored: *ignored };
                self.clean(repository, &select(self, paths), kinds, *folders, keep);
            }
            Remove { paths, forced } => {
                let paths = select(self, paths);
                if let Some(own) =
                    paths.included.iter().find_map(|path| self.facts.guard_file_in(path))
                {
                    self.object_to(&rules::WEAKEN, &own);
                }
                self.team.taken.extend(paths.included.iter().cloned());
                self.tally
                    .changes
                    .extend(paths.included.iter().filter(|path| path.exists()).cloned());
                if *forced {
                    self.discard(repository, &paths, true);
                }
            }
            RemoveWorktree => {
                let work = self.facts.work_in(repository, dir, Kinds::VISIBLE);
                self.lose(work, &rules::DELETE);
            }
            DiscardSubmodules => {
                let mut work = self.facts.work_in(repository, top, Kinds::TRACKED);
                work.retain(|work| work.path.is_dir());
                self.lose(work, &rules::DISCARD);
            }
            Stage { paths, untracked, ignored } => {
                let paths = select(self, paths);
                if *untracked {
                    self.check_staged(repository, &paths, *ignored);
                }
                self.facts.add_step(repository, Step::Stage { paths, untracked: *untracked });
            }
            Unstage => self.facts.add_step(repository, Step::Unstage),
            Commit { all } => self.facts.add_step(repository, Step::Commit { all: *all }),
            Stash { paths, untracked, ignored } => {
                let paths = select(self, paths);
                // It takes ignored files out of the work tree, our own among them.
                let own = self.facts.project.config_dir.clone();
                if *ignored && own.starts_with(top) && own.exists() && paths.matches(&own) {
                    self.object_to(&rules::WEAKEN, &own);
                }
                self.git.stashed += 1;
                self.git.stashed_untracked |= untracked;
                self.facts.add_step(repository, Step::Stash { paths, untracked: *untracked });
            }
            Unsave => self.facts.forget_saves(),
            ApplyStash { entry } => self.git.applied = Some((*entry, false)),
            // What the entry held is in the work tree now.
            DropStash { entry: Some(entry) } if self.git.applied == Some((*entry, false)) => {
                self.git.applied = (*entry >= self.git.stashed).then_some((*entry, true));
                self.git.stashed -= usize::from(*entry < self.git.stashed);
            }
            DropStash { entry } => self.drop_stash(repository, *entry),
            Switch { branch } => self.git.branch = Some(branch.clone()),
            Gather { .. } | Rebase => {}
            DropBranch { name, deletes } => self.drop_branch(repository, name.as_deref(), *deletes),
            PushWithLease { branches } => self.push_with_lease(repository, branches),
        }
    }
}
