//! An edit to a file that a scenario covers makes a run of it due.

use interlinked_config::Stance;
use interlinked_model::{Advice, Edit};
use interlinked_obligations::{Error, Ledger, Obligation, Standing};
use interlinked_scenarios::{self as scenarios, Case, Policy, Tree};

use crate::{Scene, advice, some_of};

const RULE: &str = "e2e_scenarios";

pub fn open(scene: &Scene, edits: &[Edit]) -> Result<(), Error> {
    let files: Vec<_> = edits.iter().map(|edit| edit.file.clone()).collect();
    let due = due(scene, &files, false).unwrap_or_default();
    if !due.is_empty() {
        let mut ledger = Ledger::open_damaged(scene.project, &scene.config.data_dir)?;
        due.iter().for_each(|obligation| ledger.owe(obligation));
        ledger.commit()?;
    }
    Ok(())
}

pub fn at_stop(scene: &Scene, edited: &[String]) -> Result<Option<Advice>, Error> {
    let stance = scene.posture.scenarios;
    let due = match due(scene, edited, true) {
        _ if stance == Stance::Quiet => return Ok(None),
        Ok(due) if due.is_empty() => return Ok(None),
        Ok(due) => due,
        Err(error) => {
            let text = format!("NOT CHECKED: {error}. See `interlinked tests e2e doctor`.");
            return Ok(Some(advice(RULE, Stance::Advise, "", &text)));
        }
    };
    let mut ledger = Ledger::open(scene.project, &scene.config.data_dir)?;
    due.iter().for_each(|obligation| ledger.owe(obligation));
    let book = ledger.commit()?;
    let unmet: Vec<_> = due.iter().filter(|it| book.standing(it) != Standing::Met).collect();
    let describe = |it: &&Obligation| {
        format!("{} ({})", it.detector.as_deref().unwrap_or_default(), book.standing(it))
    };
    let text = format!(
        "Required scenarios have not passed on these changes: {}. They run with \
         `interlinked tests e2e run`.",
        some_of(unmet.iter().map(describe))
    );
    let subject: String = unmet.iter().map(|obligation| &*obligation.content_hash).collect();
    Ok((!unmet.is_empty()).then(|| advice(RULE, stance, &subject, &text)))
}

/// What the scenarios that cover one of `files` are owed for the work tree as it is.
fn due(
    scene: &Scene,
    files: &[String],
    only_required: bool,
) -> Result<Vec<Obligation>, scenarios::Error> {
    let policy = Policy::load(scene.project)?;
    let cases =
        policy.iter().flat_map(Policy::cases).filter(|case| !only_required || case.is_required());
    let cases: Vec<_> = cases.filter(|case| files.iter().any(|file| case.covers(file))).collect();
    if cases.is_empty() {
        return Ok(Vec::new());
    }
    let tree = Tree::working(scene.project)?;
    let owed =
        |it: &Case| Ok(Obligation { session_id: scene.session.into(), ..it.obligation(&tree)? });
    cases.iter().map(owed).collect()
}
