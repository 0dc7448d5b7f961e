//! Whether an installed client will really run the guard. `enable` and `doctor` both ask.

mod dropped;
mod entries;
mod sources;
mod switches;
mod trust;

use std::path::Path;

use interlinked_clients::{CODEX, Client};
use interlinked_config::Config;
use interlinked_project::{Project, stand_down};
use jiff::Timestamp;
use serde::Serialize;

use crate::places::Places;
use crate::{Error, Installed, REFRESH, check_binary, codex, self_test};

// The names of checks that more than one place makes or looks for.
pub const BINARY: &str = "binary";
pub const ENTRIES: &str = "entries";
pub const PROJECT_TRUST: &str = "project-trust";
pub const SELF_TEST: &str = "self-test";
pub const SETTINGS: &str = "settings";
pub const STAND_DOWN: &str = "stand-down";
pub const SWITCH: &str = "switch";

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
    let mut checks = vec![entries::check(places, installed), binary(project, &installed.binary)];
    if checks.iter().chain([&in_force(project)]).all(|check| check.status == Status::Pass) {
        checks.push(self_test::check(places, installed));
    }
    checks.extend(entries::loadable(places, installed));
    checks.extend(entries::other_scopes(places, installed));
    checks.extend(switches::check(places, installed));
    checks.extend(trust::check(places, installed));
    if *installed.client == CODEX {
        checks.extend(codex::health::check(places, installed));
    }
    Ok(checks.into_iter().map(|check| check.of(installed.client)).collect())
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
