pub mod adopt;
mod report;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use anyhow::Context;
use interlinked_config::Config;
use interlinked_evidence::{Log, Row};
use interlinked_project::Project;
use interlinked_verify::{Choice, Exemptions, Floor, Scope, ScopeError, Survey, sarif};
use jiff::Timestamp;
use report::Report;
use serde_json::Value;

use crate::advice::Advise;
use crate::ui::{Hint, Ui, some_of};

/// Run the built-in checks and the project's own checkers
///
/// It exits 1 on findings above the floor, and 3 if there are none but something could not be
/// checked.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// A file or folder; the default is the whole project
    path: Option<PathBuf>,
    /// Only what is untracked or differs from HEAD, and errors elsewhere that it may cause
    #[arg(long)]
    changed: bool,
    /// Like --changed, from where this branch left that commit
    #[arg(long, value_name = "COMMIT")]
    base: Option<String>,
    /// Run only these checks
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    only: Vec<String>,
    /// Leave out these checks
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    skip: Vec<String>,
    /// Also run the built-in checks that are off by default
    #[arg(long)]
    all_checks: bool,
    /// Also report what the floor holds back
    #[arg(long)]
    no_floor: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The same as --format sarif
    #[arg(long, hide = true, conflicts_with = "format")]
    sarif: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    /// SARIF 2.1.0
    Sarif,
}

impl Args {
    pub fn run(self, current: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let started = Instant::now();
        let format = if self.sarif { Format::Sarif } else { self.format };
        ui.json |= format != Format::Text;
        let (project, path) = &locate(self.path.as_deref(), current)?;
        let config = Config::load(project);
        let choice = Choice {
            only: ids(project, &config, &self.only)?,
            skip: ids(project, &config, &self.skip)?,
            is_all: self.all_checks,
            ..Choice::default()
        };
        let floor = if self.no_floor { None } else { load_floor(project)? };
        let scope = self.scope(project, &config, path)?;
        let survey = survey(project, &config, &scope, &choice, ui)?;
        let report =
            Report::new(&survey, floor.unwrap_or_default().above(&project.root, &survey.findings));

        if project.is_set_up() {
            let mut row = report.summary();
            row["path"] = path.to_string_lossy().into();
            row["changed_only"] = (self.changed || self.base.is_some()).into();
            row["duration_ms"] = (started.elapsed().as_millis() as u64).into();
            record(&config, "verify-runs", "verify_run", row, ui);
        }
        match format {
            Format::Sarif => {
                ui.report_as(&sarif(project, &report.findings, &survey.gaps), String::new)?;
            }
            Format::Text | Format::Json => ui.report(&report)?,
        }
        Ok(report.status.into())
    }

    fn scope(&self, project: &Project, config: &Config, path: &Path) -> anyhow::Result<Scope> {
        let mut scope = Scope::of(project, config).hint("check that `git status` works here")?;
        scope.narrow_to(path);
        let Some(base) = self.base.as_deref().or(self.changed.then_some("HEAD")) else {
            return Ok(scope);
        };
        match scope.narrow_to_changed(project, base) {
            Err(error @ ScopeError::NoCommit(_)) => {
                Err(error).hint("name a branch or commit; a shallow clone may have to fetch it")
            }
            other => {
                other.map(|()| scope).hint("leave out --changed and --base to check all files")
            }
        }
    }
}

/// The project that holds `path`, and the way to it from that project's root.
fn locate(path: Option<&Path>, current: &Project) -> anyhow::Result<(Project, PathBuf)> {
    let Some(given) = path else { return Ok((current.clone(), PathBuf::new())) };
    let path = given
        .canonicalize()
        .with_context(|| format!("cannot find {}", given.display()))
        .hint("name a file or folder on this machine")?;
    let folder = path.ancestors().find(|it| it.is_dir()).unwrap_or(&path);
    let own = Project::discover(folder, current.env.clone());
    // With nothing to mark a root, the current folder is a better guess than one below it.
    let is_marked = own.repository.is_some() || own.is_set_up();
    let is_below = path.starts_with(&current.root) && !current.is_home();
    let project = if !is_marked && is_below { current.clone() } else { own };
    let inside = path.strip_prefix(&project.root)?.to_owned();
    Ok((project, inside))
}

fn ids(project: &Project, config: &Config, names: &[String]) -> anyhow::Result<Vec<String>> {
    Choice::ids(project, config, names).or_else(|unknown| {
        let next_step = format!("choose from {}", unknown.candidates.join(", "));
        Err(unknown).hint(next_step)
    })
}

fn load_floor(project: &Project) -> anyhow::Result<Option<Floor>> {
    Floor::load(&Floor::path(project)).advise()
}

fn survey(
    project: &Project,
    config: &Config,
    scope: &Scope,
    choice: &Choice,
    ui: &mut Ui,
) -> anyhow::Result<Survey> {
    let exemptions = Exemptions::load(project).hint(
        r#"nothing was checked; its form is {"src/old/**": {"skipped_tests": {"reason": "..."}}}"#,
    )?;
    let is_unknown = |id: &&String| Choice::ids(project, config, &[(*id).clone()]).is_err();
    let unknown: BTreeSet<_> = exemptions.checks().filter(is_unknown).collect();
    if !unknown.is_empty() {
        let names = some_of(unknown, 5);
        ui.warn(format_args!("verify-suppressions.json names checks that we do not have: {names}"));
    }
    ui.working("Checking");
    let survey = Survey::take(project, config, scope, choice, &exemptions);
    let problems = config.problems.iter().filter(|it| it.severity.is_error());
    let is_gap = |text: &String| survey.gaps.iter().any(|gap| gap.reason == *text);
    problems.map(ToString::to_string).filter(|it| !is_gap(it)).for_each(|it| ui.warn(it));
    Ok(survey)
}

/// A full disk does not change what was found.
fn record(config: &Config, log: &'static str, kind: &str, fields: Value, ui: &mut Ui) {
    let (log, personal) = (Log::named(&config.data_dir, log), config.personal_data());
    let fields = fields.as_object().cloned().unwrap_or_default();
    let row = Row::note(kind, Timestamp::now(), fields, &|text| personal.scrub(text));
    if let Err(error) = log.append(vec![row]) {
        ui.warn(format_args!("cannot add to {}: {error}", log.path().display()));
    }
}
