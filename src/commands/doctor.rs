use std::fmt::{self, Display};
use std::process::ExitCode;

use interlinked_config::Config;
use interlinked_doctor::{Findings, Mended};
use interlinked_evidence::Log;
use interlinked_install::health::{Check, Status};
use interlinked_project::Project;
use jiff::Timestamp;
use serde::Serialize;

use crate::advice::Advise;
use crate::commands::rules::catalogue;
use crate::installer::own_binary;
use crate::record;
use crate::ui::{Ui, columns};

/// Check that the guard is in force, and say how to mend what is not
///
/// Changes nothing without --fix. Exits 1 if any check fails; warnings do not count.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// First mend our hook entries and skills, malformed permission rules and old config
    #[arg(long)]
    fix: bool,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    fixed: Vec<String>,
    /// As things stand after the fixes.
    checks: Vec<Check>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        ui.working("Examining");
        let mut checks = examine(project)?;
        let mut mended = Mended::default();
        if self.fix {
            mended = interlinked_doctor::mend(project, &checks, &own_binary()?);
        }
        if !mended.done.is_empty() {
            checks = examine(project)?;
        }
        checks.extend(mended.failures);
        let ok = checks.iter().all(|check| check.status != Status::Fail);
        ui.report(&Report { ok, fixed: mended.done, checks })?;
        Ok(if ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn examine(project: &Project) -> anyhow::Result<Vec<Check>> {
    let config = Config::load(project);
    let findings = Findings {
        own_binary: &own_binary()?,
        config_problems: &catalogue::problems(project, &config, Timestamp::now()),
        log_fault: record::fault(project, &Log::new(&config.data_dir)),
    };
    interlinked_doctor::examine(project, &config, findings).advise()
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.checks.iter().flat_map(|check| {
            let status = match check.status {
                Status::Pass => "ok",
                Status::Warn => "warn",
                Status::Fail => "FAIL",
            };
            let label = match check.client {
                Some(client) => format!("{client} {}", check.name),
                None => check.name.into(),
            };
            let fix = check.fix.iter().map(|fix| ["".into(), "".into(), format!("fix: {fix}")]);
            std::iter::once([format!("{status:4}"), label, check.message.clone()]).chain(fix)
        });
        f.write_str(&columns(self.fixed.iter().map(|done| ["fixed", done])))?;
        f.write_str(&columns(rows))
    }
}
