//! The policy: for each effect in turn, what would be lost, and which rule objects to that.

mod content;
mod files;
mod git;
mod secrets;
mod transfers;

use std::path::PathBuf;

use interlinked_config::{GuardConfig, Mode};
use interlinked_model::text::shorten;
use interlinked_model::{Effect, Objection, Target};
use interlinked_project::Project;

use crate::facts::{Facts, Journal};
use crate::rules::{self, Rule};

struct Policy<'a> {
    facts: Facts<'a>,
    config: &'a GuardConfig,
    journal: Journal,
    git: git::Progress,
    /// Each rule that objects, with the things that it would name.
    findings: Vec<(&'static Rule, Vec<String>)>,
    /// Objections from the project's own protected files.
    protected: Vec<Objection>,
}

/// `command` is the text that a person's exceptions are matched against.
pub fn apply(
    project: &Project,
    config: &GuardConfig,
    command: &str,
    effects: &[Effect],
) -> Vec<Objection> {
    let (journal, git, findings, protected) = Default::default();
    let mut policy =
        Policy { facts: Facts::new(project, config), config, journal, git, findings, protected };
    effects.iter().for_each(|effect| policy.weigh(effect));

    let is_lifted = |rule: &Rule| {
        let excepts = |(id, text): &(String, String)| rule.is_named(id) && command.contains(text);
        let is_off = config.disabled_rules.iter().any(|id| rule.is_named(id));
        !rule.is_fixed() && (is_off || config.exceptions.iter().any(excepts))
    };
    let findings = policy.findings.into_iter().filter(|(rule, _)| !is_lifted(rule));
    findings.map(|(rule, things)| rule.objection(&list(&things))).chain(policy.protected).collect()
}

impl Policy<'_> {
    fn weigh(&mut self, effect: &Effect) {
        let is_strict = self.config.mode == Mode::Strict;
        match effect {
            Effect::Expose { target, to } => self.expose(target, to),
            Effect::ShowEnvironment { matching } => self.show_environment(matching),
            Effect::Write { target, extent, text } => self.write(target, *extent, text),
            Effect::Delete { target, recursive } => self.delete(target, *recursive),
            Effect::Transfer(transfer) => self.transfer(transfer),
            Effect::ChangeModes { target, recursive } => self.change_modes(target, *recursive),
            Effect::Git { dir, action } => self.git(dir, action),
            Effect::Doubt => {
                self.facts.forget_saves();
                self.journal.forget_copies();
            }
            Effect::EraseDatabase { file, what } => self.erase_database(file, what),
            Effect::Hazard { hazard, what } => self.object(rules::of_hazard(*hazard), what),
            Effect::Unparsed { cause, names: Some(program) } => {
                self.object(&rules::UNREADABLE, format!("it names {program}, and {cause}"));
            }
            Effect::Unparsed { cause: what, .. } if is_strict => {
                self.object(&rules::UNREADABLE, what)
            }
            Effect::RunUnknown { what } if is_strict => {
                self.object(&rules::UNREADABLE, format!("it runs {what}"));
            }
            Effect::Unparsed { .. } | Effect::RunUnknown { .. } => {}
        }
    }

    fn object(&mut self, rule: &'static Rule, thing: impl Into<String>) {
        let thing = thing.into();
        match self.findings.iter_mut().find(|(found, _)| found.id == rule.id) {
            Some((_, things)) if things.iter().take(64).any(|named| *named == thing) => {}
            Some((_, things)) => things.push(thing),
            None => self.findings.push((rule, vec![thing])),
        }
    }

    fn object_to(&mut self, rule: &'static Rule, path: &std::path::Path) {
        self.object(rule, self.facts.project.display(path));
    }

    /// The paths of a target that lies on this machine, not yet resolved. `None` when they
    /// cannot be known.
    fn paths(&mut self, target: &Target) -> Option<Vec<PathBuf>> {
        match target {
            Target::Path(path) => Some(vec![path.clone()]),
            Target::Glob { pattern, hidden } => self.facts.glob(pattern, *hidden),
            Target::Found(search) => {
                let roots = self.paths(&search.root)?;
                let found =
                    roots.iter().map(|root| self.facts.find(&self.facts.resolve(root), search));
                Some(found.collect::<Option<Vec<_>>>()?.concat())
            }
            Target::Unknown { .. } | Target::Remote { .. } => None,
        }
    }

    /// Whether `weigh` would raise any objection. It leaves none behind.
    fn would_object(&mut self, weigh: impl FnOnce(&mut Self)) -> bool {
        let before = (std::mem::take(&mut self.findings), std::mem::take(&mut self.protected));
        weigh(self);
        let objects = !self.findings.is_empty() || !self.protected.is_empty();
        (self.findings, self.protected) = before;
        objects
    }
}

/// As many things as fit in a refusal's headline, and a count of the rest.
fn list(things: &[String]) -> String {
    const ROOM: usize = 44;
    let mut used = 0;
    let fits = |thing: &&String| {
        used += thing.len() + 2;
        used <= ROOM
    };
    let shown = things.iter().take_while(fits).count().max(1);
    let names = shorten(&things[..shown].join(", "), 80).into_owned();
    match things.len() - shown {
        0 => names,
        more => format!("{names} and {more} more"),
    }
}
