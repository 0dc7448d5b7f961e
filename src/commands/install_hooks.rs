use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use interlinked_clients::{CODEX, Client, Scope};
use interlinked_config::{Config, Mode};
use interlinked_install::health::{SETTINGS, STAND_DOWN};
use interlinked_install::{Error, Transaction};
use interlinked_project::Project;
use serde_json::json;

use crate::advice::Advise;
use crate::flags::{client_parser, modes, scope_parser};
use crate::installer::{Request, named_or_found, own_binary};
use crate::profile::Profile;
use crate::ui::{Hint, Ui};

/// Write or repair the hook entries, and change nothing else
///
/// Unlike `enable`, this leaves a stand-down in place. It writes no config, unless --mode
/// asks for a stricter mode.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The clients, separated by commas [default: those enabled, else those found]
    #[arg(long = "client", alias = "runner", value_name = "CLIENT", value_delimiter = ',', value_parser = client_parser())]
    clients: Vec<&'static Client>,
    /// Who gets the hooks [default: as before, else local]
    #[arg(long, value_parser = scope_parser(), conflicts_with = "refresh")]
    scope: Option<Scope>,
    /// The hook program [default: the interlinked-hook beside this program]
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
    /// Only rewrite what the manifest records, at its recorded scopes
    #[arg(long)]
    refresh: bool,
    /// Also switch to this mode, for you. To loosen the guard, use `interlinked mode`
    #[arg(long, ignore_case = true, value_parser = modes(), conflicts_with = "preserve_mode")]
    mode: Option<Mode>,

    /// Keep the mode, as this command does unless it is given one
    #[arg(long, hide = true)]
    preserve_mode: bool,
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let binary = match &self.binary {
            Some(given) => std::path::absolute(given).context("cannot resolve --binary")?,
            None => own_binary()?,
        };
        let settings = Profile::of_mode(tighter(project, self.mode)?).plan(project)?;
        let transaction = Transaction::begin(project).advise()?;
        let clients = if self.refresh {
            recorded(&transaction, self.clients)?
        } else {
            named_or_found(project, &transaction, self.clients, ui)?
        };
        let request = Request { clients, scope: self.scope, binary, dry_run: self.dry_run };
        let report = request.install(project, transaction, ui).inspect_err(|error| {
            if ui.json && matches!(error.downcast_ref(), Some(Error::Features { .. })) {
                let _ = ui.print(json!({ "ok": false, "post_install_failures": [CODEX.id] }));
            }
        })?;
        settings.store(project, self.dry_run, ui)?;
        report.conclude(&[SETTINGS, STAND_DOWN], ui)
    }
}

/// The guard lets an agent repair the hooks unasked, so that must not be a way to weaken it.
fn tighter(project: &Project, wanted: Option<Mode>) -> anyhow::Result<Option<Mode>> {
    let current = Config::load(project).guard.mode;
    match wanted {
        Some(wanted) if wanted < current => {
            Err(anyhow!("{wanted} is looser than {current}, the mode in force"))
                .hint(format!("nothing was changed; run `interlinked mode {wanted}` first"))
        }
        _ => Ok(wanted.filter(|wanted| *wanted > current)),
    }
}

pub fn recorded(
    transaction: &Transaction,
    named: Vec<&'static Client>,
) -> anyhow::Result<Vec<&'static Client>> {
    let recorded = transaction.recorded();
    let problem = match named.iter().find(|client| !recorded.contains(client)) {
        Some(client) => anyhow!("the manifest has no entry for {}", client.id),
        None if recorded.is_empty() => anyhow!("there is no manifest entry to refresh"),
        None => return Ok(if named.is_empty() { recorded } else { named }),
    };
    Err(problem).hint("run `interlinked enable`")
}
