//! New lines are owed a test that runs them, in a project that measures its coverage.

use std::collections::BTreeSet;

use interlinked_companions::{Language, wants_test};
use interlinked_config::{Config, Stance};
use interlinked_coverage::{Coverage, Report};
use interlinked_model::text::sha256_hex;
use interlinked_model::{Advice, Edit};
use interlinked_obligations::kind::COVERAGE;
use interlinked_obligations::{Book, Error, Ledger, Obligation, Receipt};
use interlinked_project::{Project, files};

use crate::test_first::moved_from;
use crate::{Scene, advice, lines, some_of};

const GONE: &str = "its new lines are gone, or excused";

pub(crate) fn open(scene: &Scene, edits: &[Edit]) -> Result<(), Error> {
    let Scene { project, config, session, .. } = *scene;
    let skipped = config.skip_paths(project);
    let sources = edits.iter().filter(|edit| !skipped.covers(&edit.file));
    let sources: Vec<_> =
        sources.filter_map(|it| Some((it, Language::of_source(&it.file)?))).collect();
    if scene.posture.coverage == Stance::Quiet || sources.is_empty() {
        return Ok(());
    }
    let coverage = Coverage::find(&project.root, sources.iter().map(|(edit, _)| &edit.file));
    if coverage.reports.is_empty() && coverage.unreadable.is_empty() {
        return Ok(());
    }
    let mut ledger = Ledger::open_damaged(project, &config.data_dir)?;
    let debts = ledger.book().owed_of(COVERAGE);
    let debt_of = |file: &str| debts.iter().find(|debt| debt.file == file);
    for (edit, language) in sources {
        let origin = moved_from(edits, edit).unwrap_or(edit);
        let (before, debt) = (origin.before.as_deref(), debt_of(&origin.file));
        // A file that the reports have left out so far is one that the project does not measure.
        let is_measured = debt.is_some()
            || coverage.of(&edit.file).is_some()
            || !coverage.unreadable.is_empty()
            || before.is_none() && coverage.reports.iter().any(|it| measures(it, language));
        let after =
            edit.after.as_deref().filter(|text| is_measured && wants_test(&edit.file, text));
        let (before, after) = (before.unwrap_or_default(), after.unwrap_or_default());
        let owed = debt.map(|debt| lines::find(debt, before)).unwrap_or_default();
        let owed = lines::follow(language, before, &owed, after);
        match debt_of(&edit.file) {
            Some(debt) if owed.is_empty() => ledger.withdraw(debt, GONE),
            None if owed.is_empty() => {}
            _ => ledger.owe(&debt_for(&edit.file, after, &owed, session)),
        }
    }
    ledger.commit().map(drop)
}

/// Holds every open debt against the reports that are there now.
pub fn settle(project: &Project, config: &Config) -> Result<Book, Error> {
    let debts = interlinked_obligations::read(project, &config.data_dir)?.owed_of(COVERAGE);
    let find = || Coverage::find(&project.root, debts.iter().map(|debt| &debt.file));
    // Reading the reports may take long, so it comes before the lock.
    let coverage = if debts.is_empty() { Coverage::default() } else { find() };
    let mut ledger = Ledger::open(project, &config.data_dir)?;
    let skipped = config.skip_paths(project);
    for debt in ledger.book().owed_of(COVERAGE).iter().filter(|debt| debts.contains(debt)) {
        let Ok(bytes) = files::read_optional(&project.root.join(&debt.file)) else { continue };
        let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
        let owed = lines::find(debt, &text);
        if owed.is_empty() || skipped.covers(&debt.file) || !wants_test(&debt.file, &text) {
            ledger.withdraw(debt, GONE);
            continue;
        }
        // Someone may have changed the file where no hook saw it.
        let debt = debt_for(&debt.file, &text, &owed, &debt.session_id);
        ledger.owe(&debt);
        if let Some(receipt) = receipt(&coverage, &debt.file, &owed) {
            ledger.file(&debt, receipt);
        }
    }
    ledger.commit()
}

pub(crate) fn at_stop(scene: &Scene, edited: &[String]) -> Result<Option<Advice>, Error> {
    if scene.posture.coverage == Stance::Quiet {
        return Ok(None);
    }
    let book = settle(scene.project, scene.config)?;
    let mut debts = book.owed_of(COVERAGE);
    debts.retain(|debt| edited.contains(&debt.file));
    let described = debts.iter().map(|debt| format!("{} ({})", debt.file, describe(&book, debt)));
    let text = format!(
        "New code is owed a test: {}. Test it, then run the tests with coverage, as \
         `interlinked metrics coverage warm` does.",
        some_of(described)
    );
    let subject: String = debts.iter().map(|debt| &*debt.content_hash).collect();
    Ok((!debts.is_empty())
        .then(|| advice("coverage_debt", scene.posture.coverage, &subject, &text)))
}

/// Why a debt is still open.
pub fn describe(book: &Book, debt: &Obligation) -> String {
    let fault = book.receipt(debt).and_then(|receipt| receipt.faults().next());
    fault.unwrap_or("not measured since its last change").into()
}

fn debt_for(file: &str, text: &str, owed: &BTreeSet<u32>, session: &str) -> Obligation {
    Obligation {
        session_id: session.into(),
        lines: lines::marked(text, owed),
        required: true,
        ..Obligation::new(COVERAGE, file, &sha256_hex(text.as_bytes()))
    }
}

/// `None` while no report has been written since the file's last change.
fn receipt(coverage: &Coverage, file: &str, owed: &BTreeSet<u32>) -> Option<Receipt> {
    if let Some(measured) = coverage.of(file).filter(|measured| measured.is_fresh) {
        let missed = owed.iter().copied().filter(|line| measured.hits.get(line) == Some(&0));
        let missed: Vec<_> = missed.collect();
        let noun = if missed.len() == 1 { "line" } else { "lines" };
        let finding = format!("no test runs {noun} {}", lines::spans(&missed));
        let findings = (!missed.is_empty()).then_some(finding).into_iter().collect();
        return Some(Receipt { findings, ..Receipt::clean(&measured.report.path) });
    }
    let language = Language::of(file)?;
    let fresh =
        coverage.reports.iter().find(|it| measures(it, language) && coverage.is_newer(it, file));
    let (path, why) = match (coverage.unreadable.first(), fresh) {
        (Some(error), _) => (&error.path, error.to_string()),
        (None, Some(report)) => (&report.path, format!("{} does not list it", report.path)),
        (None, None) => return None,
    };
    Some(Receipt { unavailable: vec![why], ..Receipt::clean(path) })
}

fn measures(report: &Report, language: Language) -> bool {
    report.files.keys().any(|file| Language::of(file) == Some(language))
}
