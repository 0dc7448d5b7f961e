use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};
use std::{io, iter};

use anyhow::Context;
use interlinked_project::{Environment, Project};
use interlinked_remote::{Login, Logins};

use crate::advice::Advise;
use crate::server::{Attached, Choice};
use crate::ui::{Hint, Ui};

const OPENER: &str = if cfg!(target_os = "macos") { "open" } else { "xdg-open" };

/// Log in to a team server, and attach this project to it
///
/// Opens $BROWSER, or else the system's browser. The login holds for all your projects that use
/// this server.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// Its address, or a name from `servers` [default: the attached one]
    #[arg(long, value_name = "URL")]
    server: Option<String>,
    /// Use this token and no browser; - reads it from standard input
    #[arg(long, value_name = "TOKEN")]
    token: Option<String>,
    /// Borrow Claude Code's access token for this very server, until it ends
    #[arg(long, conflicts_with = "token")]
    from_claude: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        interlinked_desk::board(project).advise()?;
        let choice = Choice::new(project, self.server.as_deref(), None)?;
        let server = choice.remote.server();
        let login = match token(self.token)? {
            Some(token) => Some(Login::of_token(server, &token).advise()?),
            None if self.from_claude => Some(Login::from_claude(server, &project.env).advise()?),
            None => by_browser(project, &choice, ui)?,
        };
        let attached = finish(project, choice, login, ui)?;
        ui.report(&attached)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// `None` where the server asks for no login.
pub fn by_browser(
    project: &Project,
    choice: &Choice,
    ui: &mut Ui,
) -> anyhow::Result<Option<Login>> {
    let server = choice.remote.server();
    if !choice.remote.health().advise()?.needs_login {
        ui.warn(format_args!("{server} asks for no login"));
        return Ok(None);
    }
    let login = Login::by_browser(server, |page| {
        ui.tell(format_args!("Log in at this address:\n{page}"));
        open(&project.env, page);
    });
    login.map(Some).advise()
}

/// Keeps the login unless the server refuses it, and stores the choice. So a machine can be set up
/// while the server is down.
pub fn finish(
    project: &Project,
    choice: Choice,
    login: Option<Login>,
    ui: &mut Ui,
) -> anyhow::Result<Attached> {
    let Some(login) = login else {
        let answer = choice.remote.workspaces();
        return choice.store(answer, None, ui);
    };
    let answer = match choice.remote.try_login(&login) {
        Err(error) if error.wants_login() => {
            return Err(error).hint("it was not kept; `interlinked serve token create` makes one");
        }
        Err(error) if !error.is_passing() => return Err(error).advise(),
        answer => answer,
    };
    Logins::of(&project.env).and_then(|logins| logins.keep(&login)).advise()?;
    choice.store(answer, None, ui)
}

/// What `--token` stands for.
pub fn token(given: Option<String>) -> anyhow::Result<Option<String>> {
    match given.as_deref() {
        Some("-") => {
            let text = io::read_to_string(io::stdin()).context("cannot read the token");
            Ok(Some(text.hint("give it as UTF-8")?.trim_start_matches('\u{feff}').into()))
        }
        _ => Ok(given),
    }
}

/// `$BROWSER` lists commands with colons between them, in which `%s` is the address. No shell sees
/// it. If none starts, the person has the printed address.
fn open(env: &Environment, page: &str) {
    let start = |line: &str| {
        let end = iter::once("%s").filter(|_| !line.contains("%s"));
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next()?);
        command.args(words.chain(end).map(|word| word.replace("%s", page))).process_group(0);
        interlinked_daemon::detach(&mut command).ok()
    };
    drop(env.get("BROWSER").unwrap_or(OPENER).split(':').find_map(start));
}
