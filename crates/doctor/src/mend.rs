//! `doctor --fix`: each repair stands alone, so that one that fails holds up no other.

use std::error::Error;
use std::path::Path;

use interlinked_clients::Client;
use interlinked_install::health::{BINARY, Check};
use interlinked_install::{REFRESH, Transaction, check_binary};
use interlinked_project::Project;

use crate::{FIX, SKILLS, legacy, permissions};

#[derive(Debug, Default)]
pub struct Mended {
    pub done: Vec<String>,
    pub failures: Vec<Check>,
}

/// Acts on the checks whose fix is a refresh of the hooks, or this very command.
pub fn mend(project: &Project, checks: &[Check], own_binary: &Path) -> Mended {
    let ours = checks.iter().filter(|check| matches!(check.fix.as_deref(), Some(FIX | REFRESH)));
    let has = |name| ours.clone().any(|check| check.name == name);
    let mut results = Vec::new();
    if has(permissions::NAME) {
        results.extend(permissions::strip(project));
    }
    if has(legacy::NAME) {
        results.push(legacy::migrate(project));
    }
    let refreshes = ours.clone().filter(|check| check.fix.as_deref() == Some(REFRESH));
    for installed in interlinked_install::installed(project, own_binary).unwrap_or_default() {
        let mut own = refreshes.clone().filter(|check| check.client == Some(installed.client.id));
        if own.clone().next().is_some() {
            // A program that was chosen with `--binary` stays, unless it is the fault.
            let is_at_fault = own.any(|check| check.name == BINARY);
            let binary = if is_at_fault { own_binary } else { &installed.binary };
            results.push(refresh(project, installed.client, binary));
        }
    }
    if has(SKILLS) {
        results.push(commit(project, "refreshed the skills", Transaction::include_skills));
    }
    if refreshes.clone().any(|check| check.client.is_none()) {
        results.push(commit(project, "hid our folder's runtime files from git", |_| ()));
    }

    let mut mended = Mended::default();
    for result in results {
        match result {
            Ok(done) => mended.done.push(done),
            Err(error) => {
                let step = error.downcast_ref().map(interlinked_install::Error::next_step);
                let step = step.unwrap_or_else(|| "mend that, and run this again".into());
                mended.failures.push(Check::fail("fix", error.to_string(), step));
            }
        }
    }
    mended
}

fn refresh(
    project: &Project,
    client: &'static Client,
    binary: &Path,
) -> Result<String, Box<dyn Error>> {
    check_binary(binary)?;
    let mut transaction = Transaction::begin(project)?;
    transaction.install(client, None, binary)?;
    transaction.commit()?;
    Ok(format!("rewrote the hooks of {}", client.title))
}

/// Every commit also sees to the `.gitignore` of our folder.
fn commit<'a>(
    project: &'a Project,
    done: &str,
    prepare: fn(&mut Transaction<'a>),
) -> Result<String, Box<dyn Error>> {
    let mut transaction = Transaction::begin(project)?;
    prepare(&mut transaction);
    transaction.commit()?;
    Ok(done.into())
}
