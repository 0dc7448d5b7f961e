//! What a call would do to the other agents in the checkout.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use interlinked_model::text::shell_quote;
use interlinked_model::{GitAction, Objection};
use interlinked_project::git::Repository;
use jiff::Timestamp;

use super::Policy;
use super::tally::list;
use crate::facts::{Kinds, Pathspec, Work, is_always_disposable, refs};
use crate::rules::{self, Rule};
use crate::team::{Reserved, Team};

/// Each costs a look at the record, and nobody has read more files than this with care.
const MAX_STALE: usize = 64;

/// Files, by the name of the agent that they concern.
type ByAgent = BTreeMap<String, BTreeSet<PathBuf>>;

#[derive(Default)]
pub struct Progress {
    /// What the call deletes or moves.
    pub taken: BTreeSet<PathBuf>,
    swept: ByAgent,
}

impl Policy<'_> {
    /// Notes the others' work that a git command would take along. It comes before the command's
    /// own effect on that work.
    pub(super) fn sweep(&mut self, repository: &Repository, dir: &Path, action: &GitAction) {
        use GitAction::*;
        let top = &repository.top;
        let (paths, untracked) = match action {
            Stage { paths, untracked, .. }
            | Gather { paths, untracked }
            | Stash { paths, untracked, .. } => (&paths[..], *untracked),
            Commit { all: true } => (&[][..], false),
            Switch { .. } | Checkout { .. } | Rebase => (&[][..], true),
            _ => return,
        };
        let is_ours = self.facts.project.repository.as_ref() == Some(repository);
        let Some(team) = self.history.team().filter(|team| is_ours && team.has_others()) else {
            return;
        };
        if !self.moves_on(repository, dir, action) {
            return;
        }
        let paths = Pathspec::new(paths, dir, top, &self.facts);
        let is_taken = |work: &Work| match action {
            // Whoever names a file means it.
            Stage { .. } => {
                (work.changed || work.untracked) && !paths.included.contains(&work.path)
            }
            Gather { .. } => !paths.included.contains(&work.path),
            _ => true,
        };
        for work in self.facts.work_in(repository, top, Kinds { untracked, ignored: false }) {
            if paths.matches(&work.path)
                && is_taken(&work)
                && let Some(agent) = team.worker_on(&work.path)
            {
                self.team.swept.entry(agent).or_default().insert(work.path);
            }
        }
    }

    /// False for a switch to the branch that is checked out, and for a checkout of a file.
    fn moves_on(&self, repository: &Repository, dir: &Path, action: &GitAction) -> bool {
        let is_other = |name: &str| {
            name != "HEAD" && self.branch(repository).is_none_or(|current| current != name)
        };
        // A branch that only a remote has is no revision yet.
        let is_file = |path: &Path| {
            let is_tracked = |name| repository.tracks_any(&[name]).unwrap_or(false);
            path.exists()
                || Pathspec::is_pattern(path)
                || path.strip_prefix(&repository.top).is_ok_and(is_tracked)
        };
        match action {
            GitAction::Switch { branch } => is_other(branch),
            GitAction::Checkout { name, .. } => {
                is_other(name) && (!is_file(&dir.join(name)) || refs::is_revision(repository, name))
            }
            _ => true,
        }
    }

    /// Once all effects are weighed: works out what the call would reserve, and who is in its way.
    pub(super) fn meet_team(&mut self) {
        let root = &self.facts.project.root;
        let is_worth_it = |path: &&PathBuf| {
            // A folder that is only written into, or has its mode changed, stays open to others.
            (self.team.taken.contains(*path) || !path.is_dir())
                && !path.strip_prefix(root).is_ok_and(is_always_disposable)
        };
        let Some(team) = self.history.team() else { return };
        let paths: BTreeSet<_> = self.tally.changes.iter().filter(is_worth_it).cloned().collect();
        let paths = Vec::from_iter(paths);
        if !paths.is_empty() {
            let (firm, soft): (Vec<_>, Vec<_>) =
                team.reservations(&paths).into_iter().partition(|reserved| reserved.blocks);
            self.object_to_leases(&rules::RESERVED, &firm);
            self.object_to_leases(&rules::SHARED, &soft);
            self.object_to_stale(team, &paths);
        }
        let swept = std::mem::take(&mut self.team.swept);
        self.object_for_each(&rules::SWEEP, ":", &swept);
        self.tally.reserves = paths;
    }

    /// Names the holder whose lease lasts longest, since the call must wait for that one.
    fn object_to_leases(&mut self, rule: &'static Rule, leases: &[Reserved]) {
        let Some(last) = leases.iter().max_by_key(|lease| lease.expires_at) else { return };
        let left = last.expires_at.duration_since(Timestamp::now()).as_secs().max(0) + 1;
        let theirs = leases.iter().filter(|lease| lease.holder == last.holder);
        let since = theirs.clone().map(|lease| lease.since).min().unwrap_or(last.since);
        let (since, files) = (since.strftime("%T UTC"), self.files(theirs.map(|it| &it.path)));
        let what = format!("{} since {since}, for up to {left} s more: {files}", last.holder);
        let instead = rule.instead.replace("NAME", &shell_quote(&last.holder));
        self.tally.worded.push((rule, Objection { instead, ..rule.objection(&what) }));
    }

    fn object_to_stale(&mut self, team: &dyn Team, paths: &[PathBuf]) {
        let mut changed = ByAgent::new();
        for file in paths.iter().take(MAX_STALE) {
            if let Some(agent) = team.changed_by(file) {
                changed.entry(agent).or_default().insert(file.clone());
            }
        }
        self.object_for_each(&rules::STALE, " has changed", &changed);
    }

    fn object_for_each(&mut self, rule: &'static Rule, link: &str, files: &ByAgent) {
        let part = |(agent, files): (_, &BTreeSet<_>)| {
            format!("{agent}{link} {}", self.files(files.iter()))
        };
        let parts: Vec<_> = files.iter().map(part).collect();
        if !parts.is_empty() {
            self.tally.worded.push((rule, rule.objection(&parts.join("; "))));
        }
    }

    fn files<'p>(&self, paths: impl Iterator<Item = &'p PathBuf>) -> String {
        let names: Vec<_> = paths.map(|path| self.facts.project.display(path)).collect();
        list(names.iter().map(String::as_str))
    }
}
