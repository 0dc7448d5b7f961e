//! What the installer's commands share.

mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use interlinked_clients::{CLIENTS, Client, Scope};
use interlinked_config::{Command, Config};
use interlinked_install::health::{self, Check, Status};
use interlinked_install::{HOOK_PROGRAM, Outcome, Transaction, skills};
use interlinked_project::Project;

pub use self::report::{Report, write_leftovers};
use crate::advice::Advise;
use crate::commands::bootstrap::prime;
use crate::ui::{Hint, Ui};

/// What the TypeScript tool guards against and we do not.
const LAPSED: &[&str] = &[
    "the package allowlist and pinned-install checks",
    "checks of code before it is written, and most of the heuristic ones after",
    "sequence rules, such as a secret read followed by a network call",
    "baseline and ratchet protection",
    "the ban on shell writes to source files, and on printing large files",
    "the bans on deleting lockfiles, migrations and CI files that git holds",
    "limits on resource use and background processes",
];

pub fn named_or_found(
    project: &Project,
    transaction: &Transaction,
    named: Vec<&'static Client>,
    ui: &mut Ui,
) -> anyhow::Result<Vec<&'static Client>> {
    if !named.is_empty() {
        return Ok(with_successors(&named));
    }
    let (found, others) = usual_clients(project, transaction)?;
    if !others.is_empty() && !ui.json {
        let names: Vec<_> = others.iter().map(|client| client.short_name).collect();
        let names = names.join(",");
        ui.tell(format_args!(
            "Found, and not enabled. To add: interlinked enable --client {names}"
        ));
    }
    if found.is_empty() {
        let names: Vec<_> = CLIENTS.iter().map(|client| client.short_name).collect();
        return Err(anyhow!("found no coding agent in this project, your home or your PATH"))
            .hint(format!("name the ones you use: --client {}", names.join(",")));
    }
    Ok(found)
}

/// The clients that get hooks when none is named, and the others that are found. Once the person
/// has chosen, a client that they left out stays out. The TypeScript tool's manifest is no such
/// choice, since it may lack clients that have its hooks.
pub fn usual_clients(
    project: &Project,
    transaction: &Transaction,
) -> anyhow::Result<(Vec<&'static Client>, Vec<&'static Client>)> {
    let mut clients = transaction.recorded();
    let mut others = interlinked_install::detect(project).advise()?;
    others.retain(|client| !clients.contains(client));
    if clients.len() <= transaction.not_taken_over().len() {
        clients.append(&mut others);
    }
    Ok((clients, others))
}

/// Naming a client also names the product that replaces it.
pub fn with_successors(named: &[&'static Client]) -> Vec<&'static Client> {
    named.iter().flat_map(|client| [Some(*client), client.successor]).flatten().collect()
}

pub struct Request {
    pub clients: Vec<&'static Client>,
    pub scope: Option<Scope>,
    pub binary: PathBuf,
    pub dry_run: bool,
}

impl Request {
    pub fn install<'a>(
        self,
        project: &'a Project,
        mut transaction: Transaction,
        ui: &mut Ui,
    ) -> anyhow::Result<Report<'a>> {
        interlinked_install::check_binary(&self.binary).advise()?;
        let clients = CLIENTS.iter().filter(|client| self.clients.contains(client));
        let outcomes = clients.map(|client| transaction.install(client, self.scope, &self.binary));
        let clients: Vec<_> = outcomes.collect::<Result<_, _>>().advise()?;
        for outcome in clients.iter().filter(|outcome| outcome.changed) {
            if Client::named(outcome.runner).is_some_and(Client::is_user_only) {
                ui.warn(format_args!(
                    "{} has only user-level hooks, so they go in {}. They do nothing in a project \
                     that is not enabled for it.",
                    outcome.title,
                    project.display(&outcome.settings_path),
                ));
            }
        }
        let unsupported = transaction.not_taken_over();
        let skills = transaction.skill_folders();
        let diff = interlinked_watched::vouch_for(project, || finish(transaction, self.dry_run))?;
        if !self.dry_run {
            prime(project, self.clients, ui);
        }
        let checks =
            if self.dry_run { Vec::new() } else { check(project, &self.binary, &clients)? };
        let lapsed = if clients.iter().any(|client| client.took_over) { LAPSED } else { &[] };
        let is_new = clients.iter().any(|client| client.changed);
        let config = Config::load(project);
        // The self-test tries the built-in guard alone, and says nothing of the person's own rules.
        config.problems.iter().filter(|it| it.severity.is_error()).for_each(|it| ui.warn(it));
        let commands = if is_new { commands(&config) } else { Vec::new() };
        let ok = checks.iter().all(|check| check.status != Status::Fail);
        Ok(Report {
            project,
            ok,
            dry_run: self.dry_run,
            clients,
            skills,
            checks,
            commands,
            lapsed,
            unsupported,
            diff,
        })
    }
}

/// A file that git does not track counts as the person's, and yet may have come in an archive.
fn commands(config: &Config) -> Vec<Command> {
    let redacted =
        |it: Command| Command { line: interlinked_secrets::redact(&it.line).into(), ..it };
    config.commands().into_iter().map(redacted).collect()
}

fn check(project: &Project, binary: &Path, clients: &[Outcome]) -> anyhow::Result<Vec<Check>> {
    let mut checks = vec![health::in_force(project)];
    for installed in interlinked_install::installed(project, binary).advise()? {
        if clients.iter().any(|outcome| outcome.runner == installed.client.id) {
            checks.extend(health::check(project, &installed).advise()?);
        }
    }
    checks.extend(skills::obsolete(project));
    Ok(checks)
}

/// Commits, or on a dry run returns the diff instead.
pub fn finish(transaction: Transaction, dry_run: bool) -> anyhow::Result<Option<String>> {
    if !dry_run {
        return transaction.commit().map(|()| None).advise();
    }
    // The lines around a change may hold a provider's key.
    Ok(Some(interlinked_secrets::redact(&transaction.diff().advise()?).into()))
}

/// The hook program that was installed with this one.
pub fn own_binary() -> anyhow::Result<PathBuf> {
    let own = std::env::current_exe().and_then(|path| path.canonicalize());
    Ok(own.context("cannot find this program's own path")?.with_file_name(HOOK_PROGRAM))
}
