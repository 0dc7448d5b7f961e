//! The policy: for each effect in turn, what would be lost, and which rule objects to that.

pub(crate) mod content;
mod deletes;
mod git;
mod losses;
mod places;
mod secrets;
mod tally;
mod team;
mod transfers;
mod writes;

use std::path::Path;

use interlinked_config::{GuardConfig, Mode};
use interlinked_model::Effect;
use interlinked_project::Project;

use self::tally::{Stake, Tally};
use crate::History;
use crate::facts::{Facts, Journal};
use crate::rules::{self, Rule};

struct Policy<'a> {
    facts: Facts<'a>,
    config: &'a GuardConfig,
    history: &'a dyn History,
    journal: Journal,
    git: git::Progress,
    team: team::Progress,
    tally: Tally,
}

pub fn apply(
    project: &Project,
    config: &GuardConfig,
    history: &dyn History,
    effects: &[Effect],
) -> Tally {
    let (journal, git, team, tally) = Default::default();
    let mut policy =
        Policy { facts: Facts::new(project, config), config, history, journal, git, team, tally };
    effects.iter().for_each(|effect| policy.weigh(effect));
    policy.meet_team();
    policy.tally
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
                self.git.doubt();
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

    /// Objects to something that no snapshot makes good.
    fn object(&mut self, rule: &'static Rule, thing: impl Into<String>) {
        self.tally.add(rule, Stake::Beyond, thing.into());
    }

    fn object_to(&mut self, rule: &'static Rule, path: &Path) {
        self.object(rule, self.facts.project.display(path));
    }

    /// What `weigh` would find, kept apart from what has been found.
    fn try_out(&mut self, weigh: impl FnOnce(&mut Self)) -> Tally {
        let before = std::mem::take(&mut self.tally);
        weigh(self);
        std::mem::replace(&mut self.tally, before)
    }
}
