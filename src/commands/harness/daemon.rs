//! `harness start`, `stop`, `restart` and `status`.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use interlinked_daemon::{self as daemon, Chores, Error, Options, STARTUP_FAILED, State, ledger};
use interlinked_project::Project;
use serde::Serialize;

use crate::advice::{Advise, RESTART};
use crate::chores::{Checks, Courier, Errand, Upkeep, Watch};
use crate::flags;
use crate::ledger::set_up;
use crate::ui::Ui;

#[derive(Debug, clap::Args)]
pub struct Start {
    /// Stay in the foreground
    #[arg(long)]
    no_daemon: bool,
    /// Exit when no agent has done anything for this long
    #[arg(long, value_name = "DURATION", default_value = "30m", value_parser = flags::seconds)]
    idle_timeout: Duration,
    #[arg(long, hide = true, requires = "no_daemon")]
    detach: bool,
}

#[derive(Serialize)]
struct Report {
    running: bool,
    #[serde(flatten)]
    state: State,
    socket: PathBuf,
    /// The ledger's latest row.
    last_event: Option<ledger::Row>,
}

impl Start {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let fail = |ui: &mut Ui, result: anyhow::Result<ExitCode>| {
            result.or_else(|error| {
                ui.fail(&error);
                Ok(STARTUP_FAILED.into())
            })
        };
        if let Err(error) = set_up(project) {
            return fail(ui, Err(error));
        }
        let program = std::env::current_exe()?;
        if self.no_daemon {
            if !self.detach && !matches!(daemon::state(project), State::Stopped) {
                ui.warn("another process has the daemon's place; see `interlinked harness status`");
            }
            let idle_timeout = self.idle_timeout;
            let mut upkeep = Upkeep::new(project, program.clone());
            let mut checks = Checks { project, program: program.clone() };
            let mut watch = Watch::new(project, program.clone());
            let [mut exchange, mut upload] = [Errand::Exchange, Errand::Upload]
                .map(|errand| Courier::new(project, program.clone(), errand));
            let options = Options { program, idle_timeout, detaches: self.detach };
            let lanes: &mut [&mut dyn Chores] =
                &mut [&mut checks, &mut upkeep, &mut watch, &mut exchange, &mut upload];
            let served = daemon::serve(project, &options, lanes);
            return fail(ui, served.map_err(|error| Error::Startup(error.to_string())).advise());
        }
        let flag = format!("--idle-timeout={}", self.idle_timeout.as_secs_f64());
        match daemon::start(project, &program, &[flag]) {
            Ok(status) => report(project, State::Running(status), ui),
            Err(error @ Error::Zombie(_)) => Err(error).advise(),
            Err(error) => fail(ui, Err(error).advise()),
        }
    }

    pub fn restart(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        daemon::stop(project).advise()?;
        self.run(project, ui)
    }
}

pub fn stop(project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
    daemon::stop(project).advise()?;
    status(project, ui)
}

pub fn status(project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
    report(project, daemon::state(project), ui)
}

fn report(project: &Project, state: State, ui: &mut Ui) -> anyhow::Result<ExitCode> {
    let is_sound = matches!(state, State::Running(_) | State::Stopped);
    let running = matches!(state, State::Running(_));
    let (socket, last_event) = (daemon::socket_path(project), ledger::last(project));
    ui.report(&Report { running, state, socket, last_event })?;
    Ok(if is_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.state, &self.last_event) {
            (State::Running(it), _) => {
                write!(
                    f,
                    "The daemon is running as process {}, since {:.0}.",
                    it.pid, it.started_at
                )
            }
            (State::Zombie { pid }, _) => {
                write!(f, "The daemon (process {pid}) does not answer. Run: {RESTART}")
            }
            (State::Foreign, _) => {
                write!(f, "Another program is listening on {}.", self.socket.display())
            }
            (State::Stopped, last) => {
                write!(f, "The daemon is not running, and the guard does not need it.")?;
                let Some(row) = last else { return Ok(()) };
                match (&row.reason, &row.detail) {
                    (None, _) => write!(f, "\nThe last one was killed, or crashed."),
                    (Some(reason), None) => write!(f, "\nLast exit: {reason}, at {:.0}.", row.ts),
                    (Some(reason), Some(detail)) => write!(f, "\nLast exit: {reason}: {detail}"),
                }
            }
        }
    }
}
