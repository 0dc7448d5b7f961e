//! Facts, each from its own source.

use std::collections::BTreeMap;

use interlinked_project::Project;
use interlinked_reader::{Filter, Reader};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::dependencies::{self, Dependencies};
use crate::check_runs::{self, Runs};
use crate::obligations::{self, Totals};
use crate::worktree::{self, Difference};
use crate::{Evidence, Sessions, State, ledger, steps};

#[derive(Debug, Serialize)]
pub struct Observed {
    pub git_worktree: Evidence<Worktree>,
    pub dependencies: Evidence<Dependencies>,
    pub activity: Evidence<Activity>,
    pub baseline_folds: Evidence<Folds>,
    pub findings: Evidence<Findings>,
    pub checks: Evidence<Runs>,
    pub obligations: Evidence<Totals>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Worktree {
    pub resolved_base: String,
    pub files_changed: usize,
    pub lines_added: u64,
    pub lines_removed: u64,
    pub binary_files: usize,
    /// Their lines are not counted.
    pub untracked_files: usize,
}

/// Of the whole record, whatever the base. Its edits overlap what git reports.
#[derive(Debug, Default, Serialize)]
pub struct Activity {
    pub sessions: usize,
    pub ended_sessions: usize,
    pub tool_calls: usize,
    pub errors: usize,
    pub stops: usize,
    pub edit_events: usize,
    pub bad_rows: u64,
}

/// That baselines moved, and not why.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Folds {
    pub events: usize,
    pub changed: u64,
    pub refused: u64,
}

/// Where findings stand in a workflow. One that is touched or acknowledged may not be fixed.
#[derive(Debug, Default, Serialize)]
pub struct Findings {
    pub open: usize,
    pub touched: usize,
    pub acked: usize,
}

impl Observed {
    pub(super) fn of(project: &Project, reader: &Reader, base: &str) -> Self {
        let (git_worktree, dependencies) = match against(project, base) {
            Ok((worktree, dependencies)) => (Evidence::Available(worktree), dependencies),
            Err(reason) => (Evidence::unavailable(&reason), Evidence::unavailable(reason)),
        };
        let baseline_folds = ledger::read(reader, "baseline-folds").map(|all: Vec<Folds>| Folds {
            events: all.len(),
            changed: all.iter().map(|one| one.changed).fold(0, u64::saturating_add),
            refused: all.iter().map(|one| one.refused).fold(0, u64::saturating_add),
        });
        let (activity, findings) = (activity(reader), findings(reader));
        let checks = check_runs::total(reader);
        let obligations = obligations::totals(project, reader);
        Self { git_worktree, dependencies, activity, checks, obligations, baseline_folds, findings }
    }
}

fn against(project: &Project, base: &str) -> Result<(Worktree, Evidence<Dependencies>), String> {
    let repository = project.repository.as_ref().ok_or("this is no git repository")?;
    let commit = worktree::resolve(repository, base).ok_or(format!("{base:?} names no commit"))?;
    let changed = worktree::differences(repository, &commit).map_err(|error| error.to_string())?;
    let untracked = worktree::untracked(repository).map_err(|error| error.to_string())?;
    let paths = changed.iter().map(|Difference { path, .. }| path).chain(&untracked);
    let dependencies = dependencies::compare(repository, &commit, paths.map(AsRef::as_ref)).into();
    let lines = changed.iter().filter_map(|difference| difference.lines);
    let worktree = Worktree {
        resolved_base: commit,
        files_changed: changed.len(),
        lines_added: lines.clone().map(|(added, _)| added).sum(),
        lines_removed: lines.clone().map(|(_, removed)| removed).sum(),
        binary_files: changed.len() - lines.count(),
        untracked_files: untracked.len(),
    };
    Ok((worktree, dependencies))
}

fn activity(reader: &Reader) -> Evidence<Activity> {
    let (mut sessions, mut activity) = (Sessions::default(), Activity::default());
    let filter = Filter { category: Some("agent".into()), ..Filter::default() };
    let coverage = steps::each(reader, &filter, |step| {
        sessions.add(&step);
        activity.edit_events += usize::from(!step.files.is_empty());
    });
    for session in sessions.finish(Timestamp::now()) {
        activity.sessions += 1;
        activity.ended_sessions += usize::from(session.state == State::Ended);
        activity.tool_calls += session.calls;
        activity.errors += session.failures;
        activity.stops += session.stops;
    }
    match (coverage.unreadable.first(), activity.sessions) {
        (Some(problem), _) => Evidence::unavailable(problem),
        (None, 0) => Evidence::not_recorded("no session has run here"),
        _ => Evidence::Available(Activity { bad_rows: coverage.bad_rows, ..activity }),
    }
}

fn findings(reader: &Reader) -> Evidence<Findings> {
    #[derive(Deserialize)]
    struct Finding {
        id: String,
    }
    #[derive(Deserialize)]
    struct Transition {
        finding_id: String,
        action: String,
    }

    ledger::read(reader, "findings").and_then(|corpus: Vec<Finding>| {
        let transitions = match ledger::read(reader, "finding-reconciliation") {
            Evidence::NotRecorded { .. } => Evidence::Available(Vec::new()),
            other => other,
        };
        transitions.map(|transitions| {
            let mut states: BTreeMap<_, _> = corpus.into_iter().map(|it| (it.id, "open")).collect();
            for Transition { finding_id, action } in transitions {
                states.entry(finding_id).and_modify(|state| {
                    *state = match (*state, action.as_str()) {
                        (_, "reopened") => "open",
                        (_, "acked") => "acked",
                        ("open", "touched") => "touched",
                        (unchanged, _) => unchanged,
                    }
                });
            }
            let count = |wanted| states.values().filter(|state| **state == wanted).count();
            Findings { open: count("open"), touched: count("touched"), acked: count("acked") }
        })
    })
}
