//! `rules disable` and `rules enable`, which edit the `disabled_rules` of one file.

use std::fmt;
use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_config::edit::{Change, Operation};
use interlinked_config::{Config, Family, File};
use interlinked_project::Project;
use jiff::Timestamp;
use serde::Serialize;

use super::catalogue::{Catalogue, Definition, Entry, State};
use crate::settings::{warn_of_inert, write};
use crate::ui::{Hint, Ui};

const KEY: &str = "disabled_rules";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The rules' ids, as a refusal shows them in brackets
    #[arg(required = true, value_name = "ID")]
    ids: Vec<String>,
    /// Change the team's guard-rules.json, not your own guard-rules.local.json
    #[arg(long)]
    team: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    /// As they stand after the change.
    rules: Vec<&'a Entry<'a>>,
    written: Vec<String>,
}

impl Args {
    pub fn disable(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let config = Config::load(project);
        let catalogue = Catalogue::new(&config, Timestamp::now());
        let mut ids = Vec::new();
        for name in &self.ids {
            for rule in catalogue.find(name)? {
                if matches!(rule.definition, Definition::Protected) {
                    return Err(anyhow!("{} cannot be switched off as a whole", rule.id))
                        .hint("take the file's entry out of `protected_files`");
                }
                if rule.is_fixed() {
                    return Err(anyhow!(
                        "{} cannot be switched off: every other rule relies on it",
                        rule.id
                    ))
                    .hint("to stand the whole guard down, run: interlinked disable");
                }
                ids.push(rule.id.to_owned());
            }
        }
        ids.sort();
        ids.dedup();
        self.switch(Operation::Add(ids), project, ui)
    }

    pub fn enable(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let config = Config::load(project);
        let catalogue = Catalogue::new(&config, Timestamp::now());
        let mut names = self.ids.clone();
        for name in &self.ids {
            match catalogue.find(name) {
                Ok(rules) => {
                    names.extend(rules.iter().flat_map(|rule| rule.names()).map(Into::into));
                }
                // The name of a rule that is gone can still be tidied away.
                Err(_) if config.guard.disabled_rules.contains(name) => {}
                Err(unknown) => return Err(unknown),
            }
        }
        self.switch(Operation::Remove(names), project, ui)
    }

    /// Fails when a rule ends up otherwise than asked, so that nobody relies on it.
    fn switch(
        &self,
        operation: Operation,
        project: &Project,
        ui: &mut Ui,
    ) -> anyhow::Result<ExitCode> {
        let wants_off = matches!(operation, Operation::Add(_));
        let file = File { family: Family::Guard, is_personal: !self.team };
        let written = write(project, &[Change { file, key: KEY, operation }])?;

        let config = Config::load(project);
        let catalogue = Catalogue::new(&config, Timestamp::now());
        let is_named = |rule: &&Entry| self.ids.iter().any(|name| rule.answers_to(name));
        let report = Report { rules: catalogue.0.iter().filter(is_named).collect(), written };
        warn_of_inert(ui, &config, &[Family::Guard], KEY);
        ui.report(&report)?;
        match report.rules.iter().find(|rule| (rule.state == State::Off) != wants_off) {
            Some(rule) => Err(anyhow!("{} is still {}", rule.id, rule.state)).hint(next_step(rule)),
            None => Ok(ExitCode::SUCCESS),
        }
    }
}

fn next_step(rule: &Entry) -> String {
    match rule.disabled_by.first() {
        _ if rule.state != State::Off => "the file is committed; run: interlinked trust".into(),
        Some(file) => {
            let flag = if *file == Family::Guard.team().name() { " --team" } else { "" };
            format!("{file} switches it off; run: interlinked rules enable {}{flag}", rule.id)
        }
        None if rule.source == Family::Distilled.team().name() => {
            format!("it is switched off in {} or {}", rule.source, Family::Overrides.team().name())
        }
        None => format!("set its `enabled` to true in {}", rule.source),
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written.iter().try_for_each(|file| writeln!(f, "Wrote {file}."))?;
        self.rules.iter().try_for_each(|rule| writeln!(f, "{} is {}.", rule.id, rule.state))
    }
}
