//! Which checks a run makes.

use std::collections::BTreeMap;

use interlinked_checkers::{CHECKERS, Toolbox};
use interlinked_config::{Config, Problem, QualityCheck, Severity, Source, lookalikes};
use interlinked_project::Project;
use interlinked_source::{CHECKS, Check};

/// By default, the checks that `quality_checks` leaves on. All names are ids.
#[derive(Debug, Clone, Default)]
pub struct Choice {
    /// If any, no others. A built-in one then runs though it is off.
    pub only: Vec<String>,
    /// Built-in checks that run though they are off.
    pub also: Vec<String>,
    pub skip: Vec<String>,
    /// Also the built-in checks that are merely not on by default.
    pub is_all: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no check named {name:?}")]
pub struct UnknownCheck {
    name: String,
    /// The likeliest ids, or else all of them.
    pub candidates: Vec<String>,
}

impl Choice {
    /// The id of each of `names`. A checker also goes by its program's name, such as `tsc`.
    pub fn ids(
        project: &Project,
        config: &Config,
        names: &[String],
    ) -> Result<Vec<String>, UnknownCheck> {
        let toolbox = Toolbox::new(project, config);
        let known: Vec<_> = CHECKS.iter().map(|check| check.id).chain(toolbox.ids()).collect();
        let id = |name: &String| {
            let by_program = CHECKERS.iter().find(|it| it.program == name).map(|it| it.id);
            let id = known.iter().copied().find(|id| id == name).or(by_program);
            id.map(Into::into).ok_or_else(|| {
                let close = lookalikes(name, known.iter().copied());
                let candidates = if close.is_empty() { &known } else { &close };
                let candidates = candidates.iter().map(|id| (*id).into()).collect();
                UnknownCheck { name: name.clone(), candidates }
            })
        };
        names.iter().map(id).collect()
    }

    /// The entries of `quality_checks` that want a check which nothing here can run.
    pub fn strays(project: &Project, config: &Config) -> Vec<Problem> {
        let toolbox = Toolbox::new(project, config);
        let known: Vec<_> = CHECKS.iter().map(|check| check.id).chain(toolbox.ids()).collect();
        let problem = |(id, said): (String, QualityCheck)| {
            if known.contains(&id.as_str()) || said.enabled == Some(false) {
                return None;
            }
            let mut layers =
                config.settings.iter().filter(|it| it.key.id == "guard.quality_checks");
            let Source::File(file) = layers.rfind(|it| it.value.get(&id).is_some())?.source else {
                return None;
            };
            let close = lookalikes(&id, known.iter().copied());
            let guess = close.first().map(|id| format!(" (did you mean `{id}`?)"));
            let guess = guess.unwrap_or_default();
            Some(Problem {
                severity: Severity::Unknown,
                source: project.display(&file.path(project)),
                key: format!("quality_checks.{id}"),
                position: None,
                message: format!(
                    "there is no such check{guess}; it does not run without a `command`"
                ),
            })
        };
        config.quality_checks().into_iter().filter_map(problem).collect()
    }

    pub(crate) fn admits(&self, id: &str) -> bool {
        (self.only.is_empty() || has(&self.only, id)) && !has(&self.skip, id)
    }

    pub(crate) fn built_in(&self, settings: &BTreeMap<String, QualityCheck>) -> Vec<&'static str> {
        let is_on = |check: &&Check| {
            let said = settings.get(check.id).and_then(|it| it.enabled);
            has(&self.only, check.id)
                || has(&self.also, check.id)
                || said.unwrap_or(check.is_default || self.is_all)
        };
        CHECKS.iter().filter(is_on).map(|check| check.id).filter(|id| self.admits(id)).collect()
    }
}

fn has(ids: &[String], id: &str) -> bool {
    ids.iter().any(|it| it == id)
}
