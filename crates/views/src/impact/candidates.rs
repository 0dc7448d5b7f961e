//! The changes that the TypeScript tool's simplification runs proposed. None need have been made.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::Evidence;

#[derive(Debug, Clone, Serialize)]
pub struct Candidates {
    pub findings: usize,
    /// `None` if that of any one of them is unknown.
    pub loc_delta: Option<i64>,
    pub dependencies_removed: BTreeSet<String>,
}

#[derive(Clone, Deserialize)]
pub struct Receipt {
    report: Report,
}

#[derive(Clone, Deserialize)]
struct Report {
    scope: Scope,
    coverage: Stage,
    findings: Vec<Finding>,
}

#[derive(Clone, Deserialize)]
struct Scope {
    kind: String,
    selected_paths: Option<Vec<String>>,
}

#[derive(Clone, Deserialize)]
struct Stage {
    status: String,
    executor: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Finding {
    fingerprint: String,
    location: Location,
    /// Of the findings in one group, only one can be carried out.
    overlap_group: Option<String>,
    impact: Impact,
    validation: Stage,
}

#[derive(Clone, Deserialize)]
struct Location {
    path: String,
}

#[derive(Clone, Deserialize)]
struct Impact {
    estimated: Delta,
    validated: Option<Delta>,
}

#[derive(Clone, Deserialize)]
struct Delta {
    loc: Option<i64>,
    dependencies_removed: Vec<String>,
}

/// What still stands after all the runs, oldest first. One that covered its whole scope replaces
/// what earlier runs found there.
pub fn latest(receipts: Vec<Receipt>) -> Vec<Finding> {
    let mut latest = BTreeMap::<String, Finding>::new();
    for Receipt { report: Report { scope, coverage, findings } } in receipts {
        let covers = |path: &String| match &scope.selected_paths {
            Some(paths) => paths.contains(path),
            None => scope.kind == "repository",
        };
        latest.retain(|_, old| coverage.status != "complete" || !covers(&old.location.path));
        latest.extend(findings.into_iter().map(|found| (found.fingerprint.clone(), found)));
    }
    latest.into_values().collect()
}

pub fn estimated(findings: &[Finding]) -> Candidates {
    total(findings.iter().map(|finding| (finding, &finding.impact.estimated)))
}

pub fn validated(findings: &[Finding]) -> Evidence<Candidates> {
    let passed = findings.iter().filter(|Finding { validation, .. }| {
        validation.status == "passed" && validation.executor.as_deref() == Some("sandbox")
    });
    match total(passed.filter_map(|one| Some((one, one.impact.validated.as_ref()?)))) {
        Candidates { findings: 0, .. } => {
            Evidence::not_recorded("no candidate passed in a sandbox")
        }
        candidates => Evidence::Available(candidates),
    }
}

/// Counts only the largest of each group that overlaps.
fn total<'a>(deltas: impl Iterator<Item = (&'a Finding, &'a Delta)>) -> Candidates {
    let mut deltas: Vec<_> = deltas.collect();
    let size = |delta: &Delta| (delta.loc.map(i64::unsigned_abs), delta.dependencies_removed.len());
    deltas.sort_by_key(|(_, delta)| std::cmp::Reverse(size(delta)));
    let mut groups = BTreeSet::new();
    deltas.retain(|(one, _)| one.overlap_group.as_ref().is_none_or(|group| groups.insert(group)));
    let deltas = deltas.iter().map(|(_, delta)| delta);
    Candidates {
        findings: deltas.len(),
        loc_delta: deltas.clone().try_fold(0, |sum: i64, delta| sum.checked_add(delta.loc?)),
        dependencies_removed: deltas.flat_map(|delta| delta.dependencies_removed.clone()).collect(),
    }
}
