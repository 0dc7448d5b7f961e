//! Git commands that take files from the work tree, or put them into the index.

use std::path::Path;

use interlinked_project::git::Repository;
use interlinked_secrets::disk::is_secret;
use interlinked_secrets::{Secrecy, secrecy};

use crate::facts::{Kinds, Pathspec, Work, is_excluded, refs};
use crate::policy::Policy;
use crate::rules;

impl Policy<'_> {
    pub(super) fn displace(&mut self, repository: &Repository, revision: &str) {
        let top = &repository.top;
        let mut work = self.facts.work_in(repository, top, Kinds::VISIBLE);
        work.retain(|work| work.untracked);
        let files: Vec<_> = work.iter().map(|work| work.path.clone()).collect();
        let in_the_way =
            if files.is_empty() { files } else { refs::files_in(repository, revision, &files) };
        work.retain(|work| in_the_way.contains(&work.path));
        self.lose(work, &rules::DISCARD);
    }

    pub(super) fn clean(
        &mut self,
        repository: &Repository,
        paths: &Pathspec,
        kinds: Kinds,
        folders: bool,
        keep: &[String],
    ) {
        let top = &repository.top;
        let mut work = self.facts.work_in(repository, top, kinds);
        // With `-X`, an `-e` pattern adds to what is ignored, and so to what goes.
        let is_kept = |work: &Work| {
            kinds.untracked && keep.iter().any(|pattern| is_excluded(pattern, &work.path, top))
        };
        work.retain(|work| work.ignored || work.untracked);
        work.retain(|work| {
            (folders || !work.in_folder) && paths.matches(&work.path) && !is_kept(work)
        });
        self.lose_files(work, &rules::CLEAN);
    }

    pub(super) fn discard(&mut self, repository: &Repository, paths: &Pathspec, staged: bool) {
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

    pub(super) fn pick_side(&mut self, repository: &Repository, paths: &Pathspec) {
        let mut work = self.facts.work_in(repository, &repository.top, Kinds::TRACKED);
        work.retain(|work| work.changed && !work.unmerged && paths.matches(&work.path));
        self.lose_files(work, &rules::DISCARD);
    }

    /// Loses each file where it stands, unless the command has kept a copy.
    fn lose_files(&mut self, mut work: Vec<Work>, rule: &'static rules::Rule) {
        work.retain(|work| self.journal.takes_last_copy(&work.path, &work.path));
        work.iter().for_each(|work| self.journal.destroy(&work.path));
        self.tally.changes.extend(work.iter().map(|work| work.path.clone()));
        self.lose(work, rule);
    }

    /// A file that is named needs no git. One that is already tracked is past saving.
    pub(super) fn check_staged(
        &mut self,
        repository: &Repository,
        paths: &Pathspec,
        ignored: bool,
    ) {
        let top = &repository.top;
        let is_tracked = |file: &Path| {
            file.strip_prefix(top).is_ok_and(|name| repository.tracks_any(&[name]).unwrap_or(false))
        };
        let mut files: Vec<_> = paths
            .included
            .iter()
            .filter(|file| secrecy(file) != Secrecy::Plain && is_secret(file) && !is_tracked(file))
            // Each costs a pass over the index, and a few are enough to refuse.
            .take(8)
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
}
