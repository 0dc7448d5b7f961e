use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::Subcommand;
use interlinked_coordination::{Board, Holder, Lease};
use interlinked_desk::share_leases;
use interlinked_project::{Project, files};
use jiff::Timestamp;
use serde::Serialize;

use super::agents::{UNUSABLE, board};
use crate::ui::{Hint, Ui, columns, lapse};

/// List the files that agents hold, or release them
///
/// An agent reserves a file by writing it. The reservation ends 30 seconds after the edit, or with
/// the session, and after five minutes at the latest.
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Only this agent's
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
}

#[derive(Debug, Subcommand)]
enum Action {
    /// List them (the default)
    List(Choice),
    /// Release them. With nothing chosen, an agent releases its own
    Release {
        #[command(flatten)]
        choice: Choice,
        /// Every reservation of this checkout
        #[arg(long, conflicts_with_all = ["paths", "agent"])]
        all: bool,
        /// Also those that others hold
        #[arg(long)]
        force: bool,
    },
}

#[derive(Debug, clap::Args)]
struct Choice {
    /// Only those on these files or folders
    paths: Vec<PathBuf>,
    /// Only this agent's
    #[arg(long, value_name = "NAME")]
    agent: Option<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Report {
    Reservations(Vec<Row>),
    Released(Vec<Row>),
}

#[derive(Serialize)]
struct Row {
    path: String,
    agent: String,
    client: Option<String>,
    session: Option<String>,
    since: Timestamp,
    expires_at: Timestamp,
    /// Whether a call is writing it now.
    is_being_written: bool,
    /// Where a teammate holds it.
    machine: Option<String>,
    /// Whether a server is attached, and has not confirmed it.
    is_unconfirmed: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        if self.action.is_some() && self.agent.is_some() {
            return Err(anyhow!("flags go after the subcommand"))
                .hint("write it as in `reservations list --agent NAME`");
        }
        let (board, now) = (board(project)?, Timestamp::now());
        let mut share = || share_leases(project, &board).into_iter().for_each(|it| ui.warn(it));
        let default = Action::List(Choice { paths: Vec::new(), agent: self.agent });
        let report = match self.action.unwrap_or(default) {
            Action::List(choice) => {
                share();
                let mut leases = board.leases(now).hint(UNUSABLE)?;
                leases.retain(choice.filter(&board)?);
                Report::Reservations(rows(leases))
            }
            Action::Release { choice, all, force } => {
                let caller = board.caller_as_holder(&project.env, now)?;
                let is_own = |lease: &Lease| caller.as_ref().is_some_and(|it| owns(it, lease));
                let wants_own = !all && choice.paths.is_empty() && choice.agent.is_none();
                if wants_own && caller.is_none() {
                    return Err(anyhow!("no agent started this command, so it holds nothing"))
                        .hint("name a file, an --agent or --all, and add --force");
                }
                let is_named = choice.filter(&board)?;
                let is_chosen = |lease: &Lease| is_named(lease) && (!wants_own || is_own(lease));
                let leases = board.leases(now).hint(UNUSABLE)?;
                if let Some(Lease { path, holder, .. }) =
                    leases.iter().find(|it| !all && is_chosen(it) && !it.is_local())
                {
                    let name = &holder.name;
                    return Err(anyhow!("{path} is reserved by {name}, in another checkout"))
                        .hint("nothing was released; wait, or ask with `interlinked send`");
                }
                let is_chosen = |lease: &Lease| is_chosen(lease) && lease.is_local();
                if let Some(lease) = leases.iter().find(|it| is_chosen(it) && !force && !is_own(it))
                {
                    let Lease { path, holder, .. } = lease;
                    return Err(anyhow!(
                        "{path} is reserved by {}; nothing was released",
                        holder.name
                    ))
                    .hint("wait for it to expire, or add --force");
                }
                let released = board.release(now, |it| is_chosen(it) && (force || is_own(it)));
                share();
                Report::Released(rows(released.hint(UNUSABLE)?))
            }
        };
        ui.report(&report)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Most clients run a subagent's commands as they do its parent's.
fn owns(caller: &Holder, lease: &Lease) -> bool {
    let ids = lease.holder.id.as_ref().zip(caller.id.as_ref());
    lease.holder.is(caller) || ids.is_some_and(|(holder, caller)| holder.is_within(caller))
}

impl Choice {
    fn filter(self, board: &Board) -> anyhow::Result<impl Fn(&Lease) -> bool + use<>> {
        let name = |path: &PathBuf| {
            let name = board.name_of(&files::resolve(&std::path::absolute(path)?));
            let name = name.with_context(|| format!("{} is outside the project", path.display()));
            name.hint("name a file in the work tree; no others are reserved")
        };
        let paths = self.paths.iter().map(name).collect::<anyhow::Result<Vec<_>>>()?;
        let agent = self.agent.as_deref().map(Holder::named);
        Ok(move |lease: &Lease| {
            agent.as_ref().is_none_or(|agent| agent.name == lease.holder.name)
                && (paths.is_empty() || paths.iter().any(|path| lease.overlaps(path)))
        })
    }
}

fn rows(leases: Vec<Lease>) -> Vec<Row> {
    let row = |lease: Lease| {
        let is_being_written = lease.is_being_written();
        let Lease { path, holder, since, expires_at, is_unconfirmed, .. } = lease;
        let (client, session) = holder.id.map(|id| (id.client, id.session)).unzip();
        let (agent, machine) = (holder.name, holder.machine);
        Row {
            path,
            agent,
            machine,
            client,
            session,
            since,
            expires_at,
            is_being_written,
            is_unconfirmed,
        }
    };
    leases.into_iter().map(row).collect()
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let now = Timestamp::now();
        match self {
            Self::Reservations(rows) if rows.is_empty() => f.write_str("Nothing is reserved."),
            Self::Released(rows) if rows.is_empty() => f.write_str("There was nothing to release."),
            Self::Reservations(rows) => {
                let heading = ["PATH", "AGENT", "HELD FOR", "ENDS IN"].map(String::from);
                let rows =
                    rows.iter().map(|row @ Row { path, agent, since, expires_at, .. }| {
                        let agent = match &row.machine {
                            Some(machine) => format!("{agent} on {machine}"),
                            None if row.is_unconfirmed => format!("{agent} (unconfirmed)"),
                            None => agent.clone(),
                        };
                        [path.clone(), agent, lapse(*since, now), lapse(now, *expires_at)]
                    });
                f.write_str(&columns([heading].into_iter().chain(rows)))
            }
            Self::Released(rows) => {
                let row = |row: &Row| [format!("Released {}, which {} held.", row.path, row.agent)];
                f.write_str(&columns(rows.iter().map(row)))
            }
        }
    }
}
