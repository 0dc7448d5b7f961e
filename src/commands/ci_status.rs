use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, anyhow};
use interlinked_project::Project;
use serde::{Deserialize, Serialize};

use crate::ui::{Hint, Ui, columns};

/// Show how often each GitHub workflow has failed lately, using `gh`
#[derive(Debug, clap::Args)]
pub struct Args {
    /// How many of the latest runs to look at
    #[arg(long, value_name = "COUNT", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..=1000))]
    limit: u16,
    /// Only the runs of this branch
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    workflow_name: String,
    /// Empty while it runs.
    conclusion: Option<String>,
    url: String,
}

#[derive(Serialize)]
struct Report {
    runs: usize,
    /// The least reliable first.
    workflows: Vec<Workflow>,
}

#[derive(Default, Serialize)]
struct Workflow {
    name: String,
    passed: u32,
    failed: u32,
    /// Still running, cancelled or skipped, which says nothing of the code.
    undecided: u32,
    failure_rate: Option<f64>,
    latest_failure: Option<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        ui.working("Asking GitHub");
        let runs = self.runs(project)?;
        let mut workflows: BTreeMap<&str, Workflow> = BTreeMap::new();
        for run in &runs {
            workflows.entry(&run.workflow_name).or_default().count(run);
        }
        let mut workflows: Vec<_> = workflows.into_values().collect();
        let rate = |workflow: &Workflow| workflow.failure_rate.unwrap_or_default();
        workflows.sort_by(|a, b| rate(b).total_cmp(&rate(a)));
        ui.report(&Report { runs: runs.len(), workflows })?;
        Ok(ExitCode::SUCCESS)
    }

    /// The newest first.
    fn runs(&self, project: &Project) -> anyhow::Result<Vec<Run>> {
        let mut gh = Command::new("gh");
        gh.args(["run", "list", "--json", "workflowName,conclusion,url"]);
        gh.arg(format!("--limit={}", self.limit));
        gh.args(self.branch.iter().map(|branch| format!("--branch={branch}")));
        // Colour would be written into the JSON.
        gh.env_remove("CLICOLOR_FORCE").env_remove("GH_FORCE_TTY");
        let output = match gh.current_dir(&project.root).stdin(Stdio::null()).output() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(anyhow!("GitHub's `gh` is not on the PATH"))
                    .hint("install it from https://cli.github.com, and run `gh auth login`");
            }
            output => output.context("cannot run `gh`")?,
        };
        if !output.status.success() {
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(anyhow!("`gh run list` failed: {}", said.trim()))
                .hint("check `gh auth status`, and that this repository has a remote on GitHub");
        }
        let runs = serde_json::from_slice(&output.stdout);
        runs.context("cannot read what `gh run list` printed").hint("upgrade `gh`")
    }
}

impl Workflow {
    fn count(&mut self, run: &Run) {
        self.name.clone_from(&run.workflow_name);
        match run.conclusion.as_deref() {
            Some("success") => self.passed += 1,
            Some("failure" | "timed_out" | "startup_failure") => {
                self.failed += 1;
                self.latest_failure.get_or_insert_with(|| run.url.clone());
            }
            _ => self.undecided += 1,
        }
        let decided = self.passed + self.failed;
        self.failure_rate = (decided > 0).then(|| f64::from(self.failed) / f64::from(decided));
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.workflows.is_empty() {
            return f.write_str("No workflow has run.");
        }
        let row = |it: &Workflow| {
            let record = match it.passed + it.failed {
                0 => "no run has passed or failed".into(),
                decided => format!("failed {} of the last {decided}", it.failed),
            };
            [it.name.clone(), record, it.latest_failure.clone().unwrap_or_default()]
        };
        f.write_str(&columns(self.workflows.iter().map(row)))
    }
}
