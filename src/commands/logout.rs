use std::fmt;
use std::process::ExitCode;

use interlinked_config::edit::{Change, Operation};
use interlinked_config::{Config, Family, Source};
use interlinked_project::Project;
use interlinked_remote::{Address, Logins};
use serde::Serialize;

use crate::advice::Advise;
use crate::server;
use crate::ui::Ui;

/// The TypeScript tool keeps its login in these.
const KEYS: [&str; 4] = ["access_token", "refresh_token", "token_expires_at", "oauth_client_id"];

/// Forget your login to the attached server, and revoke it there
///
/// Exits 1 if a login is forgotten and could not be revoked.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Your logins to every server
    #[arg(long)]
    all: bool,
}

#[derive(Default, Serialize)]
struct Report {
    logged_out: Vec<Address>,
    not_revoked: Vec<Address>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let logins = Logins::of(&project.env).advise()?;
        let servers = match self.all {
            true => logins.servers().advise()?,
            false => vec![server::attached(project)?.server().clone()],
        };
        let mut report = Report::default();
        for server in servers {
            let Some(login) = logins.take(&server).advise()? else { continue };
            if let Err(error) = if login.is_borrowed { Ok(()) } else { login.revoke() } {
                ui.warn(format_args!(
                    "{error}; the login works there until `interlinked serve token revoke` ends it"
                ));
                report.not_revoked.push(server.clone());
            }
            report.logged_out.push(server);
        }

        let (config, file) = (Config::load(project), Family::Config.personal());
        let mut changes = Vec::new();
        for setting in config.settings.iter().filter(|it| KEYS.contains(&it.key.id)) {
            if setting.source == Source::File(file) {
                changes.push(Change { file, key: setting.key.id, operation: Operation::Unset });
            } else {
                ui.warn(format_args!("{} still gives {}", setting.source, setting.key.id));
            }
        }
        if !changes.is_empty() {
            server::store(project, &changes)?;
        }
        ui.report(&report)?;
        Ok(if report.not_revoked.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.logged_out.is_empty() {
            return f.write_str("There was no login to end.");
        }
        self.logged_out.iter().try_for_each(|server| writeln!(f, "Logged out of {server}."))
    }
}
