use std::fmt::{self, Display};
use std::process::ExitCode;

use interlinked_config::edit::Operation;
use interlinked_config::{Config, Family};
use interlinked_notify::{Outcome, notify};
use interlinked_project::{Project, files};
use serde::Serialize;

use crate::settings::{personal, warn_of_inert, write};
use crate::ui::Ui;

const KEY: &str = "notify";

/// Flash the screen when an agent is done, or waits for approval
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Switch it on, for you in this project
    On,
    /// Switch it off
    Off,
    /// Notify now, and say how. Exits 1 if no way works
    Test,
    /// What a hook runs
    #[command(hide = true)]
    Show { message: String },
}

#[derive(Serialize)]
struct Report {
    enabled: bool,
    #[serde(flatten)]
    test: Option<Outcome>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let title = project.root.file_name().unwrap_or_default().to_string_lossy();
        let switch =
            |is_on| write(project, &[personal(KEY, Operation::Switch(is_on))]).map(|_| None);
        let test = match self.command {
            Some(Command::On) => switch(true)?,
            Some(Command::Off) => switch(false)?,
            Some(Command::Test) => Some(notify(&title, "This is a test")),
            Some(Command::Show { message }) => {
                // Flashes on top of each other would add up to white.
                let lock = files::open_append(&project.config_dir.join("notify.lock"))?;
                lock.try_lock().is_ok().then(|| notify(&title, &message))
            }
            None => None,
        };
        let has_failed = test.as_ref().is_some_and(|test| test.way.is_none());
        let config = Config::load(project);
        warn_of_inert(ui, &config, &[Family::Config], KEY);
        ui.report(&Report { enabled: config.flag(KEY), test })?;
        Ok(if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(test) = &self.test {
            test.failures.iter().try_for_each(|failure| writeln!(f, "No {failure}"))?;
            match test.way {
                Some(way) => writeln!(f, "Notified by a {}.", way.name())?,
                None => writeln!(f, "Nothing worked. Run it on a desktop, or in a terminal.")?,
            }
        }
        write!(f, "Notifications are {}.", if self.enabled { "on" } else { "off" })
    }
}
