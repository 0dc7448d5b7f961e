//! Whether the client's files hold our entries as this release writes them, once, and loadably.

use interlinked_clients::{Format, Scope, bridge};

use super::{Check, ENTRIES, SETTINGS, dropped, sources};
use crate::places::Places;
use crate::{Fault, Installed, REFRESH, survey};

pub fn check(places: Places, installed: &Installed) -> Check {
    let file = places.project.display(&installed.settings);
    match installed.faults.as_slice() {
        [] => match outdated(places, installed) {
            Some(problem) => Check::fail(ENTRIES, format!("{file} {problem}"), REFRESH),
            None => Check::pass(ENTRIES, format!("{} in {file}", installed.client.hooks.len())),
        },
        [Fault::Unreadable(cause)] => {
            Check::fail(ENTRIES, cause, format!("repair {file}, then run `{REFRESH}`"))
        }
        faults => Check::fail(ENTRIES, format!("in {file}, {}", Fault::summary(faults)), REFRESH),
    }
}

/// What can be wrong around entries that are right.
fn outdated(places: Places, installed: &Installed) -> Option<&'static str> {
    let Installed { client, scope, settings, binary, .. } = installed;
    match places.file(client, *scope).format {
        Format::Bridge(source) => {
            let wanted = bridge::render(source, &places.groups(client, *scope, binary).entries);
            // The first line has the hash of the rest, and the survey has checked that.
            let is_current = sources::text(settings).contains(wanted.lines().next()?);
            (!is_current).then_some("is from another release")
        }
        Format::Json { is_versioned: true, .. } => {
            sources::read(settings)["version"].is_null().then_some("has no `version`")
        }
        Format::Json { .. } | Format::Toml => None,
    }
}

pub fn loadable(places: Places, installed: &Installed) -> Option<Check> {
    let bytes = crate::stage::read(&installed.settings).ok()??;
    let format = places.file(installed.client, installed.scope).format;
    let reason = dropped::reason(installed.client, format, &installed.settings, &bytes)?;
    let (title, file) = (installed.client.title, places.project.display(&installed.settings));
    let message = format!("{title} ignores {file} and every hook in it, because it has {reason}");
    Some(Check::fail(SETTINGS, message, format!("take that out of {file}")))
}

pub fn other_scopes(places: Places, installed: &Installed) -> Vec<Check> {
    let others = places.other_settings(installed.client, installed.scope).into_iter();
    let checks = others.filter_map(|(scope, path)| {
        let file = places.project.display(&path);
        let twice = format!("{file} has our entries too, so calls are handled twice");
        match survey::owned_in(&path) {
            Ok(found) if found.is_empty() => None,
            Ok(_) if scope == Scope::User => {
                let client = installed.client.short_name;
                let fix = format!("interlinked enable --client {client} --scope user");
                Some(Check::warn("duplicates", twice, fix))
            }
            Ok(_) => Some(Check::fail("duplicates", twice, REFRESH)),
            Err(error) => Some(Check::warn(SETTINGS, error.to_string(), format!("repair {file}"))),
        }
    });
    checks.collect()
}
