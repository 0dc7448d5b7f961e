use std::fmt::{self, Display};
use std::process::ExitCode;

use interlinked_daemon::{self as daemon, State};
use interlinked_install::Transaction;
use interlinked_install::health::{SETTINGS, STAND_DOWN};
use interlinked_project::Project;
use serde::Serialize;

use super::install_hooks::recorded;
use crate::advice::Advise;
use crate::installer::{self, Request, own_binary};
use crate::ui::Ui;

/// Bring this project's hooks, skills and daemon up to this program
///
/// The daemon restarts only if it is running another program. Nothing is built.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Restart the daemon, or start it, in any case
    #[arg(long)]
    force: bool,
    /// Build nothing, as this command never does
    #[arg(long, hide = true)]
    no_build: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    hooks: &'a installer::Report<'a>,
    daemon_restarted: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let mut transaction = Transaction::begin(project).advise()?;
        let clients = recorded(&transaction, Vec::new())?;
        transaction.include_skills();
        let request = Request { clients, scope: None, binary: own_binary()?, dry_run: false };
        let hooks = request.install(project, transaction, ui)?;

        let program = std::env::current_exe()?;
        let daemon_restarted = match daemon::state(project) {
            State::Running(it) => self.force || it.outdated || it.program != program,
            State::Zombie { .. } => true,
            State::Stopped | State::Foreign => self.force,
        };
        if daemon_restarted {
            daemon::stop(project).and_then(|_| daemon::start(project, &program, &[])).advise()?;
        }
        ui.report(&Report { hooks: &hooks, daemon_restarted })?;
        hooks.verdict(&[SETTINGS, STAND_DOWN], ui)
    }
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.hooks.fmt(f)?;
        f.write_str(if self.daemon_restarted { "The daemon was restarted." } else { "" })
    }
}
