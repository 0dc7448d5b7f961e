use std::collections::BTreeMap;
use std::fmt;
use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_checkers::Toolbox;
use interlinked_config::Config;
use interlinked_feedback::{Spool, changed_at};
use interlinked_project::Project;
use interlinked_views::Evidence;
use interlinked_views::check_runs::{self, Runs};
use serde::Serialize;

use crate::record::reader;
use crate::ui::{Hint, Ui, columns, time};

/// Show which checks of edits are switched on, beside how often each really ran
///
/// It runs nothing. A check that is on and has never run has measured nothing.
#[derive(Debug, clap::Args)]
pub struct Args {}

#[derive(Serialize)]
struct Report {
    gates: Vec<Gate>,
    /// Calls that wait for their checks.
    queued: usize,
}

#[derive(Serialize)]
struct Gate {
    id: String,
    /// One that is on still runs only on its own kind of files, where the project uses it.
    enabled: bool,
    #[serde(flatten)]
    runs: Runs,
    /// Whether its last run gave a result, and those files have not changed since.
    fresh: bool,
    p50_ms: Option<u64>,
    p95_ms: Option<u64>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let config = Config::load(project);
        let mut all = match check_runs::by_checker(&reader(project)) {
            Evidence::Available(all) => all,
            Evidence::NotRecorded { .. } => BTreeMap::new(),
            Evidence::Unavailable { reason } => {
                return Err(anyhow!(reason)).hint("run `interlinked data health`");
            }
        };
        let (toolbox, settings) = (Toolbox::new(project, &config), config.quality_checks());
        let gate = |id: &str| {
            let is_off = settings.get(id).is_some_and(|said| said.enabled == Some(false));
            Gate::new(
                project,
                id,
                config.flag("check_edits") && !is_off,
                all.remove(id).unwrap_or_default(),
            )
        };
        let gates =
            [interlinked_checks::BUILT_IN].into_iter().chain(toolbox.ids()).map(gate).collect();
        let queued = Spool::of(project).map_or(0, |spool| spool.entries().len());
        ui.report(&Report { gates, queued })?;
        Ok(ExitCode::SUCCESS)
    }
}

impl Gate {
    fn new(project: &Project, id: &str, enabled: bool, mut runs: Runs) -> Self {
        let has_result =
            !matches!(runs.last_outcome.as_deref(), None | Some("not_checked" | "put_off"));
        let is_unchanged = |file: &String| changed_at(&project.root.join(file)) <= runs.last_at;
        let fresh = has_result && runs.last_files.iter().all(is_unchanged);
        runs.durations_ms.sort_unstable();
        let times = &runs.durations_ms;
        let [p50_ms, p95_ms] = [50, 95]
            .map(|rank| times.get((times.len() * rank).div_ceil(100).checked_sub(1)?).copied());
        Self { id: id.into(), enabled, runs, fresh, p50_ms, p95_ms }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading =
            ["check", "state", "runs", "not checked", "introduced", "p50", "p95", "last run"];
        let row = |Gate { id, enabled, runs, fresh, p50_ms, p95_ms }: &Gate| {
            let [p50, p95] =
                [p50_ms, p95_ms].map(|ms| ms.map_or("-".into(), |ms| format!("{ms} ms")));
            let last = match runs.last_at {
                Some(_) => {
                    format!("{}, {}", time(runs.last_at), if *fresh { "fresh" } else { "stale" })
                }
                None => "never".into(),
            };
            let [total, unchecked, introduced] =
                [runs.runs, runs.not_checked, runs.introduced].map(|it| it.to_string());
            [
                id.clone(),
                if *enabled { "on" } else { "off" }.into(),
                total,
                unchecked,
                introduced,
                p50,
                p95,
                last,
            ]
        };
        f.write_str(&columns(
            [heading.map(String::from)].into_iter().chain(self.gates.iter().map(row)),
        ))?;
        if self.queued > 0 {
            write!(f, "Waiting for their checks: {}", self.queued)
        } else {
            Ok(())
        }
    }
}
