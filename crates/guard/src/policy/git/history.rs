//! Git commands that take commits from stashes, branches and remotes.

use interlinked_project::git::Repository;

use crate::facts::{Kinds, refs};
use crate::policy::{Policy, Stake};
use crate::rules;

impl Policy<'_> {
    pub(super) fn drop_stash(&mut self, repository: &Repository, entry: Option<usize>) {
        if self.git.stashed > 0 && entry.is_none_or(|entry| entry < self.git.stashed) {
            self.facts.forget_saves();
            let kinds = Kinds { untracked: self.git.stashed_untracked, ignored: false };
            let work = self.facts.work_in(repository, &repository.top, kinds);
            // With nothing to stash, the entry that goes is an older one.
            if !work.is_empty() {
                self.lose(work, &rules::DROP_STASH);
                if entry.is_some() {
                    return;
                }
            }
        }
        let older = entry.map(|entry| entry.saturating_sub(self.git.stashed));
        for (at, message) in refs::stashes(repository).iter().enumerate() {
            if older.is_none_or(|older| older == at) {
                self.tally.at_risk.stashes = true;
                self.tally.add(
                    &rules::DROP_STASH,
                    self.stake_in(repository),
                    format!("stash@{{{at}}} ({message})"),
                );
            }
        }
    }

    /// Moving the branch that is checked out is a rewrite that the reflog undoes.
    pub(super) fn drop_branch(
        &mut self,
        repository: &Repository,
        name: Option<&str>,
        deletes: bool,
    ) {
        let Some(name) = name else {
            if refs::has_unpushed_branch(repository) {
                self.object(&rules::UNKNOWN_TARGET, "branches, some with unpushed commits");
            }
            return;
        };
        if !deletes && repository.current_branch().as_deref() == Some(name) {
            return;
        }
        let commits = match refs::commits_only_on(repository, name) {
            0 => return,
            1 => "1 commit".into(),
            count => format!("{count} commits"),
        };
        self.tally.at_risk.branches.push(name.into());
        self.tally.add(
            &rules::DROP_BRANCH,
            self.stake_in(repository),
            format!("{name} ({commits})"),
        );
    }

    pub(super) fn push_with_lease(&mut self, repository: &Repository, branches: &[String]) {
        let current = self.branch(repository).unwrap_or_default();
        let names = branches.iter().map(|name| if name == "HEAD" { &current } else { name });
        let mut names = names.chain(branches.is_empty().then_some(&current));
        if let Some(name) = names.find(|name| refs::is_default_branch(repository, name)) {
            self.object(&rules::FORCE_PUSH, format!("onto {name}"));
        }
    }

    /// A snapshot holds only the refs of the project's own repository.
    fn stake_in(&self, repository: &Repository) -> Stake {
        if self.facts.project.repository.as_ref() == Some(repository) {
            Stake::Recoverable
        } else {
            Stake::Beyond
        }
    }
}
