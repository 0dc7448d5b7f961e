//! Sets the vault, and takes it away.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::builder::NonEmptyStringValueParser;
use interlinked_briefing::{CARD, COMMAND_KEY, FOLDER_KEY, Vault};
use interlinked_clients::Client;
use interlinked_config::edit::Operation;
use interlinked_config::{Config, Family};
use interlinked_project::Project;
use serde::Serialize;

use super::{enabled, load};
use crate::settings::{personal, write};
use crate::ui::{Hint, Ui};

const USUAL_FOLDER: &str = ".config/interlinked/vault";

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Load identity from this vault, once it has shown that it works
    Use {
        /// A folder with card.md and any Markdown notes
        #[arg(required_unless_present = "command", conflicts_with = "command")]
        vault: Option<PathBuf>,
        /// A shell command that prints the card. It is run in your home
        #[arg(long, value_name = "COMMAND", value_parser = NonEmptyStringValueParser::new())]
        command: Option<String>,
    },
    /// Make a vault, unless the folder is one already, and use it
    Init {
        /// Its folder [default: ~/.config/interlinked/vault]
        vault: Option<PathBuf>,
    },
    /// Stop loading identity in this project. The vault is left as it is
    Off,
}

#[derive(Default, Serialize)]
struct Report {
    /// The folder or the command that is now in use.
    vault: Option<String>,
    created: bool,
    written: Vec<String>,
}

impl Command {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let report = match self {
            Self::Use { vault: Some(folder), .. } => set(project, &in_folder(&folder)?, ui)?,
            Self::Use { command, .. } => {
                let line = command.unwrap_or_default();
                set(project, &Vault::command(&Config::load(project), &line), ui)?
            }
            Self::Init { vault } => init(project, vault, ui)?,
            Self::Off => {
                let written = store(project, None, None)?;
                interlinked_briefing::forget(project);
                Report { written, ..Report::default() }
            }
        };
        ui.report(&report)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn init(project: &Project, folder: Option<PathBuf>, ui: &mut Ui) -> anyhow::Result<Report> {
    let folder = folder.or_else(|| Some(project.env.home()?.join(USUAL_FOLDER)));
    let folder = folder.context("HOME is not set").hint("name a folder for the vault")?;
    let created = interlinked_briefing::create(&folder)
        .with_context(|| format!("cannot make a vault in {}", folder.display()))
        .hint("name a folder that you can write in")?;
    Ok(Report { created, ..set(project, &in_folder(&folder)?, ui)? })
}

fn in_folder(folder: &Path) -> anyhow::Result<Vault> {
    let folder = folder.canonicalize().or_else(|_| std::path::absolute(folder))?;
    anyhow::ensure!(folder.to_str().is_some(), "the name of {} is not UTF-8", folder.display());
    Ok(Vault::Folder(folder))
}

/// A vault that does not load would stop every prompt, and so is not set.
fn set(project: &Project, vault: &Vault, ui: &mut Ui) -> anyhow::Result<Report> {
    let file = Family::Config.personal().path(project);
    if project.is_committed(&file) {
        return Err(anyhow!("git tracks {}, so no vault in it counts", project.display(&file)))
            .hint("take it out of git with `git rm --cached`");
    }
    let clients = enabled(project)?;
    let try_for = |client: &&Client| vault.read(project, Some(client))?.check_size(client);
    let tried = match clients.as_slice() {
        [] => vault.read(project, None).map(drop),
        clients => clients.iter().try_for_each(try_for),
    };
    tried.hint(match vault {
        Vault::Folder(path) if !path.join(CARD).exists() => {
            "the setting is unchanged; `interlinked bootstrap init` makes a vault"
        }
        _ => "the setting is unchanged; mend the vault and try again",
    })?;
    let written = match vault {
        Vault::Folder(path) => store(project, path.to_str(), None)?,
        Vault::Command { line, .. } => store(project, None, Some(line))?,
    };
    if clients.is_empty() {
        ui.warn("no agent gets the card until you run: interlinked enable");
    }
    prime(project, clients, ui);
    Ok(Report { vault: Some(vault.to_string()), created: false, written })
}

fn store(
    project: &Project,
    folder: Option<&str>,
    command: Option<&str>,
) -> anyhow::Result<Vec<String>> {
    let change = |(key, value): (_, Option<&str>)| {
        personal(key, value.map_or(Operation::Unset, |value| Operation::Set(value.into())))
    };
    let written = write(project, &[(FOLDER_KEY, folder), (COMMAND_KEY, command)].map(change))?;
    interlinked_briefing::vouch_for(project, command)
        .context("cannot note the command as yours")?;
    Ok(written)
}

/// Loads the vault for each client, so that a rule file is there before the first session, and
/// the person hears of a card that one of them cannot take.
pub fn prime(project: &Project, clients: Vec<&Client>, ui: &mut Ui) {
    for client in clients {
        if let Some(Err(failure)) = load(project, Some(client)) {
            ui.warn(format_args!("{} will be stopped: {failure}", client.title));
        }
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.written.iter().try_for_each(|file| writeln!(f, "Wrote {file}."))?;
        match &self.vault {
            Some(vault) if self.created => {
                write!(f, "Made a vault in {vault}. Edit its card.md, and put notes beside it.")
            }
            Some(vault) => write!(f, "Agents here get their identity from {vault}."),
            None => write!(f, "No vault is set."),
        }
    }
}
