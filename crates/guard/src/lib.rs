//! Weighs what a call would lose. Never runs what it judges, and never sees a client's JSON.
//!
//! [`judge`] reduces a call to effects (`effects`), looks at the disk and git as far as those
//! need it (`facts`), and applies the policy (`policy`), which objects in the name of one of the
//! [`RULES`]. The [`Judgement`] becomes a decision, unless one of the person's [`grants`] lifts it.

mod custom;
mod effects;
mod facts;
pub mod grants;
mod judgement;
mod mcp;
mod policy;
pub mod rules;
mod team;

use std::path::Path;

use interlinked_config::{Call, GuardConfig};
use interlinked_model::{Action, Event};
use interlinked_project::Project;
use interlinked_shell::{Dialect, Reading};
use jiff::Timestamp;

pub use crate::facts::{is_disposable, is_remote_scratch};
pub use crate::judgement::Judgement;
pub use crate::policy::content::conflicts;
pub use crate::rules::{RULES, Rule};
pub use crate::team::{Reserved, Team};

/// What the calling session has done so far.
pub trait History {
    /// Whether all that git does not hold of this file came from the session.
    fn is_own(&self, file: &Path) -> bool;
    /// Whether the session has seen what the file holds now.
    fn has_read(&self, file: &Path) -> bool;
    /// The agents that it shares the checkout with.
    fn team(&self) -> Option<&dyn Team> {
        None
    }
}

/// A session that has done nothing.
impl History for () {
    fn is_own(&self, _: &Path) -> bool {
        false
    }

    fn has_read(&self, _: &Path) -> bool {
        false
    }
}

/// [`judge_in`] a new session.
pub fn judge(project: &Project, config: &GuardConfig, event: &Event) -> Judgement {
    judge_in(project, config, event, &())
}

/// What a line of shell does, and which programs it runs.
pub fn read_shell(project: &Project, cwd: &Path, line: &str) -> Reading {
    interlinked_shell::trace(line, Dialect::Bash, cwd, &effects::Site { cwd, project })
}

/// Has no side effects. An event with no call passes.
pub fn judge_in(
    project: &Project,
    config: &GuardConfig,
    event: &Event,
    history: &dyn History,
) -> Judgement {
    let Some(call) = event.call.as_ref().filter(|_| config.enabled) else {
        return Judgement::default();
    };
    let site = effects::Site { cwd: &event.cwd, project };
    let effects = effects::of(call, &site);
    let command = match &call.action {
        Action::Shell(command) | Action::PowerShell(command) => command,
        _ => "",
    };
    let is_lifted = |rule: &Rule| {
        let exceptions = config.exceptions.iter().filter(|(id, _)| rule.is_named(id));
        let rest = custom::without(command, exceptions.map(|(_, text)| text.as_str()));
        config.disabled_rules.iter().any(|id| rule.is_named(id))
            || rest.is_some_and(|rest| {
                !policy::apply(project, config, history, &site.shell(&rest)).has(rule)
            })
    };
    let mut judgement =
        policy::apply(project, config, history, &effects).into_judgement(config.mode, is_lifted);
    let call = Call {
        tool: call,
        is_subagent: event.subagent.is_some(),
        now: Timestamp::now(),
        commands: &|| custom::commands(command, &site),
    };
    for objection in config.objections(&call) {
        let verdict = objection.verdict;
        judgement.add(objection, verdict);
    }
    Judgement { effects, ..judgement }
}
