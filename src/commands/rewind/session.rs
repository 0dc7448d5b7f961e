//! `rewind --session`: one agent's changes go, and everyone else's stay.

use std::collections::BTreeMap;
use std::fmt;
use std::process::ExitCode;

use anyhow::anyhow;
use interlinked_authorship::{Content, Error, Kind, Reason, Record};
use interlinked_checkpoint::{Plan, Store, TreePath};
use interlinked_model::text::printable;
use interlinked_project::Project;
use serde::Serialize;

use super::perform::{Consent, Goal, perform};
use crate::advice::Advise;
use crate::commands::checkpoint::view;
use crate::ui::{Hint, Ui};

const WHOLE_REWIND: &str =
    "`interlinked rewind --list` shows the checkpoints, to which you can rewind everyone's changes";
const AFTER_CONFLICT: &str = "take the later changes out and try again, \
    or put a whole file back with `interlinked rewind <checkpoint> -- <file>`";

/// What a session's rewind adds to the report.
#[derive(Serialize)]
pub struct Remainder {
    session_id: String,
    left: Vec<Left>,
}

#[derive(Serialize)]
struct Left {
    path: TreePath,
    reason: Reason,
}

pub fn run(
    project: &Project,
    store: &Store,
    ui: &mut Ui,
    prefix: &str,
    consent: Consent,
) -> anyhow::Result<ExitCode> {
    let record = Record::of(project).ok_or_else(|| Error::Unknown(prefix.into()))?;
    let undo = record.undo(prefix).or_else(|error| {
        let next_step = match error {
            Error::Unknown(_) => "`interlinked status` lists the recent sessions",
            Error::Ambiguous { .. } => "give more of the id",
            Error::Read { .. } | Error::Merge { .. } => WHOLE_REWIND,
        };
        Err(error).hint(next_step)
    })?;

    let preview = plan(store, &record, &undo.writes).and_then(Plan::preview).advise()?;
    // A plan clears its own way, as of a folder that someone has made where a file was.
    let in_the_way = preview.changes().into_iter().map(|change| change.path);
    let conflicts =
        undo.conflicts.iter().cloned().chain(in_the_way.filter(|it| !undo.writes.contains_key(it)));
    let conflicts: Vec<_> =
        conflicts.map(|path| printable(&path.to_string()).into_owned()).collect();
    if !conflicts.is_empty() {
        let (session, files) = (printable(&undo.session), conflicts.join(", "));
        let cause = format!("later changes conflict with those of session {session} in {files}");
        return Err(anyhow!("nothing was changed, because {cause}")).hint(AFTER_CONFLICT);
    }

    let left =
        undo.left.iter().map(|(path, &reason)| Left { path: path.clone(), reason }).collect();
    let phrase = format!("of session {}", undo.session);
    let session = Some(Remainder { session_id: undo.session.clone(), left });
    let outcome =
        perform(project, ui, Goal { phrase, session, ..Goal::default() }, preview, consent);
    if let Err(error) = record.conclude(undo) {
        ui.warn(format_args!("cannot record the rewind, so a second one may conflict: {error}"));
    }
    outcome
}

fn plan<'a>(
    store: &'a Store<'a>,
    record: &Record,
    writes: &BTreeMap<TreePath, Option<Content>>,
) -> Result<Plan<'a>, interlinked_checkpoint::Error> {
    let mut plan = Plan::new(store);
    for (name, content) in writes {
        let file = record.path(name);
        match content {
            Some(Content { kind: Kind::File(permissions), bytes }) => {
                plan.write_with_permissions(&file, bytes.clone(), *permissions)?;
            }
            Some(Content { kind: Kind::Symlink, bytes }) => plan.symlink(&file, bytes.clone())?,
            None => plan.delete(&file)?,
        }
    }
    Ok(plan)
}

impl fmt::Display for Remainder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |Left { path, reason }: &Left| {
            let is_top = path.as_os_str().is_empty();
            [if is_top { ".".into() } else { path.to_string() }, reason.to_string()]
        };
        view::write_section(f, "Cannot be taken back", self.left.iter().map(row))?;
        writeln!(
            f,
            "Changes that it made through formatters, builds or scripts are unknown, and stay."
        )
    }
}
