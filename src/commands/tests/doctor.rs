use std::fmt;
use std::process::ExitCode;

use interlinked_config::Config;
use interlinked_project::Project;
use interlinked_scenarios::{Check, Outcome, Tree, doctor};
use serde::Serialize;

use crate::ui::{Ui, columns};

#[derive(Serialize)]
struct Report {
    version: u32,
    checks: Vec<Check>,
}

pub fn run(project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
    let (policy, tree) = (super::policy(project)?, Tree::working(project)?);
    let book = interlinked_obligations::read(project, &Config::load(project).data_dir);
    let checks = doctor(project, &policy, &tree, &book);
    let has_failed = checks.iter().any(|check| check.status == Outcome::Fail);
    ui.report(&Report { version: 1, checks })?;
    Ok(u8::from(has_failed).into())
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = Vec::new();
        for Check { id, status, details, .. } in &self.checks {
            let mut details = details.iter().cloned();
            rows.push([status.to_string(), (*id).into(), details.next().unwrap_or_default()]);
            rows.extend(details.map(|detail| [String::new(), String::new(), detail]));
        }
        f.write_str(&columns(rows))
    }
}
