use std::fmt::{self, Display};
use std::path::PathBuf;
use std::process::ExitCode;

use interlinked_briefing::RuleFile;
use interlinked_clients::{CLIENTS, Client};
use interlinked_install::{Outcome, Transaction};
use interlinked_project::Project;
use serde::Serialize;

use crate::advice::Advise;
use crate::flags::client_parser;
use crate::installer::{finish, with_successors, write_leftovers};
use crate::ui::Ui;

/// Remove the hook entries
///
/// A file that nobody else has edited gets its original bytes back; otherwise only our entries
/// are taken out. Config and logs stay.
#[derive(Debug, clap::Args)]
pub struct Args {
    /// The clients, separated by commas [default: all]
    #[arg(long = "client", alias = "runner", value_name = "CLIENT", value_delimiter = ',', value_parser = client_parser())]
    clients: Vec<&'static Client>,
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub fn run(self, project: &Project, ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let named = with_successors(&self.clients);
        let clients = if named.is_empty() { CLIENTS } else { &named };
        ui.report(&uninstall(project, clients, Vec::new(), self.dry_run)?)?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Removes the clients' entries, and with them the files `deleted`.
pub(super) fn uninstall<'a>(
    project: &'a Project,
    clients: &[&'static Client],
    deleted: Vec<PathBuf>,
    dry_run: bool,
) -> anyhow::Result<Report<'a>> {
    let mut transaction = Transaction::begin(project).advise()?;
    let clients = CLIENTS.iter().filter(|client| clients.contains(client));
    // Without hooks, nothing would keep these fresh.
    clients.clone().filter(|_| !dry_run).for_each(|client| RuleFile::remove(project, client));
    if !dry_run && clients.clone().count() == CLIENTS.len() {
        interlinked_briefing::forget(project);
    }
    let outcomes = clients.map(|client| transaction.uninstall(client));
    let mut clients: Vec<_> = outcomes.collect::<Result<_, _>>().advise()?;
    clients.retain(|it| it.changed || !it.left_edited.is_empty() || !it.left_for.is_empty());
    deleted.iter().try_for_each(|file| transaction.remove(file)).advise()?;
    let unsupported = transaction.not_taken_over();
    let diff = finish(transaction, dry_run)?;
    Ok(Report { project, ok: true, dry_run, clients, deleted, unsupported, diff })
}

#[derive(Serialize)]
pub(super) struct Report<'a> {
    #[serde(skip)]
    project: &'a Project,
    ok: bool,
    dry_run: bool,
    clients: Vec<Outcome>,
    deleted: Vec<PathBuf>,
    /// The runners that stay with the TypeScript tool.
    unsupported: Vec<String>,
    diff: Option<String>,
}

impl Report<'_> {
    /// Those that lose our entries.
    pub(super) fn files(&self) -> Vec<PathBuf> {
        self.clients.iter().flat_map(|client| client.removed_from.clone()).collect()
    }
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.diff.as_deref().unwrap_or_default())?;
        let state = if self.dry_run { "to remove" } else { "removed" };
        for client in &self.clients {
            for path in &client.removed_from {
                writeln!(f, "{}: hooks {state} from {}", client.title, self.project.display(path))?;
            }
            write_leftovers(self.project, client, f)?;
        }
        if self.clients.is_empty() {
            writeln!(f, "No hooks were installed.")?;
        }
        for path in &self.deleted {
            let verb = if self.dry_run { "To delete:" } else { "Deleted" };
            writeln!(f, "{verb} {}", self.project.display(path))?;
        }
        if !self.unsupported.is_empty() {
            writeln!(f, "The TypeScript tool's hooks stay for: {}", self.unsupported.join(", "))?;
        }
        if self.dry_run {
            writeln!(f, "Dry run: nothing was written.")?;
        }
        Ok(())
    }
}
