//! Whether an installed client will really run the guard. `enable` and `doctor` both ask.

use std::path::Path;

use interlinked_clients::{CLAUDE, CODEX, Client, Scope};
use interlinked_config::Config;
use interlinked_project::{Project, json, stand_down};
use jiff::Timestamp;
use serde::Serialize;

use crate::places::{Places, SCOPES};
use crate::{Error, Fault, Installed, REFRESH, check_binary, codex, dropped, self_test, survey};

/// The name of the check that the hook program answers.
pub const BINARY: &str = "binary";
/// The name of the check that sends samples through the installed command.
pub const SELF_TEST: &str = "self-test";
/// The name of the check that [`in_force`] makes.
pub const STAND_DOWN: &str = "stand-down";
/// The name of the check that the client would load a settings file.
pub const SETTINGS: &str = "settings";

#[derive(Debug, Clone, Serialize)]
pub struct Check {
    pub name: &'static str,
    /// The runner id, for a check of one client.
    pub client: Option<&'static str>,
    pub status: Status,
    pub message: String,
    /// The one command or step that mends it.
    pub fix: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Warn,
    Fail,
}

impl Check {
    pub fn pass(name: &'static str, message: impl Into<String>) -> Self {
        Self { name, client: None, status: Status::Pass, message: message.into(), fix: None }
    }

    pub fn warn(name: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { status: Status::Warn, fix: Some(fix.into()), ..Self::pass(name, message) }
    }

    pub fn fail(name: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { status: Status::Fail, ..Self::warn(name, message, fix) }
    }

    /// Whether the hooks do not run. Missing trust is only a warning, being the person's to give.
    pub fn disarms(&self) -> bool {
        self.status == Status::Fail || self.status == Status::Warn && self.name.ends_with("-trust")
    }

    pub fn of(self, client: &Client) -> Self {
        Self { client: Some(client.id), ..self }
    }
}

/// Whether a stand-down marker or the configuration has turned the guard off, for every client.
pub fn in_force(project: &Project) -> Check {
    if let Some((path, marker)) = stand_down::active(project, Timestamp::now()) {
        let reason = marker.reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
        let message = format!("{} turns the guard off{reason}", project.display(&path));
        return Check::fail(STAND_DOWN, message, "interlinked enable");
    }
    match Config::load(project).switched_off_by() {
        Some(file) => {
            let message = format!("`enabled` in {file} turns the guard off");
            Check::fail(STAND_DOWN, message, format!("take `enabled` out of {file}"))
        }
        None => Check::pass(STAND_DOWN, "none"),
    }
}

/// Runs the hook program and our own installed command, and no other hook. The self-test is left
/// out when another check already shows why it would fail.
pub fn check(project: &Project, installed: &Installed) -> Result<Vec<Check>, Error> {
    let places = Places::of(project)?;
    let mut checks = vec![entries(project, installed), binary(project, &installed.binary)];
    if checks.iter().chain([&in_force(project)]).all(|check| check.status == Status::Pass) {
        checks.push(self_test::check(places, installed));
    }
    checks.extend(loadable(project, installed));
    checks.extend(other_scopes(places, installed));
    if *installed.client == CLAUDE {
        checks.extend(claude_switch(places));
    }
    if *installed.client == CODEX {
        checks.extend(codex::health::check(places, installed));
    }
    Ok(checks.into_iter().map(|check| check.of(installed.client)).collect())
}

fn entries(project: &Project, installed: &Installed) -> Check {
    let file = project.display(&installed.settings);
    match installed.faults.as_slice() {
        [] => Check::pass("entries", format!("{} in {file}", installed.client.hooks.len())),
        [Fault::Unreadable(cause)] => {
            Check::fail("entries", cause, format!("repair {file}, then run `{REFRESH}`"))
        }
        faults => Check::fail("entries", format!("in {file}, {}", Fault::summary(faults)), REFRESH),
    }
}

fn binary(project: &Project, path: &Path) -> Check {
    match check_binary(path) {
        Ok(version) => Check::pass(BINARY, format!("{} {version}", project.display(path))),
        Err(error) => {
            let fix = format!("reinstall interlinked, then run `{REFRESH}`");
            Check::fail(BINARY, error.to_string(), fix)
        }
    }
}

fn loadable(project: &Project, installed: &Installed) -> Option<Check> {
    let bytes = std::fs::read(&installed.settings).ok()?;
    let reason = dropped::reason(installed.client, &installed.settings, &bytes)?;
    let (title, file) = (installed.client.title, project.display(&installed.settings));
    let message = format!("{title} ignores {file} and every hook in it, because it has {reason}");
    Some(Check::fail(SETTINGS, message, format!("take that out of {file}")))
}

fn other_scopes(places: Places, installed: &Installed) -> Vec<Check> {
    let others = places.other_settings(installed.client, installed.scope).into_iter();
    let checks = others.filter_map(|(scope, path)| {
        let file = places.project.display(&path);
        let twice = format!("{file} has our entries too, so calls are handled twice");
        match survey::owned_in(&path) {
            Ok(found) if found.is_empty() => None,
            Ok(_) if scope == Scope::User => {
                let client = installed.client.short_name;
                let fix = format!("interlinked enable --clients {client} --scope user");
                Some(Check::warn("duplicates", twice, fix))
            }
            Ok(_) => Some(Check::fail("duplicates", twice, REFRESH)),
            Err(error) => Some(Check::warn(SETTINGS, error.to_string(), format!("repair {file}"))),
        }
    });
    checks.collect()
}

/// The most personal file that sets `disableAllHooks` decides, for the hooks of all of them.
fn claude_switch(places: Places) -> Option<Check> {
    let (path, is_off) = SCOPES.into_iter().find_map(|scope| {
        let path = places.settings(&CLAUDE, scope);
        let is_off = json::read(&path).ok()??["disableAllHooks"].as_bool()?;
        Some((path, is_off))
    })?;
    let file = places.project.display(&path);
    let message = format!("`disableAllHooks` in {file} turns every hook off");
    is_off.then(|| Check::fail("switch", message, format!("take `disableAllHooks` out of {file}")))
}
