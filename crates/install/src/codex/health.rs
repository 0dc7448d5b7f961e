//! Whether each of Codex's gates is open.

use std::path::Path;

use interlinked_clients::{CODEX, Scope};
use interlinked_model::text::shell_quote;
use interlinked_project::files;

use super::features::{self, Flag};
use super::trust::Trust;
use super::{config_path, main_checkout};
use crate::health::{Check, PROJECT_TRUST, SWITCH};
use crate::places::Places;
use crate::survey::{self, Found};
use crate::{Installed, REFRESH};

pub fn check(places: Places, installed: &Installed) -> Vec<Check> {
    let trust = Trust::load(places);
    let is_in_project = installed.scope != Scope::User;
    let mut checks = vec![flag(places, installed.scope)];
    checks.extend(is_in_project.then(|| project_trust(places, &trust)));

    let main = main_checkout(places.project).filter(|_| is_in_project);
    let in_main = main.as_ref().map(|main| CODEX.settings_path(installed.scope, main, places.home));
    let file = in_main.as_ref().unwrap_or(&installed.settings);
    let found = survey::owned_in(file).unwrap_or_default();
    if found.is_empty() {
        checks.extend(main.as_deref().map(worktree));
    } else {
        checks.push(hook_trust(&trust, file, &found));
    }
    checks
}

/// The project's config wins over the person's, and Codex starts only if it can parse both.
fn flag(places: Places, installed: Scope) -> Check {
    let mut is_on = false;
    for scope in [Scope::Project, Scope::User] {
        let path = config_path(places, scope);
        let file = places.project.display(&path);
        let is_repairable = scope != Scope::User || installed == Scope::User;
        let bytes = files::read_optional(&path).map_err(|cause| cause.to_string());
        let flag = bytes.and_then(|bytes| features::read(&bytes.unwrap_or_default()));
        let (problem, is_repairable) = match flag {
            Ok(Flag::Off) if !is_on => ("turns hooks off, so ours are inert".into(), true),
            Ok(Flag::Repeated) => ("repeats `[features]` or its `hooks`".into(), is_repairable),
            Ok(flag) => {
                is_on |= flag == Flag::On;
                continue;
            }
            Err(problem) => (format!("cannot be parsed: {problem}"), false),
        };
        let fix = if is_repairable { REFRESH.into() } else { format!("repair {file}") };
        return Check::fail(SWITCH, format!("{file} {problem}"), fix);
    }
    Check::pass(SWITCH, "hooks are on")
}

fn project_trust(places: Places, trust: &Trust) -> Check {
    if trust.covers_project(places) {
        return Check::pass(PROJECT_TRUST, "Codex trusts this project");
    }
    let message = "Codex ignores .codex/ until you trust this project";
    Check::warn(PROJECT_TRUST, message, "start `codex` here and trust the folder")
}

fn hook_trust(trust: &Trust, file: &Path, found: &[Found]) -> Check {
    let waiting = found.iter().filter(|found| !trust.covers(file, found)).count();
    if waiting == 0 {
        return Check::pass("hook-trust", "every hook is approved");
    }
    let total = found.len();
    let message = format!("Codex skips {waiting} of our {total} hooks until you approve them");
    Check::warn("hook-trust", message, "open /hooks in Codex and approve them")
}

fn worktree(main: &Path) -> Check {
    let message = "Codex takes a linked worktree's hooks from the main checkout, which has none";
    let fix =
        format!("interlinked -C {} enable --client codex", shell_quote(&main.to_string_lossy()));
    Check::fail("worktree", message, fix)
}
