//! The built-in rules. The policy decides when each objects; here is what it then says.
//!
//! A rule's examples are its tests and its entry in the reference. They are judged in a project
//! with a changed `src/app.ts`, an untracked `notes.txt` and `docs/`, an ignored `data/` and
//! `.env`, a stash entry, and a branch `wip/unpushed`. Every command that `instead` names must pass.

mod files;
mod git;
mod guard;
mod remote;
mod secrets;
mod team;

use interlinked_model::{Hazard, Objection, Verdict};

pub use self::files::*;
pub use self::git::*;
pub use self::guard::*;
pub use self::remote::*;
pub use self::secrets::*;
pub use self::team::*;

#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    pub verdict: Verdict,
    /// What it stops, for the reference.
    pub summary: &'static str,
    /// The refusal's first sentence, with `{}` for what is at risk.
    pub risk: &'static str,
    /// A way forward. Commands are in backquotes.
    pub instead: &'static str,
    /// The TypeScript tool's rules that it stands for, without their `builtin-` prefix.
    replaces: &'static str,
    /// One call a line: a shell command, or a tool's name and its arguments as JSON.
    stops: &'static str,
    passes: &'static str,
}

pub static RULES: &[&Rule] = &[
    &DISCARD,
    &CLEAN,
    &DROP_STASH,
    &DROP_BRANCH,
    &FORCE_PUSH,
    &DELETE_REMOTE,
    &FILTER_HISTORY,
    &REFLOG,
    &GIT_INTERNALS,
    &WORKTREE,
    &DELETE,
    &OVERWRITE,
    &UNKNOWN_TARGET,
    &OUTSIDE,
    &WIPE,
    &DISK,
    &MODES,
    &CONFLICT_MARKERS,
    &CRONTAB,
    &SHUTDOWN,
    &BROAD_KILL,
    &FORK_BOMB,
    &RUN_DOWNLOAD,
    &ERASE_DATA,
    &RESET_DATABASE,
    &DESTROY_INFRASTRUCTURE,
    &APPLY_UNREVIEWED,
    &EDIT_STATE,
    &DELETE_CLOUD,
    &DELETE_CLUSTER,
    &DELETE_VOLUME,
    &DESTRUCTIVE_TOOL,
    &REVEAL,
    &SEND,
    &STAGE,
    &COPY_SECRET,
    &DESTROY_SECRET,
    &WRITE_SECRET,
    &SHOW_VARIABLE,
    &SEND_ENVIRONMENT,
    &RESERVED,
    &SHARED,
    &STALE,
    &SWEEP,
    &WEAKEN,
    &REWIND,
    &SELF_APPROVE,
    &UNREADABLE,
    &TOO_LARGE,
];

/// By its id, or by the id of a rule that it replaces.
pub fn find(name: &str) -> Option<&'static Rule> {
    RULES.iter().copied().find(|rule| rule.is_named(name))
}

pub(crate) fn of_hazard(hazard: Hazard) -> &'static Rule {
    match hazard {
        Hazard::WipeDisk => &DISK,
        Hazard::ClearCrontab => &CRONTAB,
        Hazard::Shutdown => &SHUTDOWN,
        Hazard::BroadKill => &BROAD_KILL,
        Hazard::ForkBomb => &FORK_BOMB,
        Hazard::RunDownload => &RUN_DOWNLOAD,
        Hazard::ShowSecret => &SHOW_VARIABLE,
        Hazard::SendEnvironment => &SEND_ENVIRONMENT,
        Hazard::ForcePush => &FORCE_PUSH,
        Hazard::DeleteRemoteRef => &DELETE_REMOTE,
        Hazard::FilterHistory => &FILTER_HISTORY,
        Hazard::ExpireReflog => &REFLOG,
        Hazard::AddWorktree => &WORKTREE,
        Hazard::EraseData => &ERASE_DATA,
        Hazard::ResetDatabase => &RESET_DATABASE,
        Hazard::DestroyInfrastructure => &DESTROY_INFRASTRUCTURE,
        Hazard::ApplyUnreviewed => &APPLY_UNREVIEWED,
        Hazard::EditState => &EDIT_STATE,
        Hazard::DeleteCloudResource => &DELETE_CLOUD,
        Hazard::DeleteClusterResource => &DELETE_CLUSTER,
        Hazard::DeleteVolume => &DELETE_VOLUME,
        Hazard::DestructiveTool => &DESTRUCTIVE_TOOL,
        Hazard::WeakenGuard => &WEAKEN,
        Hazard::Rewind => &REWIND,
        Hazard::SelfApprove => &SELF_APPROVE,
        Hazard::TooLarge => &TOO_LARGE,
    }
}

impl Rule {
    pub fn is_named(&self, name: &str) -> bool {
        let replaces = |old: &str| self.replaces.split_whitespace().any(|listed| listed == old);
        name == self.id || name.strip_prefix("builtin-").is_some_and(replaces)
    }

    pub fn aliases(&self) -> impl Iterator<Item = String> {
        self.replaces.split_whitespace().map(|old| format!("builtin-{old}"))
    }

    /// Whether it cannot be switched off, since that would switch off every other rule too.
    pub fn is_fixed(&self) -> bool {
        self.id == SELF_APPROVE.id || self.id == TOO_LARGE.id
    }

    pub fn stops(&self) -> impl Iterator<Item = &'static str> {
        self.stops.lines().map(str::trim)
    }

    pub fn passes(&self) -> impl Iterator<Item = &'static str> {
        self.passes.lines().map(str::trim)
    }

    pub(crate) fn objection(&self, things: &str) -> Objection {
        let risk = self.risk.replacen("{}", things, 1);
        Objection {
            verdict: self.verdict,
            rule: self.id.into(),
            risk,
            instead: self.instead.into(),
        }
    }
}
