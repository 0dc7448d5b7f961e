mod database;
mod token;
mod user;
mod workspace;

use std::net::{SocketAddr, TcpListener};
use std::num::NonZeroU32;
use std::process::ExitCode;

use anyhow::Context;
use clap::Subcommand;
use interlinked_project::Project;
use interlinked_server::Options;
use interlinked_store::Database;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::json;
use url::Url;

use crate::ui::{Hint, Ui};

/// Run the team's server, or manage its accounts
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The address and port; any but loopback turns --auth on
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8787")]
    listen: SocketAddr,
    /// A postgres:// URL or a SQLite file [default: INTERLINKED_DATABASE_URL, or else
    /// ~/.local/state/interlinked/server/team.sqlite]
    #[arg(long, global = true, value_name = "URL")]
    database: Option<String>,
    /// Ask for a login on loopback too, as behind a proxy
    #[arg(long)]
    auth: bool,
    /// Where people reach it through a proxy, such as https://team.example.com; turns --auth on
    #[arg(long, value_parser = origin)]
    url: Option<Url>,
    /// The requests that one person may make in a second
    #[arg(long, value_name = "COUNT", default_value = "200")]
    rate: NonZeroU32,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Manage who may log in, and their workspaces
    #[command(subcommand)]
    User(user::Command),
    /// Make tokens for CI, and revoke any login
    #[command(subcommand)]
    Token(token::Command),
    /// List or make workspaces
    #[command(subcommand)]
    Workspace(workspace::Command),
}

impl Args {
    pub fn run(mut self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        tokio::runtime::Builder::new_multi_thread().enable_all().build()?.block_on(async {
            let database = database::open(self.database.as_deref(), &project.env).await?;
            let Some(command) = self.command.take() else { return self.serve(database, ui).await };
            let done = match command {
                Command::User(command) => command.run(&database, ui).await,
                Command::Token(command) => command.run(&database, ui).await,
                Command::Workspace(command) => command.run(&database, ui).await,
            };
            database.close().await;
            done
        })?;
        Ok(ExitCode::SUCCESS)
    }

    async fn serve(self, database: Database, ui: &mut Ui) -> anyhow::Result<()> {
        let Self { listen, auth, url, rate, .. } = self;
        let listener = TcpListener::bind(listen)
            .with_context(|| format!("cannot listen on {listen}"))
            .hint("choose another address with --listen")?;
        // Each daemon keeps a connection, and the usual soft limit is 1,024 files.
        let most = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });

        let needs_login = auth || url.is_some() || !listen.ip().is_loopback();
        let local = format!("http://{}", listener.local_addr()?);
        let has_users = !database.users().await?.is_empty();
        let access = match (needs_login, has_users) {
            (true, true) => "It needs a login.",
            (true, false) => {
                "It needs a login, and has no users yet: interlinked serve user add <name>"
            }
            (false, true) => "It has users, but without --auth this machine may do everything.",
            (false, false) => "It needs no login, and answers only this machine.",
        };
        let ready = json!({ "url": local, "needs_login": needs_login });
        let text = format!("The server is at {local}\n{access}\nCtrl-C stops it.");
        let options = Options { needs_login, url, rate };
        Ok(interlinked_server::serve(listener, database, options, || ui.announce(&ready, text))
            .await?)
    }
}

fn origin(text: &str) -> Result<Url, String> {
    let url: Url = text.parse().map_err(|error| format!("{error}"))?;
    let is_bare = url.as_str() == format!("{}/", url.origin().ascii_serialization());
    let is_origin = is_bare && matches!(url.scheme(), "http" | "https");
    is_origin.then_some(url).ok_or_else(|| "give https:// and a host, with no path".into())
}
