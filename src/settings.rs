//! What the commands that change the configuration share.

use anyhow::anyhow;
use interlinked_config::edit::{self, Change, Operation, Revision};
use interlinked_config::{Config, Family, Key};
use interlinked_project::Project;

use crate::advice::Advise;
use crate::ui::{Hint, Ui};

/// The next step after a value, or an edit of the configuration, was refused.
pub const MEND: &str = "nothing was changed; mend that and run this again";

/// Makes the changes, and names the files that they altered.
pub fn write(project: &Project, changes: &[Change]) -> anyhow::Result<Vec<String>> {
    if project.is_home() && !changes.is_empty() {
        return Err(interlinked_install::Error::HomeAsProject(project.root.clone())).advise();
    }
    let revisions = apply(project, changes).hint(MEND)?;
    Ok(revisions.iter().map(|revision| project.display(&revision.file.path(project))).collect())
}

/// The files are watched, and a change that was asked for this way needs no review.
pub fn apply(project: &Project, changes: &[Change]) -> Result<Vec<Revision>, edit::Error> {
    interlinked_watched::vouch_for(project, || edit::apply(project, changes))
}

/// A change to `config.local.json`.
pub fn personal(key: &'static str, operation: Operation) -> Change {
    Change { file: Family::Config.personal(), key, operation }
}

/// Sets a personal key to what `flag` was given.
pub fn from_flag(flag: &str, id: &'static str, text: &str) -> anyhow::Result<Change> {
    let key = Key::find(id).expect("commands set only keys of the table");
    let text = key.parse(text).ok_or_else(|| anyhow!("{flag} takes {}", key.takes()));
    Ok(personal(id, Operation::Set(text.hint(MEND)?)))
}

/// A personal file that is committed would share the changes, and give them no force.
pub fn check_untracked(project: &Project, changes: &[Change]) -> anyhow::Result<()> {
    let file = Family::Config.personal().path(project);
    if !changes.is_empty() && project.is_committed(&file) {
        return Err(anyhow!("git tracks {}, which is personal", project.display(&file)))
            .hint("nothing was changed; untrack it with `git rm --cached`");
    }
    Ok(())
}

/// Warns of what keeps `key` in these files from taking effect.
pub fn warn_of_inert(ui: &mut Ui, config: &Config, families: &[Family], key: &str) {
    let names = families.iter().flat_map(|family| [family.team().name(), family.personal().name()]);
    let names: Vec<_> = names.collect();
    for problem in config.problems.iter().filter(|p| p.key.is_empty() || p.key.starts_with(key)) {
        if names.iter().any(|name| problem.source.ends_with(name)) {
            ui.warn(problem);
        }
    }
}
