use std::fmt;
use std::process::ExitCode;

use interlinked_config::Config;
use interlinked_project::{Project, stand_down};
use jiff::Timestamp;
use serde::Serialize;

use super::catalogue::{Catalogue, Definition, Entry};
use crate::ui::{Ui, columns};

/// List the built-in and custom rules, and whether each is on
#[derive(Debug, clap::Args)]
pub struct Args {}

#[derive(Serialize)]
struct Report<'a> {
    rules: Vec<Entry<'a>>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let (config, now) = (Config::load(project), Timestamp::now());
        ui.report(&Report { rules: Catalogue::new(&config, now).0 })?;
        if !config.guard.enabled || stand_down::active(project, now).is_some() {
            ui.warn("the guard is off, so no rule applies; to see why, run: interlinked context");
        }
        super::warn_of_problems(ui, project, &config, now);
        Ok(ExitCode::SUCCESS)
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&columns(self.rules.iter().map(|rule| {
            let summary = match rule.definition {
                Definition::BuiltIn(_) | Definition::Protected => rule.summary.into(),
                Definition::Custom(_) => format!("{} ({})", rule.summary, rule.source),
            };
            [rule.id.into(), rule.verdict.to_string(), rule.state.to_string(), summary]
        })))
    }
}
