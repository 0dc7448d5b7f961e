mod choose;

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_briefing::{Card, Cause, Failure, RuleFile};
use interlinked_clients::{Client, Hook, Reply, encode};
use interlinked_config::Config;
use interlinked_model::{Decision, EventKind};
use interlinked_project::{Project, stand_down};
use jiff::Timestamp;
use serde::Serialize;

pub use self::choose::prime;
use crate::advice::Advise;
use crate::flags::client_parser;
use crate::installer::own_binary;
use crate::ui::{Hint, Ui, inert_json};

const NO_VAULT: &str = "No vault is set. To make one, run: interlinked bootstrap init";

/// Load the identity card that each agent here is given before its first answer
///
/// Once a vault is set, the hooks do this by themselves, and stop any turn for which it fails.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The client that the card is for, whose size limit then applies [default: each that is enabled]
    #[arg(long, alias = "harness", value_name = "CLIENT", value_parser = client_parser())]
    client: Option<&'static Client>,
    /// Answer as that client's hook, for settings that you write yourself
    #[arg(long, requires = "client")]
    hook: bool,
    /// The client's event to answer [default: the one that brings the card]
    #[arg(long, requires = "hook", value_name = "NAME")]
    event: Option<String>,
    #[command(subcommand)]
    command: Option<choose::Command>,
}

#[derive(Default, Serialize)]
struct Report {
    ok: bool,
    configured: bool,
    harness: Option<&'static str>,
    /// As a model gets it.
    card: Option<String>,
    sha256: Option<String>,
    bundle: Option<PathBuf>,
    cause: Option<Cause>,
    detail: Option<String>,
    /// The whole refusal.
    error: Option<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        if let Some(command) = self.command {
            if self.client.is_some() {
                return Err(anyhow!("a vault is set for all clients at once"))
                    .hint("omit --client");
            }
            return command.run(project, ui);
        }
        if let Some(client) = self.client.filter(|_| self.hook) {
            if ui.json {
                return Err(anyhow!("--hook and --json are two forms of output")).hint("give one");
            }
            let hook = hook_to_answer(client, self.event.as_deref())?;
            let Reply { stdout, stderr, exit } =
                answer(client, hook, load_as_hook(project, client));
            ui.relay(&inert_json(&stdout), &stderr)?;
            return Ok((exit as u8).into());
        }
        let report = Report { harness: self.client.map(|client| client.id), ..Report::default() };
        let clients =
            self.client.map_or_else(|| enabled(project).unwrap_or_default(), |it| vec![it]);
        let report = match load_for_each(project, &clients) {
            None => Report { ok: true, ..report },
            Some(Ok(card)) => Report {
                ok: true,
                configured: true,
                sha256: Some(card.sha256()),
                bundle: card.bundle().map(Into::into),
                card: Some(card.text),
                ..report
            },
            Some(Err(failure)) if ui.json => Report {
                configured: true,
                error: Some(failure.to_string()),
                cause: Some(failure.cause),
                detail: Some(failure.detail),
                ..report
            },
            Some(Err(failure)) => {
                return Err(failure).hint("mend the vault, or run `interlinked bootstrap off`");
            }
        };
        ui.report(&report)?;
        Ok(if report.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn enabled(project: &Project) -> anyhow::Result<Vec<&'static Client>> {
    let installed = interlinked_install::installed(project, &own_binary()?).advise()?;
    Ok(installed.iter().map(|installed| installed.client).collect())
}

/// The first client's card, or the first failure.
fn load_for_each(project: &Project, clients: &[&Client]) -> Option<Result<Card, Failure>> {
    let first = load(project, clients.first().copied())?;
    Some(first.and_then(|card| {
        let mut others = clients.iter().skip(1);
        others.find_map(|client| load(project, Some(client))?.err()).map_or(Ok(card), Err)
    }))
}

/// A client may start a hook outside the project, and then names that in a variable.
fn load_as_hook(here: &Project, client: &Client) -> Option<Result<Card, Failure>> {
    let named = client.project_variable.and_then(|name| here.env.get(name));
    let named = named.filter(|_| !here.is_set_up());
    let named = named.map(|folder| Project::discover(folder.as_ref(), here.env.clone()));
    let project = named.as_ref().unwrap_or(here);
    if is_stood_down(project) { None } else { load(project, Some(client)) }
}

/// It leaves no rule file during a stand-down, when no hook would keep that fresh.
fn load(project: &Project, client: Option<&Client>) -> Option<Result<Card, Failure>> {
    let loaded = interlinked_briefing::load(project, &Config::load(project), client);
    if let Some(client) = client.filter(|_| is_stood_down(project)) {
        RuleFile::remove(project, client);
    }
    loaded
}

fn is_stood_down(project: &Project) -> bool {
    stand_down::active(project, Timestamp::now()).is_some()
}

fn hook_to_answer(client: &Client, named: Option<&str>) -> anyhow::Result<&'static Hook> {
    let usual = client.card_hook().or(client.hook_for(EventKind::Prompt));
    let has_part = |hook: &&Hook| {
        matches!(hook.kind, EventKind::SessionStart | EventKind::Prompt)
            || hook.kind == EventKind::BeforeTool && client.may_skip_prompts
            || usual.is_some_and(|usual| usual.event == hook.event)
    };
    let events: Vec<_> = client.hooks.iter().filter(has_part).map(|hook| hook.event).collect();
    named
        .map_or(usual, |event| client.hook(event).filter(has_part))
        .ok_or_else(|| anyhow!("{} takes no card or refusal with that event", client.title))
        .hint(format!("give --event one of: {}", events.join(", ")))
}

/// With no session to go by, only the event that brings the card ever does.
fn answer(client: &Client, hook: &Hook, loaded: Option<Result<Card, Failure>>) -> Reply {
    let say = |decision: &Decision| encode(client, hook.event, decision);
    match loaded {
        Some(Err(failure)) => say(&failure.decision(hook.kind)),
        Some(Ok(card)) if client.card_hook().is_some_and(|its| its.event == hook.event) => {
            Reply::context(client, hook.event, &card.text).unwrap_or_default()
        }
        _ => say(&Decision::PASS),
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.card.as_deref().unwrap_or(NO_VAULT))
    }
}
