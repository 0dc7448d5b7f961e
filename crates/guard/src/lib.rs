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

use interlinked_config::{Call, GuardConfig};
use interlinked_model::{Action, Event};
use interlinked_project::Project;
use jiff::Timestamp;

pub use crate::judgement::Judgement;
pub use crate::rules::{RULES, Rule};

/// Has no side effects. An event with no call passes.
pub fn judge(project: &Project, config: &GuardConfig, event: &Event) -> Judgement {
    let Some(call) = event.call.as_ref().filter(|_| config.enabled) else {
        return Judgement::default();
    };
    let site = effects::Site { cwd: &event.cwd, project };
    let effects = effects::of(call, &site);
    let command = match &call.action {
        Action::Shell(command) | Action::PowerShell(command) => command,
        _ => "",
    };
    let mut objections = policy::apply(project, config, command, &effects);
    objections.extend(config.objections(&Call {
        tool: call,
        is_subagent: event.subagent.is_some(),
        now: Timestamp::now(),
        commands: &|| custom::commands(command, &site),
    }));
    objections.sort_by_key(|objection| std::cmp::Reverse(objection.verdict));
    Judgement { effects, objections }
}
