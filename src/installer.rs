//! What the installer's commands share: their argument types, the install itself and its report.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use interlinked_clients::{CLIENTS, Client, Scope};
use interlinked_install::health::{self, Check, Status};
use interlinked_install::{HOOK_PROGRAM, Outcome, Transaction};
use interlinked_project::{Project, files};
use serde::Serialize;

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
) -> anyhow::Result<Vec<&'static Client>> {
    if !named.is_empty() {
        return Ok(with_successors(&named));
    }
    let found = [transaction.recorded(), interlinked_install::detect(project).advise()?].concat();
    if found.is_empty() {
        let names: Vec<_> = CLIENTS.iter().map(|client| client.short_name).collect();
        return Err(anyhow!("found no coding agent in this project, your home or your PATH"))
            .hint(format!("name the ones you use: --client {}", names.join(",")));
    }
    Ok(found)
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
        let diff = finish(transaction, self.dry_run)?;
        if !self.dry_run {
            prime(project, self.clients, ui);
        }
        let checks =
            if self.dry_run { Vec::new() } else { check(project, &self.binary, &clients)? };
        let lapsed = if clients.iter().any(|client| client.took_over) { LAPSED } else { &[] };
        let ok = checks.iter().all(|check| check.status != Status::Fail);
        Ok(Report {
            project,
            ok,
            dry_run: self.dry_run,
            clients,
            skills,
            checks,
            lapsed,
            unsupported,
            diff,
        })
    }
}

fn check(project: &Project, binary: &Path, clients: &[Outcome]) -> anyhow::Result<Vec<Check>> {
    let mut checks = vec![health::in_force(project)];
    for installed in interlinked_install::installed(project, binary).advise()? {
        if clients.iter().any(|outcome| outcome.runner == installed.client.id) {
            checks.extend(health::check(project, &installed).advise()?);
        }
    }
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

#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(skip)]
    project: &'a Project,
    /// Whether no check failed.
    ok: bool,
    dry_run: bool,
    clients: Vec<Outcome>,
    /// The folders that hold our skills.
    skills: Vec<&'static str>,
    checks: Vec<Check>,
    lapsed: &'static [&'static str],
    /// The runners that stay with the TypeScript tool.
    unsupported: Vec<String>,
    diff: Option<String>,
}

impl Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.diff.as_deref().unwrap_or_default())?;
        self.clients.iter().try_for_each(|client| self.client(client, f))?;
        if !self.skills.is_empty() {
            writeln!(f, "Skills for the agents: {}", self.skills.join(", "))?;
        }
        if !self.lapsed.is_empty() {
            writeln!(f, "\nThis replaces the TypeScript tool's hooks. These protections lapse:")?;
            self.lapsed.iter().try_for_each(|protection| writeln!(f, "  - {protection}"))?;
        }
        if !self.unsupported.is_empty() {
            writeln!(f, "\nThe TypeScript tool's hooks stay for: {}", self.unsupported.join(", "))?;
        }
        let is_left = |c: &&Check| c.status != Status::Pass && c.name != health::SELF_TEST;
        for (at, check) in self.checks.iter().filter(is_left).enumerate() {
            if at == 0 {
                writeln!(f, "\nStill to do:")?;
            }
            writeln!(f, "  - {}: {}", check.message, check.fix.as_deref().unwrap_or_default())?;
        }
        if self.dry_run {
            writeln!(f, "Dry run: nothing was written.")?;
        }
        Ok(())
    }
}

impl Report<'_> {
    /// Prints the report, and fails if a check did. The `excused` checks find what the command
    /// has promised to leave as it is, so they only warn.
    pub fn conclude(&self, excused: &[&str], ui: &mut Ui) -> anyhow::Result<ExitCode> {
        ui.report(self)?;
        self.verdict(excused, ui)
    }

    /// As `conclude`, for a report that has been printed.
    pub fn verdict(&self, excused: &[&str], ui: &mut Ui) -> anyhow::Result<ExitCode> {
        let failed = self.checks.iter().filter(|check| check.status == Status::Fail);
        let (excused, fatal): (Vec<_>, Vec<_>) = failed.partition(|c| excused.contains(&c.name));
        excused.iter().for_each(|check| ui.warn(format_args!("not guarded: {}", check.message)));
        let Some(check) = fatal.first() else { return Ok(ExitCode::SUCCESS) };
        Err(anyhow!("the hooks are installed, but {}", check.message))
            .hint(check.fix.clone().unwrap_or_default())
    }

    fn client(&self, client: &Outcome, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Outcome { title, events, scope, .. } = client;
        let file = self.project.display(&client.settings_path);
        let state = match (client.changed, self.dry_run) {
            (false, _) => "unchanged",
            (true, true) => "to install",
            (true, false) => "installed",
        };
        let hooks = if *events == 1 { "hook" } else { "hooks" };
        writeln!(f, "{title}: {events} {hooks} {state} in {file} ({scope} scope)")?;
        let target = files::resolve(&client.settings_path);
        if client.settings_path.starts_with(&self.project.root) && target != client.settings_path {
            writeln!(f, "  a symlink leads from there to {}", self.project.display(&target))?;
        }
        for path in &client.removed_from {
            writeln!(f, "  moved from {}", self.project.display(path))?;
        }
        write_leftovers(self.project, client, f)?;
        if let Some(path) = &client.repaired {
            writeln!(f, "  `[features] hooks` set to true in {}", self.project.display(path))?;
        }
        if client.is_tracked {
            writeln!(f, "  git tracks that file; use `--scope project` for entries to commit")?;
        }
        let checks = self.checks.iter().filter(|check| check.client == Some(client.runner));
        let is_inert = checks.clone().any(|check| check.status == Status::Fail);
        for check in checks.filter(|check| check.name == health::SELF_TEST) {
            writeln!(f, "  self-test: {}", check.message)?;
        }
        if is_inert {
            writeln!(f, "  NOT GUARDED")?;
        }
        Ok(())
    }
}

/// Says what would have been removed, and why it stays.
pub fn write_leftovers(
    project: &Project,
    client: &Outcome,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let title = client.title;
    for path in &client.left_edited {
        writeln!(f, "{title}: {} has been edited, so it stays", project.display(path))?;
    }
    if !client.left_for.is_empty() {
        let others: Vec<_> = client.left_for.iter().map(|path| project.display(path)).collect();
        writeln!(f, "{title}: the hooks in your home stay, for {}", others.join(", "))?;
    }
    Ok(())
}

/// The hook program that was installed with this one.
pub fn own_binary() -> anyhow::Result<PathBuf> {
    let own = std::env::current_exe().and_then(|path| path.canonicalize());
    Ok(own.context("cannot find this program's own path")?.with_file_name(HOOK_PROGRAM))
}

pub fn client_parser() -> impl TypedValueParser<Value = &'static Client> {
    let names = CLIENTS.iter().map(|client| PossibleValue::new(client.short_name).alias(client.id));
    PossibleValuesParser::new(names).try_map(|name| Client::named(&name).ok_or("unknown client"))
}

pub fn scope_parser() -> impl TypedValueParser<Value = Scope> {
    let scopes = [
        PossibleValue::new("local").help("You, in this project"),
        PossibleValue::new("project").help("Everyone who checks the project out"),
        PossibleValue::new("user").help("You, in every project"),
    ];
    PossibleValuesParser::new(scopes).try_map(|name| serde_json::from_value(name.into()))
}
