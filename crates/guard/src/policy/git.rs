//! Git commands, judged by what the repository holds.

use std::path::Path;

use interlinked_model::{GitAction, Target, glob};
use interlinked_project::git::Repository;
use interlinked_secrets::{Secrecy, secrecy};

use super::Policy;
use crate::facts::secret::is_secret;
use crate::facts::{Kinds, Pathspec, Step, Work, Zone, refs};
use crate::rules;

/// Each of these may start a git process, so past this many the rest count as unknown.
const MAX_WEIGHED: usize = 200;

/// What earlier git commands in the call have done.
#[derive(Default)]
pub struct Progress {
    branch: Option<String>,
    /// How many stash entries they have added.
    stashed: usize,
    weighed: usize,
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

    /// In a repository that we cannot look at.
    fn git_somewhere(&mut self, dir: &Target, action: &GitAction) {
        use GitAction::*;
        match action {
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
                let is_here = matches!(dir, Target::Unknown { .. });
                if !is_here || self.has_unsaved_work() {
                    self.object(&rules::UNKNOWN_TARGET, format!("git's work in {dir}"));
                }
            }
            _ => {}
        }
    }

    fn git_in(&mut self, repository: &Repository, dir: &Path, action: &GitAction) {
        use GitAction::*;
        let top = &repository.top;
        let select =
            |policy: &Self, paths: &[String]| Pathspec::new(paths, dir, top, &policy.facts);
        match action {
            Discard { paths, staged } => self.discard(repository, &select(self, paths), *staged),
            Checkout { name, paths } => {
                let paths = select(self, paths);
                let discards =
                    self.would_object(|policy| policy.discard(repository, &paths, false));
                if discards && !refs::is_revision(repository, name) {
                    self.discard(repository, &paths, false);
                } else if paths.names_nothing() {
                    self.git.branch = Some(name.clone());
                }
            }
            Displace { revision } => {
                let mut work = self.facts.work_in(repository, top, Kinds::VISIBLE);
                work.retain(|work| work.untracked);
                let files: Vec<_> = work.iter().map(|work| work.path.clone()).collect();
                let in_the_way = if files.is_empty() {
                    files
                } else {
                    refs::files_in(repository, revision, &files)
                };
                work.retain(|work| in_the_way.contains(&work.path));
                self.lose(work, &rules::DISCARD);
            }
            Clean { paths, folders, untracked, ignored, keep } => {
                let paths = select(self, paths);
                let mut work = self.facts.work_in(
                    repository,
                    top,
                    Kinds { untracked: true, ignored: *ignored },
                );
                let is_kept = |work: &Work| {
                    *untracked && keep.iter().any(|pattern| is_excluded(pattern, &work.path, top))
                };
                work.retain(|work| {
                    (work.ignored || work.untracked && *untracked)
                        && (*folders || !work.in_folder)
                        && paths.matches(&work.path)
                        && !is_kept(work)
                });
                self.lose_files(work, &rules::CLEAN);
            }
            Remove { paths, forced } => {
                let paths = select(self, paths);
                if let Some(own) =
                    paths.included.iter().find_map(|path| self.facts.guard_file_in(path))
                {
                    self.object_to(&rules::WEAKEN, &own);
                }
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
                self.facts.add_step(repository, Step::Stash { paths, untracked: *untracked });
            }
            Unsave => self.facts.forget_saves(),
            DropStash { entry } => self.drop_stash(repository, *entry),
            Switch { branch } => self.git.branch = Some(branch.clone()),
            DropBranch { name, deletes } => self.drop_branch(repository, name.as_deref(), *deletes),
            PushWithLease { branches } => {
                let current = self
                    .git
                    .branch
                    .clone()
                    .or_else(|| repository.current_branch())
                    .unwrap_or_default();
                let names =
                    branches.iter().map(|name| if name == "HEAD" { &current } else { name });
                let mut names = names.chain(branches.is_empty().then_some(&current));
                if let Some(name) = names.find(|name| refs::is_default_branch(repository, name)) {
                    self.object(&rules::FORCE_PUSH, format!("onto {name}"));
                }
            }
        }
    }

    fn discard(&mut self, repository: &Repository, paths: &Pathspec, staged: bool) {
        if paths.names_nothing() && !staged {
            return;
        }
        let mut work = self.facts.work_in(repository, &repository.top, Kinds::TRACKED);
        // A folder here is a submodule, which a discard leaves alone, or all that git could not list.
        let is_unlisted = |work: &Work| work.path == repository.top;
        work.retain(|work| {
            is_unlisted(work)
                || (work.changed || staged) && paths.matches(&work.path) && !work.path.is_dir()
        });
        self.lose_files(work, &rules::DISCARD);
    }

    /// Loses each file where it stands, unless the command has kept a copy.
    fn lose_files(&mut self, mut work: Vec<Work>, rule: &'static rules::Rule) {
        work.retain(|work| self.journal.takes_last_copy(&work.path, &work.path));
        work.iter().for_each(|work| self.journal.destroy(&work.path));
        self.lose(work, rule);
    }

    /// A file that is named needs no git. One that is already tracked is past saving.
    fn check_staged(&mut self, repository: &Repository, paths: &Pathspec, ignored: bool) {
        let top = &repository.top;
        let is_tracked = |file: &Path| {
            file.strip_prefix(top).is_ok_and(|name| repository.tracks_any(&[name]).unwrap_or(false))
        };
        let mut files: Vec<_> = paths
            .included
            .iter()
            .filter(|file| secrecy(file) != Secrecy::Plain && !is_tracked(file))
            .cloned()
            .collect();
        if paths.included.is_empty()
            || paths.included.iter().any(|spec| spec.is_dir() || Pathspec::is_pattern(spec))
        {
            let work = self.facts.work_in(repository, top, Kinds { untracked: true, ignored });
            files.extend(
                work.into_iter()
                    .filter(|work| work.untracked || work.ignored)
                    .map(|work| work.path),
            );
        }
        for file in files.iter().filter(|file| is_secret(file) && paths.matches(file)) {
            self.object_to(&rules::STAGE, file);
        }
    }

    fn drop_stash(&mut self, repository: &Repository, entry: Option<usize>) {
        if entry.is_none_or(|entry| entry < self.git.stashed) && self.git.stashed > 0 {
            self.facts.forget_saves();
            let work = self.facts.work_in(repository, &repository.top, Kinds::VISIBLE);
            if !work.is_empty() {
                return self.object(&rules::DROP_STASH, "the changes just stashed");
            }
        }
        let stashes = refs::stashes(repository);
        let dropped = stashes.iter().enumerate().filter(|(at, _)| {
            entry.is_none_or(|entry| entry.saturating_sub(self.git.stashed) == *at)
        });
        for name in
            dropped.map(|(at, message)| format!("stash@{{{at}}} ({message})")).collect::<Vec<_>>()
        {
            self.object(&rules::DROP_STASH, name);
        }
    }

    /// Moving the branch that is checked out is a rewrite that the reflog undoes.
    fn drop_branch(&mut self, repository: &Repository, name: Option<&str>, deletes: bool) {
        let Some(name) = name else {
            if refs::has_unpushed_branch(repository) {
                self.object(&rules::UNKNOWN_TARGET, "branches, some with unpushed commits");
            }
            return;
        };
        if deletes || repository.current_branch().as_deref() != Some(name) {
            match refs::commits_only_on(repository, name) {
                0 => {}
                1 => self.object(&rules::DROP_BRANCH, format!("{name} (1 commit)")),
                count => self.object(&rules::DROP_BRANCH, format!("{name} ({count} commits)")),
            }
        }
    }
}

/// Whether a gitignore pattern covers the file or a folder above it.
fn is_excluded(pattern: &str, file: &Path, top: &Path) -> bool {
    let (relative, pattern) = (file.strip_prefix(top).unwrap_or(file), pattern.trim_matches('/'));
    let names = relative.iter().map(Path::new);
    relative.ancestors().chain(names).any(|part| glob::matches(pattern, &part.to_string_lossy()))
}
