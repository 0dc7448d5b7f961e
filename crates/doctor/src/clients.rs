//! Each client: the installer's checks, and what only running it can show.

use std::path::Path;

use interlinked_clients::{CLAUDE, Client};
use interlinked_conformance::{Proof, Store};
use interlinked_evidence::runtime;
use interlinked_install::health::{self, BINARY, Check, ENTRIES, Status};
use interlinked_install::{Error, Installed, REFRESH, Transaction, check_binary};
use interlinked_project::Project;
use jiff::Timestamp;

use crate::permissions;

pub fn check(project: &Project, installed: &Installed, own: &Path) -> Result<Vec<Check>, Error> {
    let client = installed.client;
    let mut checks = health::check(project, installed)?;
    for check in &mut checks {
        if check.name == BINARY && installed.binary != own {
            compare_with_own(check, installed, own);
        }
        if check.name == ENTRIES
            && check.status == Status::Fail
            && let Some((cause, step)) = obstacle(project, installed)
        {
            *check = Check::fail(ENTRIES, cause, format!("{step}, then run `{REFRESH}`"));
        }
        // `enable` has done its part when only the person's trust is missing. The guard is still off.
        if check.disarms() {
            check.status = Status::Fail;
        }
    }
    if *client == CLAUDE {
        checks.extend(permissions::check(project));
    }
    checks.extend(conformance(project, client));
    checks.push(seen_firing(project, installed));
    Ok(checks.into_iter().map(|check| check.of(client)).collect())
}

/// Clients that are on this machine and run here with no hooks of ours.
pub fn unguarded(project: &Project, installed: &[Installed]) -> Result<Option<Check>, Error> {
    if installed.is_empty() {
        return Ok(None);
    }
    let mut found = interlinked_install::detect(project)?;
    found.retain(|client| installed.iter().all(|installed| installed.client != *client));
    let titles: Vec<_> = found.iter().map(|client| client.title).collect();
    let names: Vec<_> = found.iter().map(|client| client.short_name).collect();
    let message = format!("found, and not enabled here: {}", titles.join(", "));
    let fix = format!("interlinked enable --client {}", names.join(","));
    Ok((!found.is_empty()).then(|| Check::warn("clients", message, fix)))
}

/// The newest result of `harness conformance`, for whichever version of the client.
pub fn last_proof(project: &Project, client: &Client) -> Option<Proof> {
    let proofs = Store::of(&project.env).ok()?.proofs(client);
    proofs.into_iter().flatten().max_by_key(|proof| proof.ran_at)
}

/// What would stop a refresh from mending the entries, found by staging one, and the way past it.
fn obstacle(project: &Project, installed: &Installed) -> Option<(String, String)> {
    let mut transaction = Transaction::begin(project).ok()?;
    let error = transaction.install(installed.client, None, &installed.binary).err()?;
    let step = match &error {
        Error::EditedBridge(path) | Error::ForeignBridge(path) => {
            format!("move {} away", project.display(path))
        }
        Error::Shadow { .. } => "keep all your hooks in one of the two".into(),
        Error::CommittedLink(_) => "remove the link".into(),
        _ => "repair that file".into(),
    };
    Some((error.to_string(), step))
}

/// After a move or an upgrade, a working hook program lies beside the running one.
fn compare_with_own(check: &mut Check, installed: &Installed, own: &Path) {
    let Ok(ours) = check_binary(own) else { return };
    match check_binary(&installed.binary) {
        Ok(theirs) if theirs == ours => {}
        Ok(_) => *check = Check::warn(BINARY, format!("{}, not {ours}", check.message), REFRESH),
        Err(_) => check.fix = Some(REFRESH.into()),
    }
}

/// Only a warning: the client may have been updated since, and not every probe is of the guard.
fn conformance(project: &Project, client: &Client) -> Option<Check> {
    let proof = last_proof(project, client)?;
    let message = |result| format!("{} {} {result}", client.title, proof.client_version);
    let again = format!("interlinked harness conformance --client {}", client.short_name);
    Some(match proof.holds() {
        true => Check::pass("conformance", message("passed")),
        false => {
            Check::warn("conformance", message("failed"), format!("update it, then run `{again}`"))
        }
    })
}

/// Settings show only that a client was asked to run the hook.
fn seen_firing(project: &Project, installed: &Installed) -> Check {
    let client = installed.client;
    let sighting = runtime::sightings(&project.config_dir).remove(client.id);
    let since_install = |at: &Timestamp| installed.since.is_none_or(|since| since <= *at);
    match sighting.map(|sighting| sighting.last_seen).filter(since_install) {
        Some(at) => Check::pass("firing", format!("last seen at {at:.0}")),
        None => Check::warn(
            "firing",
            format!("{} has not run a hook since it was installed", client.title),
            format!("start `{}` here and let it use a tool", client.program),
        ),
    }
}
