//! `interlinked-ignore` comments.

use interlinked_model::{Finding, Severity};
use interlinked_source::is_suppressed;

use crate::found;

fn covers_line_2(text: &str) -> bool {
    let finding = Finding {
        check: "shellcheck".into(),
        code: None,
        severity: Severity::Warning,
        file: "a.sh".into(),
        line: 2,
        column: 1,
        message: String::new(),
        group: None,
    };
    is_suppressed(text, &finding)
}

#[test]
fn any_comment_above_or_beside_will_do() {
    for text in [
        "# interlinked-ignore: shellcheck -- split on purpose\nrm $files",
        "\nrm $files # interlinked-ignore: shellcheck -- split on purpose",
        "\u{feff}  // interlinked-ignore:shellcheck--故意\r\nrm $files\r\n",
        "<!-- interlinked-ignore: eslint, shellcheck -- on purpose -->\nrm $files",
        "{/* interlinked-ignore: shellcheck \u{2014} on purpose */}\nrm $files",
        "-- interlinked-ignore: shellcheck -- on purpose\nrm $files",
    ] {
        assert!(covers_line_2(text), "{text}");
    }
}

#[test]
fn it_needs_the_check_a_reason_and_the_place() {
    for text in [
        "# interlinked-ignore: shellcheck\nrm $files",
        "# interlinked-ignore: shellcheck -- \nrm $files",
        "/* interlinked-ignore: shellcheck -- */\nrm $files",
        "<!-- interlinked-ignore: shellcheck -->\nrm $files",
        "# interlinked-ignore: shell -- on purpose\nrm $files",
        "ls $a # interlinked-ignore: shellcheck -- on purpose\nrm $files",
        "\nrm $files\n# interlinked-ignore: shellcheck -- on purpose",
    ] {
        assert!(!covers_line_2(text), "{text}");
    }
}

#[test]
fn built_in_checks_obey_it() {
    let text = "// interlinked-ignore: placeholder_body -- waits for the API\n\
        fn a() { todo!() }\nfn b() { todo!() }\n";
    let lines: Vec<_> = found("placeholder_body", "a.rs", text).iter().map(|it| it.line).collect();
    assert_eq!(lines, [3]);
}
