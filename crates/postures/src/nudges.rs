//! What is worth a word at a stop, and never holds an agent back.

use interlinked_companions::Language;
use interlinked_config::Stance;
use interlinked_coverage::changed_at;
use interlinked_model::Advice;
use jiff::Timestamp;

use crate::{Scene, advice, some_of, test_runs};

const MOST_UNCOMMITTED: usize = 5;

/// Code that changed after the latest test run, in a language in which the project has tests.
pub fn unverified(scene: &Scene, code: &[&str]) -> Option<Advice> {
    if scene.posture.stop_nudges == Stance::Quiet {
        return None;
    }
    let change = |file| {
        let at = Timestamp::try_from(changed_at(&scene.project.root.join(file))?).ok()?;
        Some((file, at))
    };
    let changes: Vec<(&str, _)> = code.iter().copied().filter_map(change).collect();
    let earliest = changes.iter().map(|(_, at)| *at).min()?;
    let run = test_runs::latest(&scene.config.data_dir, earliest).ok()?;

    let mut languages: Vec<_> = code.iter().filter_map(|file| Language::of(file)).collect();
    languages.sort();
    languages.dedup();
    languages.retain(|language| scene.tests.exist_in(*language));
    let is_tested = |file| Language::of(file).is_some_and(|it| languages.contains(&it));
    // Rows keep their time to the millisecond.
    let is_later =
        |at: &Timestamp| run.is_none_or(|run| run.as_millisecond() < at.as_millisecond());
    let files = changes.iter().filter(|(file, at)| is_later(at) && is_tested(file));
    let files: Vec<_> = files.map(|(file, _)| file).collect();
    let text = format!("No test has run since the last change to {}.", some_of(&files));
    (!files.is_empty()).then(|| advice("unverified_edits", Stance::Advise, "", &text))
}

pub fn cadence(scene: &Scene, code: &[&str]) -> Option<Advice> {
    if scene.posture.commit_cadence == Stance::Quiet || code.len() <= MOST_UNCOMMITTED {
        return None;
    }
    let changes = scene.project.repository.as_ref()?.uncommitted_below(&scene.project.root).ok()?;
    let count = changes.iter().filter(|change| code.contains(&&*change.file)).count();
    let text = format!(
        "{count} code files that this session changed are uncommitted. If the work is whole and \
         commits are wanted, this is a good place for one."
    );
    (count > MOST_UNCOMMITTED).then(|| advice("commit_cadence", Stance::Advise, "", &text))
}
