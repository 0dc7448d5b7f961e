use std::process::ExitCode;

use anyhow::{Context, anyhow};
use interlinked_config::Config;
use interlinked_project::Project;
use interlinked_remote::{Address, Login};

use super::{enable, login};
use crate::advice::Advise;
use crate::server::Choice;
use crate::settings::MEND;
use crate::ui::{Hint, Ui};

/// Guard this project, and log in to its team server
///
/// This is `enable`, and then `login` if a server is named. Without --token, it opens a browser
/// only at a terminal.
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    enable: enable::Args,
    /// The token for that server, or - to read it from standard input
    #[arg(long, value_name = "TOKEN")]
    token: Option<String>,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let attached = Config::load(project).text("server_url").map(String::from);
        let server = self.enable.profile.server.clone().or(attached);
        let login = match (login::token(self.token)?, &server) {
            (Some(token), Some(server)) => {
                Some(Login::of_token(&server.parse::<Address>().advise()?, &token).hint(MEND)?)
            }
            (Some(_), None) => {
                return Err(anyhow!("--token takes a server to go with it"))
                    .hint("nothing was changed; give --server too");
            }
            (None, _) => None,
        };
        let is_dry_run = self.enable.dry_run;
        let code = self.enable.run(project, ui)?;
        if let Some(server) = server.filter(|_| !is_dry_run) {
            log_in(project, &server, login, ui)
                .context("the hooks are installed, and the login failed")?;
        }
        Ok(code)
    }
}

/// The report of `enable` is the command's result, so this one goes to stderr.
fn log_in(
    project: &Project,
    server: &str,
    login: Option<Login>,
    ui: &mut Ui,
) -> anyhow::Result<()> {
    let choice = Choice::new(project, Some(server), None)?;
    let has_none = || choice.remote.workspaces().is_err_and(|error| error.wants_login());
    let login = match login {
        None if ui.can_ask() && has_none() => login::by_browser(project, &choice, ui)?,
        given => given,
    };
    let attached = login::finish(project, choice, login, ui)?;
    ui.tell(attached);
    Ok(())
}
