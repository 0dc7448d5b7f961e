use std::fmt::{self, Display};
use std::io::{self, IsTerminal, Read};
use std::process::ExitCode;

use interlinked_clients::CLAUDE;
use interlinked_config::Config;
use interlinked_coordination::{AgentId, Board};
use interlinked_evidence::Log;
use interlinked_install::Transaction;
use interlinked_install::health::{self, Check};
use interlinked_project::{Project, stand_down};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::advice::Advise;
use crate::installer::own_binary;
use crate::ui::Ui;

/// Print a status line for Claude Code: the guard, stops, reservations and mail
///
/// It reads the session from the JSON that Claude Code gives a status line on stdin.
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Make it your status line in this project, unless you have one
    Install,
    /// Take it out again
    Uninstall,
}

#[derive(Default, Serialize)]
struct Line {
    guard: &'static str,
    /// The session's name among the agents.
    name: Option<String>,
    /// The session's, among the log's latest rows.
    stops: usize,
    leases: usize,
    others_leases: usize,
    unread: usize,
}

#[derive(Serialize)]
struct Installed {
    installed: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let Some(command) = self.command else {
            ui.report(&line(project))?;
            return Ok(ExitCode::SUCCESS);
        };
        let mut transaction = Transaction::begin(project).advise()?;
        match command {
            Command::Install => transaction.add_status_line(&std::env::current_exe()?),
            Command::Uninstall => transaction.remove_status_line(),
        }
        .and_then(|()| transaction.commit())
        .advise()?;
        ui.report(&Installed { installed: matches!(command, Command::Install) })?;
        Ok(ExitCode::SUCCESS)
    }
}

/// It never fails, since Claude Code would then show nothing at all.
fn line(here: &Project) -> Line {
    let mut bytes = Vec::new();
    if !io::stdin().is_terminal() {
        let _ = io::stdin().take(1 << 20).read_to_end(&mut bytes);
    }
    let input: Value = serde_json::from_slice(&bytes).unwrap_or(json!({}));
    let launched = input["workspace"]["project_dir"].as_str();
    let launched = launched.map(|dir| Project::discover(dir.as_ref(), here.env.clone()));
    let project = launched.as_ref().unwrap_or(here);
    let (config, now) = (Config::load(project), Timestamp::now());

    let session = input["session_id"].as_str().unwrap_or_default();
    let recent = Log::new(&config.data_dir).recent().unwrap_or_default();
    let stops = recent.sessions.iter().filter(|it| it.id == session).map(|it| it.stops).sum();
    let mut line = Line { guard: guard(project, &config, now), stops, ..Line::default() };
    if let Some(board) = Board::of(project) {
        let id = AgentId { client: CLAUDE.id.into(), session: session.into(), subagent: None };
        let leases = board.leases(now).unwrap_or_default();
        line.leases = leases
            .iter()
            .filter(|it| it.holder.id.as_ref().is_some_and(|it| it.is_within(&id)))
            .count();
        line.others_leases = leases.len() - line.leases;
        let agents = board.agents(now).unwrap_or_default();
        line.name = agents.into_iter().find(|agent| agent.id == id).map(|agent| agent.name);
        line.unread = line.name.as_ref().map_or(0, |name| board.waiting(name).len());
    }
    line
}

fn guard(project: &Project, config: &Config, now: Timestamp) -> &'static str {
    let is_in_force = || {
        let installed = interlinked_install::installed(project, &own_binary().ok()?).ok()?;
        let claude = installed.iter().find(|it| *it.client == CLAUDE)?;
        Some(!health::check(project, claude).ok()?.iter().any(Check::disarms))
    };
    match () {
        () if stand_down::active(project, now).is_some() => "stood_down",
        () if !config.guard.enabled => "switched_off",
        () if is_in_force() == Some(true) => "in_force",
        () => "not_in_force",
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.guard {
            "in_force" => write!(f, "interlinked: guarding")?,
            other => write!(f, "interlinked: {}", other.replace('_', " ").to_uppercase())?,
        }
        self.name.iter().try_for_each(|name| write!(f, " · {name}"))?;
        let counts = [
            (self.stops, "stopped"),
            (self.leases, "held"),
            (self.others_leases, "held by others"),
            (self.unread, "unread"),
        ];
        counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, what)| write!(f, " · {count} {what}"))
    }
}

impl Display for Installed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = if self.installed { "now shows" } else { "does not show" };
        write!(f, "Claude Code {state} interlinked's status line in this project.")
    }
}
