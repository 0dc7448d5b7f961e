use std::process::ExitCode;

use interlinked_clients::{Client, Scope};
use interlinked_install::Transaction;
use interlinked_install::health::SETTINGS;
use interlinked_project::{Project, stand_down, trust};
use jiff::Timestamp;
use serde_json::json;

use crate::advice::Advise;
use crate::flags::{client_parser, scope_parser};
use crate::installer::{Request, named_or_found, own_binary};
use crate::profile::Profile;
use crate::record::Notes;
use crate::ui::Ui;

/// Guard this project
///
/// Installs hooks and skills for the coding agents, ends a stand-down, and sends a harmless and
/// a destructive sample through the installed command. Neither sample is run.
#[derive(Debug, Default, clap::Args)]
#[group(skip)]
pub struct Args {
    /// The clients, separated by commas [default: those enabled, else those found]
    #[arg(long = "client", alias = "clients", value_name = "CLIENT", value_delimiter = ',', value_parser = client_parser())]
    pub(super) clients: Vec<&'static Client>,
    /// Who gets the hooks [default: as before, else local]
    #[arg(long, value_parser = scope_parser())]
    pub(super) scope: Option<Scope>,
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    pub(super) dry_run: bool,
    #[command(flatten)]
    pub(super) profile: Profile,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let mut transaction = Transaction::begin(project).advise()?;
        let clients = named_or_found(project, &transaction, self.clients, ui)?;
        for name in [stand_down::PERSONAL, stand_down::TEAM] {
            // A committed marker is the team's to remove. Untrusted, it has no force here.
            let marker = project.config_dir.join(name);
            let own = (!project.is_committed(&marker)).then(|| marker.clone());
            for file in own.into_iter().chain(trust::record_path(project, &marker)) {
                transaction.remove(&file).advise()?;
            }
        }
        transaction.include_skills();
        let settings = self.profile.plan(project)?;
        let request =
            Request { clients, scope: self.scope, binary: own_binary()?, dry_run: self.dry_run };
        let is_down = || stand_down::active(project, Timestamp::now()).is_some();
        let was_down = is_down();
        let report = request.install(project, transaction, ui)?;
        if was_down && !is_down() {
            Notes::mention(project, "stand_down_end", json!({}), ui);
        }
        settings.store(project, self.dry_run, ui)?;
        report.conclude(&[SETTINGS], ui)
    }
}
