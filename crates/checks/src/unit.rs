//! What one check has found in one project, and the edits that it has yet to see.
//!
//! What it found last time is the baseline for the next edits, so that most cost one run. Where
//! there is none, or others have changed the project since, it also runs on a copy in which the edits
//! are undone. That is put off until there is a finding to account for.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::time::Instant;

use interlinked_checkers::{Report, Unchecked};
use interlinked_feedback::Agent;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::account::{Account, Baseline, Pending};
use crate::check::Check;
use crate::files::Files;
use crate::outcome::Outcome;
use crate::track::Tracked;
use crate::watch::{Change, Watch};

/// After so many runs in a row under which the files changed, the next counts all the same.
const MAX_RETRIES: u8 = 2;
/// More edits than this are not kept for a checker that keeps failing.
const MAX_PENDING: usize = 200;

#[derive(Default, Serialize, Deserialize)]
pub struct Unit {
    pub tracked: Vec<Tracked>,
    /// The files as they were when `tracked` was found. Empty before the first run.
    tree: String,
    pub seen_at: Timestamp,
    /// Whether `tracked` is all that the check would find there.
    is_whole: bool,
    pending: BTreeMap<String, Pending>,
    /// Above zero, it is due again without any new edit.
    retries: u8,
    /// The cause may be mended with no edit, as a stale lock file is, so a stop tries again.
    has_failed: bool,
}

impl Unit {
    pub fn is_used_since(&self, moment: Timestamp) -> bool {
        self.seen_at >= moment || !self.pending.is_empty()
    }

    pub fn add(&mut self, changes: &[Change]) {
        for Change { edit, agent } in changes {
            let new = || Pending { before: edit.before.clone(), agent: agent.clone() };
            self.pending.entry(edit.file.clone()).or_insert_with(new).agent = agent.clone();
        }
    }

    /// The files for which it should run without a new edit: to try again, or to see whether what
    /// an agent that is `stopping` broke is still broken.
    pub fn owed(&self, stopping: &[&Agent]) -> impl Iterator<Item = &String> {
        let is_owed = |one: &&Tracked| stopping.iter().any(|agent| one.is_blamed_on(agent));
        let broken = self.tracked.iter().filter(is_owed).map(|one| &one.finding.file);
        let is_due = self.retries > 0 || self.has_failed && !stopping.is_empty();
        broken.chain(self.pending.keys().filter(move |_| is_due))
    }

    /// Who waits for it to be tried again.
    pub fn waiting(&self) -> Option<&Agent> {
        self.pending.values().next().filter(|_| self.retries > 0).map(|pending| &pending.agent)
    }

    /// `None` when nothing has changed for it.
    pub fn run(
        &mut self,
        check: &dyn Check,
        files: &mut Files,
        watch: &Watch,
    ) -> anyhow::Result<Option<Outcome>> {
        let baseline = self.baseline(check, files, &watch.tree)?;
        if self.pending.is_empty() && baseline.is_none() {
            self.seen_at = watch.at;
            return Ok(None);
        }
        let blamed =
            self.tracked.iter().filter(|one| one.blame.is_some()).map(|one| &one.finding.file);
        let pending = self.pending.keys().filter(|file| check.depends_on(file));
        let names: BTreeSet<_> =
            check.files().iter().chain(blamed).chain(pending).cloned().collect();
        let mut outcome = Outcome {
            check: check.id().into(),
            agents: self.pending.values().map(|pending| pending.agent.clone()).collect(),
            files: check.files().into(),
            executions: 1,
            ..Outcome::default()
        };

        let start = Instant::now();
        let report = check.run(names.iter().cloned().collect(), None);
        outcome.took = start.elapsed();
        let is_torn = report.is_ok() && {
            let altered = files.compare(&watch.tree, &files.trees.present()?)?;
            altered.keys().any(|file| check.depends_on(file))
        };
        let is_worth_retrying = is_torn || matches!(report, Err(Unchecked::Busy));
        let may_retry = is_worth_retrying && self.retries < MAX_RETRIES && !self.pending.is_empty();
        self.retries = if may_retry { self.retries + 1 } else { 0 };
        self.has_failed = matches!(report, Err(Unchecked::Failed(_)));
        match report {
            Ok(_) if may_retry => outcome.is_put_off = true,
            Ok(report) => {
                let edits = &mem::take(&mut self.pending);
                let account = Account { check, files, names: &names, edits };
                self.take_in(report, baseline.unwrap_or(Baseline::Exact), &account, &mut outcome);
                (self.tree, self.seen_at) = (watch.tree.clone(), watch.at);
                self.is_whole &= !is_torn;
            }
            Err(why) => {
                outcome.unchecked = Some(why);
                if outcome.is_absent() || self.pending.len() > MAX_PENDING {
                    *self = Self::default();
                }
            }
        }
        Ok(Some(outcome))
    }

    /// `None` when nothing that the check may read has changed since its last run, but for the
    /// pending edits.
    fn baseline(
        &self,
        check: &dyn Check,
        files: &mut Files,
        tree: &str,
    ) -> anyhow::Result<Option<Baseline>> {
        let known = Some(&self.tree).filter(|known| !known.is_empty());
        let Some(mut altered) = known.and_then(|known| files.compare(known, tree).ok()) else {
            return Ok(Some(Baseline::Short));
        };
        let mut baseline = None;
        for (file, Pending { before, .. }) in
            self.pending.iter().filter(|(file, _)| check.may_read(file))
        {
            let seen = match altered.remove(file) {
                Some(blob) => {
                    files.blob(blob.as_deref())?.map(|it| String::from_utf8_lossy(&it).into())
                }
                None => files.text(file),
            };
            // An edit to any other kind of file does not call for a run, and so is often unseen.
            let gap = if check.depends_on(file) { Baseline::Doubtful } else { Baseline::Short };
            baseline = baseline.max((seen != *before).then_some(gap));
        }
        Ok(baseline.max(altered.keys().any(|file| check.may_read(file)).then_some(Baseline::Short)))
    }

    fn take_in(
        &mut self,
        report: Report,
        baseline: Baseline,
        account: &Account,
        outcome: &mut Outcome,
    ) {
        let Account { check, names, edits, .. } = account;
        let is_covered = |one: &Tracked| report.is_whole || names.contains(&one.finding.file);
        let (old, uncovered): (Vec<_>, Vec<_>) =
            mem::take(&mut self.tracked).into_iter().partition(is_covered);
        let baseline = baseline.max(if self.is_whole { Baseline::Exact } else { Baseline::Short });
        let step = account.step(old, baseline, report.findings, outcome);
        outcome.findings = step.tracked.iter().filter(|one| !one.is_hidden).cloned().collect();
        outcome.introduced = step.introduced.iter().map(|&at| step.tracked[at].clone()).collect();
        outcome.resolved = step.resolved;
        let is_in_the_way = |one: &&Tracked| {
            one.blame.is_none()
                && check.stops_at(&one.finding)
                && (report.is_whole || edits.contains_key(&one.finding.file))
        };
        outcome.obstacle =
            outcome.findings.iter().find(is_in_the_way).map(|one| one.finding.clone());
        // An agent that has broken the build knows why the checker got no further.
        if !outcome.findings.iter().any(|one| one.blame.is_some() && one.finding.is_error()) {
            outcome.unreached = report.unreached;
        }
        (self.tracked, self.is_whole) = (step.tracked, report.is_whole);
        self.tracked.extend(uncovered);
    }
}
