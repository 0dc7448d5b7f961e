//! Finds why the guard is not in force, and mends what is ours to mend.
//!
//! [`examine`] returns a [`Check`] for each client, the configuration, the record and any server,
//! and writes nothing but a renewed login. [`mend`] acts on those, and says what it [`Mended`]. It
//! never makes a decision that is the person's: it ends no stand-down, flips no switch of theirs
//! and grants no trust.
//!
//! A fix that starts with `interlinked ` is a command that mends the fault when run as it stands.

mod breaches;
mod clients;
mod legacy;
mod mend;
mod permissions;
mod record;
mod server;
mod settings;
mod vault;

use std::path::Path;

use interlinked_config::{Config, Problem, Severity};
use interlinked_daemon::State;
use interlinked_evidence::{Fault, Log};
use interlinked_install::health::{self, Check};
use interlinked_install::{Error, Installed, skills};
use interlinked_project::Project;
pub use mend::{Mended, mend};
pub use settings::unusable_settings;

const FIX: &str = "interlinked doctor --fix";
const SKILLS: &str = "skills";

/// What the command line knows better than this crate.
pub struct Findings<'a> {
    /// The hook program that was installed with the running one.
    pub own_binary: &'a Path,
    pub config_problems: &'a [Problem],
    pub log_fault: Option<Fault>,
}

pub fn examine(project: &Project, config: &Config, known: Findings) -> Result<Vec<Check>, Error> {
    let installed = interlinked_install::installed(project, known.own_binary);
    let mut checks = vec![manifest(&installed), health::in_force(project)];
    let installed = installed.unwrap_or_default();
    let log = Log::new(&config.data_dir);

    checks.extend(configuration(known.config_problems, &unusable_settings(project, config)));
    checks.extend(legacy::check(project));
    checks.push(record::log(project, &log, known.log_fault, !installed.is_empty()));
    checks.extend(record::maintenance(&log));
    checks.extend(breaches::check(project, &log));
    checks.extend(daemon(project));
    checks.extend(server::check(project, config));
    checks.extend(vault::check(project, config, &installed));
    checks.extend(stale_skills(project, &installed));
    checks.extend(skills::obsolete(project));
    checks.extend(clients::unguarded(project, &installed)?);
    for installed in &installed {
        checks.extend(clients::check(project, installed, known.own_binary)?);
    }
    Ok(checks)
}

fn manifest(installed: &Result<Vec<Installed>, Error>) -> Check {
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

/// The guard needs none of the `unusable` files, so they are only warned of.
fn configuration(problems: &[Problem], unusable: &[Problem]) -> Vec<Check> {
    let of_problem = |problem: &Problem, is_failure: bool| {
        let fix = match problem.severity {
            // The TypeScript tool names a server in every project, whether or not one runs.
            Severity::Untrusted if problem.key == "server_url" => format!(
                "take it out of {}, or if you use that server, run `interlinked trust`",
                problem.source
            ),
            Severity::Untrusted => "interlinked trust".into(),
            _ => format!("correct {}", problem.source),
        };
        let check = if is_failure { Check::fail } else { Check::warn };
        check("config", problem.to_string(), fix)
    };
    let own = problems.iter().map(|problem| of_problem(problem, problem.severity.is_error()));
    let checks: Vec<_> = own.chain(unusable.iter().map(|it| of_problem(it, false))).collect();
    if checks.is_empty() { vec![Check::pass("config", "no problems")] } else { checks }
}

/// A daemon that is not running is the usual case, and no finding.
fn daemon(project: &Project) -> Option<Check> {
    Some(match interlinked_daemon::state(project) {
        State::Running(it) => Check::pass("daemon", format!("process {} answers", it.pid)),
        State::Zombie { pid } => {
            let message = format!("process {pid} does not answer");
            Check::fail("daemon", message, "interlinked harness restart")
        }
        State::Foreign => {
            let message = "another program, such as the TypeScript tool, has its socket";
            Check::warn("daemon", message, "end that program")
        }
        State::Stopped => return None,
    })
}

fn stale_skills(project: &Project, installed: &[Installed]) -> Option<Check> {
    let stale = skills::stale(project, installed.iter().map(|installed| installed.client));
    let names: Vec<_> = stale.iter().map(|path| project.display(path)).collect();
    let message = format!("missing, or from another release: {}", names.join(", "));
    (!stale.is_empty()).then(|| Check::warn(SKILLS, message, FIX))
}
