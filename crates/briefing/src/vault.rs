//! Which vault the person has set.

use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, io};

use interlinked_clients::Client;
use interlinked_config::{Config, Family, Problem};
use interlinked_project::{Project, json, trust};

use crate::{Card, Cause, Failure, command, folder};

pub const FOLDER_KEY: &str = "vault_dir";
pub const COMMAND_KEY: &str = "vault_command";
const TIMEOUT_KEY: &str = "vault_timeout_seconds";

const USUAL_SECONDS: f64 = 10.0;
/// The hook answers after 20 seconds whatever happens, and clients wait for 60.
const MOST_SECONDS: f64 = 15.0;

#[derive(Debug, Clone, PartialEq)]
pub enum Vault {
    Folder(PathBuf),
    Command { line: String, timeout: Duration },
}

impl Vault {
    /// `None` when there is none, which takes no look at the disk unless the settings are faulty.
    pub fn of(project: &Project, config: &Config) -> Option<Result<Self, Failure>> {
        Some(match (config.path(project, FOLDER_KEY), config.text(COMMAND_KEY)) {
            (Some(folder), None) => Ok(Self::Folder(folder)),
            (None, Some(line)) if !may_run(project, line) => Err(Cause::Invalid.because(
                "outside git, a vault command runs only once `interlinked bootstrap use --command` \
                 has set it",
            )),
            (None, Some(line)) => Ok(Self::command(config, line)),
            (Some(_), Some(_)) => Err(Cause::Invalid
                .because(format_args!("both {FOLDER_KEY} and {COMMAND_KEY} are set; keep one"))),
            (None, None) => Err(Cause::Invalid.because(lost_setting(project, config)?)),
        })
    }

    pub fn command(config: &Config, line: &str) -> Self {
        let seconds = config.setting(TIMEOUT_KEY).and_then(|setting| setting.value.as_f64());
        let timeout = Duration::from_secs_f64(seconds.unwrap_or(USUAL_SECONDS).min(MOST_SECONDS));
        Self::Command { line: line.into(), timeout }
    }

    /// Writes nothing. A command is told which `client` the card is for.
    pub fn read(&self, project: &Project, client: Option<&Client>) -> Result<Card, Failure> {
        match self {
            Self::Folder(path) => folder::read(project, path),
            Self::Command { line, timeout } => command::run(project, client, line, *timeout),
        }
    }
}

/// Notes which command the person has set, if any.
pub fn vouch_for(project: &Project, line: Option<&str>) -> io::Result<()> {
    match line.filter(|_| project.repository.is_none()) {
        Some(line) => trust::accept(project, &voucher(project), line.as_bytes()),
        None => trust::revoke(project, &voucher(project)).map(drop),
    }
}

/// Without git to ask, a personal file may as well have come with an unpacked archive.
fn may_run(project: &Project, line: &str) -> bool {
    project.repository.is_some() || trust::is_accepted(project, &voucher(project), line.as_bytes())
}

/// Only a name for the record of trust. There is no such file.
fn voucher(project: &Project) -> PathBuf {
    project.config_dir.join(COMMAND_KEY)
}

/// A slip in the personal file that has taken the vault's setting with it. It must not pass for
/// having no vault.
fn lost_setting<'c>(project: &Project, config: &'c Config) -> Option<&'c Problem> {
    const KEYS: [&str; 2] = [FOLDER_KEY, COMMAND_KEY];
    let path = || Family::Config.personal().path(project);
    let names_a_vault = || KEYS.iter().any(|key| json::mentions(&path(), key));
    config.problems.iter().find(|problem| {
        problem.severity.is_error()
            && problem.source == project.display(&path())
            && (KEYS.contains(&problem.key.as_str()) || problem.key.is_empty() && names_a_vault())
            && !project.is_committed(&path())
    })
}

impl fmt::Display for Vault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(path) => path.display().fmt(f),
            Self::Command { line, .. } => write!(f, "`{}`", interlinked_secrets::redact(line)),
        }
    }
}
