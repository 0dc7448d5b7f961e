use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use interlinked_project::Project;
use interlinked_views::Evidence;
use interlinked_views::check_runs::Runs;
use interlinked_views::impact::{
    Activity, Candidates, Dependencies, Dependency, Findings, Folds, Impact, Worktree,
};
use serde_json::json;

use crate::flags::project_at;
use crate::record::reader;
use crate::ui::{Hint, Ui, columns, count};

const BOUNDARY: &str = "The classes are not comparable and their sources overlap. Only the causal \
    one says that anything caused anything.";

/// Report what changed since a commit, in four classes of evidence that are kept apart
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The commit to compare the work tree with
    #[arg(long, default_value = "HEAD", value_name = "COMMIT")]
    base: String,
    /// The manifest of a controlled experiment, without which no cause is claimed
    #[arg(long, value_name = "FILE")]
    experiment_manifest: Option<PathBuf>,
    /// Run as if started in this folder, like -C
    #[arg(long, hide = true, value_name = "FOLDER")]
    cwd: Option<PathBuf>,
    /// Print one line
    #[arg(long)]
    short: bool,
    /// Also name each dependency
    #[arg(long, conflicts_with = "short")]
    full: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let project = &project_at(self.cwd.as_deref(), project)?;
        let manifest = self.experiment_manifest.as_deref();
        ui.working("Reading the record");
        let impact = Impact::of(project, &reader(project), &self.base, manifest)
            .with_context(|| format!("cannot read {}", manifest.unwrap_or(&project.root).display()))
            .hint("give --experiment-manifest the experiment's JSON file")?;
        let report = json!({ "base": self.base, "claim_boundary": BOUNDARY, "evidence": impact });
        ui.report_as(&report, || if self.short { line(&impact) } else { self.page(&impact) })?;
        Ok(ExitCode::SUCCESS)
    }

    fn page(&self, Impact { potential, sandbox_validated, observed, causal }: &Impact) -> String {
        let row = |name: &str, text| [name.to_owned(), text];
        let mut rows = vec![
            row("Potential", potential.describe(|it| candidates(it, "estimated"))),
            row("Sandbox-validated", sandbox_validated.describe(|it| candidates(it, "tested"))),
            row("Observed", String::new()),
            row("  git", observed.git_worktree.describe(worktree)),
            row("  dependencies", observed.dependencies.describe(dependencies)),
        ];
        if let (true, Evidence::Available(delta)) = (self.full, &observed.dependencies) {
            let all = delta.added.iter().chain(&delta.removed).chain(&delta.changed);
            rows.extend(all.map(|one| row("", dependency(one))));
        }
        rows.extend([
            row("  activity", observed.activity.describe(activity)),
            row("  checks", observed.checks.describe(checks)),
            row(
                "  obligations",
                observed
                    .obligations
                    .describe(|it| format!("{} open, {} closed", it.open, it.closed)),
            ),
            row("  baselines", observed.baseline_folds.describe(folds)),
            row("  findings", observed.findings.describe(findings)),
            row("Causal", causal.describe(|it| format!("{} ({})", it.claim_statement, it.scope))),
        ]);
        if let Evidence::Available(causal) = causal {
            let regressions = &causal.safety["protected_behavior_regressions"];
            let passed = &causal.safety["required_checks_passed"];
            rows.push(row("", format!("regressions: {regressions}; checks passed: {passed}")));
        }
        format!("{}\n{BOUNDARY}", columns(rows))
    }
}

fn line(Impact { potential, sandbox_validated, observed, causal }: &Impact) -> String {
    let git = observed.git_worktree.describe(worktree);
    let others = [potential.name(), sandbox_validated.name(), causal.name()];
    format!(
        "observed: {git}; potential: {}; sandbox-validated: {}; causal: {}",
        others[0], others[1], others[2]
    )
}

fn candidates(
    Candidates { findings, loc_delta, dependencies_removed }: &Candidates,
    how: &str,
) -> String {
    let lines = loc_delta.map_or("an unknown number of".into(), |delta| format!("{delta:+}"));
    let (findings, removed) = (count(*findings, "candidate"), dependencies_removed.len());
    format!("{findings}, {how} and not thereby accepted: {lines} lines, -{removed} dependencies")
}

fn worktree(it: &Worktree) -> String {
    let (files, base) = (count(it.files_changed, "file"), &it.resolved_base[..12]);
    let Worktree { lines_added, lines_removed, untracked_files, .. } = it;
    format!(
        "{files} changed since {base}, +{lines_added} -{lines_removed}, {untracked_files} untracked"
    )
}

fn dependencies(Dependencies { added, removed, changed }: &Dependencies) -> String {
    format!("{} added, {} removed, {} changed", added.len(), removed.len(), changed.len())
}

fn dependency(Dependency { manifest, name, before, after }: &Dependency) -> String {
    let [before, after] = [before, after].map(|it| it.as_deref().unwrap_or("absent"));
    format!("{manifest}: {name} {before} -> {after}")
}

fn activity(it: &Activity) -> String {
    let (sessions, calls) = (count(it.sessions, "session"), count(it.tool_calls, "call"));
    let Activity { edit_events, errors, stops, bad_rows, .. } = it;
    let skipped =
        if *bad_rows > 0 { format!("; bad rows skipped: {bad_rows}") } else { String::new() };
    format!(
        "in the whole record, {sessions} and {calls}: {edit_events} with edits, {errors} failed, {stops} stopped{skipped}"
    )
}

fn checks(Runs { runs, not_checked, introduced, resolved, .. }: &Runs) -> String {
    let introduced = count(*introduced, "finding");
    format!(
        "{runs} run, {not_checked} not checked; edits introduced {introduced}, and {resolved} went again"
    )
}

fn folds(Folds { events, changed, refused }: &Folds) -> String {
    format!("{}: {changed} tightened, {refused} refused", count(*events, "fold"))
}

fn findings(Findings { open, touched, acked }: &Findings) -> String {
    format!("{open} open, {touched} touched, {acked} acknowledged; none is thereby fixed")
}
