use std::ffi::OsStr;
use std::fmt::{self, Display};
use std::io;
use std::process::ExitCode;

use interlinked_config::{Config, Problem, Severity};
use interlinked_evidence::{Log, runtime};
use interlinked_install::Installed;
use interlinked_install::health::{self, Check, Status};
use interlinked_model::text::printable;
use interlinked_project::Project;
use jiff::Timestamp;
use serde::Serialize;

use crate::commands::logs;
use crate::commands::rules::catalogue;
use crate::installer::{Explained, own_binary};
use crate::ui::Ui;

/// Check that the guard is in force, and say how to mend what is not
///
/// Changes nothing. Exits 1 if any check fails; warnings do not count.
#[derive(Debug, clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let installed = interlinked_install::installed(project, &own_binary()?);
        let config = Config::load(project);
        let mut checks = vec![manifest(&installed), health::in_force(project)];
        checks.extend(config_checks(&catalogue::problems(project, &config, Timestamp::now())));
        checks.push(log(project, &Log::new(&config.data_dir)));
        for installed in installed.iter().flatten() {
            checks.extend(health::check(project, installed).explained()?);
            checks.push(seen_firing(project, installed));
        }
        let ok = checks.iter().all(|check| check.status != Status::Fail);
        ui.report(&Report { ok, checks })?;
        Ok(if ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn manifest(installed: &Result<Vec<Installed>, interlinked_install::Error>) -> Check {
    match installed.as_deref() {
        Ok([]) => {
            Check::fail("manifest", "no client is enabled in this project", "interlinked enable")
        }
        Ok(installed) => {
            let describe = |i: &Installed| format!("{} ({} scope)", i.client.title, i.scope);
            Check::pass("manifest", installed.iter().map(describe).collect::<Vec<_>>().join(", "))
        }
        Err(error) => Check::fail("manifest", error.to_string(), error.next_step()),
    }
}

fn config_checks(problems: &[Problem]) -> Vec<Check> {
    let of_problem = |problem: &Problem| {
        let fix = match problem.severity {
            Severity::Untrusted => "interlinked trust".into(),
            _ => format!("correct {}", problem.source),
        };
        let check = if problem.severity.is_error() { Check::fail } else { Check::warn };
        check("config", problem.to_string(), fix)
    };
    match problems {
        [] => vec![Check::pass("config", "no problems")],
        problems => problems.iter().map(of_problem).collect(),
    }
}

/// Reads only the end of the log, so the check takes no longer as the log grows.
fn log(project: &Project, log: &Log) -> Check {
    const RECENT_ROWS: usize = 1000;
    let file = project.display(log.path());
    let fix = format!("make {file} an untracked file that you can read and write");
    if let Some(fault) = logs::fault(project, log) {
        return Check::fail("log", format!("{file} takes no rows: {}", fault.cause), fix);
    }
    match log.newest_first().and_then(|rows| rows.take(RECENT_ROWS).collect::<io::Result<Vec<_>>>())
    {
        Err(error) => Check::fail("log", format!("cannot read {file}: {error}"), fix),
        Ok(rows) => match rows.iter().filter(|row| row.is_err()).count() {
            0 if is_exposed(project, log) => {
                let message = format!("git does not ignore {file}, so it could get committed");
                Check::warn("log", message, "add it to .git/info/exclude")
            }
            0 => Check::pass("log", format!("{file} can be written and read")),
            bad => {
                let message = format!("{file} has {bad} damaged recent rows, which readers skip");
                Check::warn("log", message, "interlinked logs")
            }
        },
    }
}

fn is_exposed(project: &Project, log: &Log) -> bool {
    let untracked = ["--literal-pathspecs", "ls-files", "--others", "--exclude-standard", "--"];
    let arguments = untracked.map(OsStr::new).into_iter().chain([log.path().as_os_str()]);
    project.repository.as_ref().is_some_and(|repository| repository.line(arguments).is_some())
}

/// Settings show only that a client was asked to run the hook.
fn seen_firing(project: &Project, installed: &Installed) -> Check {
    let client = installed.client;
    let sighting = runtime::sightings(&project.config_dir).remove(client.id);
    let since_install = |at: &Timestamp| installed.since.is_none_or(|since| since <= *at);
    match sighting.map(|sighting| sighting.last_seen).filter(since_install) {
        Some(at) => Check::pass("firing", format!("last seen at {at:.0}")),
        None => Check::warn(
            "firing",
            format!("{} has not run a hook since it was installed", client.title),
            format!("start `{}` here and let it use a tool", client.short_name),
        ),
    }
    .of(client)
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    checks: Vec<Check>,
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = |check: &Check| match check.client {
            Some(client) => format!("{client} {}", check.name),
            None => check.name.into(),
        };
        let width = self.checks.iter().map(|check| label(check).len()).max().unwrap_or_default();
        for check in &self.checks {
            let status = match check.status {
                Status::Pass => "ok",
                Status::Warn => "warn",
                Status::Fail => "FAIL",
            };
            let message = printable(&check.message);
            writeln!(f, "{status:4}  {:width$}  {message}", label(check))?;
            if let Some(fix) = &check.fix {
                writeln!(f, "{:4}  {:width$}  fix: {fix}", "", "")?;
            }
        }
        Ok(())
    }
}
