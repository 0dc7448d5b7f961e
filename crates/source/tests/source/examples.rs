//! Each check brings its own cases.

use interlinked_model::Finding;
use interlinked_source::CHECKS;

use crate::found;

fn all_finds() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    CHECKS.iter().flat_map(|check| check.finds.iter().map(|(file, text)| (check.id, *file, *text)))
}

#[test]
fn each_check_finds_its_examples_and_passes_its_near_misses() {
    let mut wrong = Vec::new();
    for check in CHECKS {
        assert!(!check.finds.is_empty() && !check.passes.is_empty(), "{}", check.id);
        let finds = |(file, text): &&(&str, &str)| !found(check.id, file, text).is_empty();
        wrong.extend(check.finds.iter().filter(|it| !finds(it)).map(|it| ("missed", check.id, it)));
        wrong.extend(check.passes.iter().filter(finds).map(|it| ("found", check.id, it)));
    }
    assert_eq!(wrong, []);
}

#[test]
fn only_a_syntax_error_is_an_error() {
    for (check, file, text) in all_finds() {
        assert_eq!(found(check, file, text)[0].is_error(), check == "syntax_error", "{text}");
    }
}

#[test]
fn a_finding_that_moves_changes_only_its_line() {
    for (check, file, text) in all_finds() {
        let moved =
            found(check, file, text).into_iter().map(|it| Finding { line: it.line + 7, ..it });
        assert_eq!(found(check, file, &("\n".repeat(7) + text)), moved.collect::<Vec<_>>());
    }
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    for check in CHECKS {
        for (file, text) in check.finds.iter().chain(check.passes) {
            let plain = found(check.id, file, text);
            for saved in
                [text.replace('\n', "\r\n"), text.replace('\n', "\r"), format!("\u{feff}{text}")]
            {
                assert_eq!(found(check.id, file, &saved), plain, "{saved:?}");
            }
        }
    }
}

#[test]
fn no_part_of_an_example_crashes_a_check() {
    for (_, file, text) in all_finds() {
        let text = text.replace("add", "añadir");
        for (end, _) in text.char_indices() {
            let lines = text[..end].split('\n').count() as u32;
            let findings = crate::parse(file, &text[..end]).findings();
            assert!(findings.iter().all(|it| (1..=lines).contains(&it.line)), "{findings:?}");
        }
    }
}
