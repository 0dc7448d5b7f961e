use serde_json::json;

use super::{shop, stop};
use crate::checks::Session;

const UNVERIFIED: &str = "unverified_edits";

#[test]
fn an_edit_that_no_test_run_followed_is_mentioned_and_holds_nobody() {
    let said = |mode, last: &str| {
        let world = shop(mode);
        let session = Session::claude(&world);
        session.call("Bash", json!({ "command": "pytest" }), || ());
        session.edit("shop/cart.py", "n\n", "n + 1\n");
        session.call("Bash", json!({ "command": last }), || ());
        stop(&session, UNVERIFIED)
    };
    let nudge = "No test has run since the last change to shop/cart.py.";
    assert_eq!(said("strict", "grep pytest README.md"), (false, nudge.into()));
    assert_eq!(said("balanced", "python -m pytest -q").1, "");
    assert_eq!(said("lenient", "ls").1, "");
}

#[test]
fn a_language_without_tests_is_not_nudged() {
    let world = shop("balanced");
    let session = Session::claude(&world);
    session.edit("src/app.ts", "3000", "3001");
    assert_eq!(stop(&session, UNVERIFIED).1, "");
}

#[test]
fn the_sixth_uncommitted_code_file_calls_for_a_commit() {
    let world = shop("balanced");
    world.write("shop/theirs.py", "A = 1\n");
    let session = Session::claude(&world);
    session.shell("for n in 1 2 3 4 5; do echo A = $n > shop/c$n.py; done; echo x > notes.md");
    assert_eq!(stop(&session, "commit_cadence").1, "");
    session.prompt();
    session.shell("echo A = 6 > shop/c6.py");
    assert!(stop(&session, "commit_cadence").1.starts_with("6 code files"));
}
