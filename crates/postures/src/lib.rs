//! What a mode asks of an agent beyond code that builds: tests for new files and new lines, a run
//! of the required scenarios, and commits along the way.
//!
//! [`after_edits`] and [`at_stop`] keep the ledger of obligations and return [`Advice`], which
//! others deliver. Neither runs a test, or any other command of the project's.

pub mod debts;
mod lines;
mod nudges;
mod scenarios;
mod test_first;
mod test_runs;

use interlinked_companions::{Language, Tests};
use interlinked_config::{Config, Posture, Stance};
use interlinked_model::text::{printable, sha256_hex};
use interlinked_model::{Advice, Edit};
use interlinked_obligations::Error;
use interlinked_project::Project;

/// One session in one project.
struct Scene<'a> {
    project: &'a Project,
    config: &'a Config,
    posture: Posture,
    session: &'a str,
    tests: Tests<'a>,
}

/// Only a new file without a test gets a word here. Debts are opened in silence.
pub fn after_edits(
    project: &Project,
    config: &Config,
    session: &str,
    edits: &[Edit],
) -> Vec<Advice> {
    let scene = Scene::new(project, config, session);
    // What keeps the ledger from being written is said at the stop.
    let _ = interlinked_watched::saw(project, config, edits);
    let _ = debts::open(&scene, edits);
    let _ = scenarios::open(&scene, edits);
    test_first::after_edits(&scene, edits)
}

/// `edited` has the files that the session changed.
pub fn at_stop(
    project: &Project,
    config: &Config,
    session: &str,
    edited: &[String],
) -> Vec<Advice> {
    if edited.is_empty() {
        return Vec::new();
    }
    let scene = Scene::new(project, config, session);
    let skipped = config.skip_paths(project);
    let is_code = |file: &&str| Language::of(file).is_some() && !skipped.covers(file);
    let code: Vec<_> = edited.iter().map(String::as_str).filter(is_code).collect();

    let mut advice = test_first::at_stop(&scene, &code);
    for owed in [debts::at_stop(&scene, edited), scenarios::at_stop(&scene, edited)] {
        advice.extend(owed.unwrap_or_else(|error| Some(unknown(&error))));
    }
    advice.dedup();
    // Whatever is owed calls for a run already.
    if advice.is_empty() {
        advice.extend(nudges::unverified(&scene, &code));
    }
    advice.extend(nudges::cadence(&scene, &code));
    advice
}

impl<'a> Scene<'a> {
    fn new(project: &'a Project, config: &'a Config, session: &'a str) -> Self {
        Self { project, config, posture: config.posture(), session, tests: Tests::of(project) }
    }
}

/// Advice is heard once a session. What is enforced is heard again whenever its `subject` changes.
fn advice(rule: &'static str, stance: Stance, subject: &str, text: &str) -> Advice {
    let is_enforced = stance == Stance::Enforce;
    let subject = sha256_hex(subject.as_bytes());
    let topic = if is_enforced { format!("{rule} {}", &subject[..16]) } else { rule.into() };
    Advice { topic, rule, text: printable(text).into(), is_enforced }
}

/// Only the person can mend the ledger, so it keeps no agent going.
fn unknown(error: &Error) -> Advice {
    let text = format!("NOT CHECKED: {error}. The person can {}.", error.next_step());
    advice("obligations", Stance::Advise, "", &text)
}

/// The first few, and how many more there are.
fn some_of(items: impl IntoIterator<Item: AsRef<str>>) -> String {
    const SHOWN: usize = 4;
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(SHOWN).map(|item| item.as_ref().to_owned()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
