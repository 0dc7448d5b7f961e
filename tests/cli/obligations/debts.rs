use insta::assert_snapshot;
use interlinked_testkit::World;
use serde_json::{Value, json};

use super::{CART, shell_refusal, shop, stop, under};
use crate::checks::Session;

const COMMIT: &str = "git commit -am discount";

/// Writes the report that a run would, with these hits from line 1 on.
fn measure(world: &World, hits: &[u32]) {
    let lines: String = hits.iter().zip(1..).map(|(n, line)| format!("DA:{line},{n}\n")).collect();
    world.write("lcov.info", format!("SF:shop/cart.py\n{lines}end_of_record\n"));
}

/// Adds lines 2 and 3.
fn discount(session: &Session) -> String {
    session.edit("shop/cart.py", "    return n\n", "    if n > 9:\n        n -= 1\n    return n\n")
}

fn debts(world: &World) -> Value {
    let status = world.run("interlinked metrics coverage status --json", "").json();
    status["debts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["lines"], it["reason"]]))
        .collect()
}

#[test]
fn balanced_opens_a_debt_in_silence_and_a_fresh_report_settles_it() {
    let world = shop("balanced");
    measure(&world, &[1, 1, 1, 1]);
    let session = Session::claude(&world);
    assert_eq!(under("coverage_debt", &discount(&session)), "");
    assert_eq!(debts(&world), json!([[[2, 3], "not measured since its last change"]]));
    assert_eq!(shell_refusal(&session, COMMIT), None);
    assert!(world.sh("interlinked data investigate --file shop").contains("coverage:shop/cart.py"));
    assert!(world.sh("interlinked impact").contains("1 open, 0 closed"));

    measure(&world, &[1, 1, 0, 1]);
    let (goes_on, said) = stop(&session, "coverage_debt");
    assert!(!goes_on);
    assert_snapshot!(said, @"New code is owed a test: shop/cart.py (no test runs line 3). Test it, then run the tests with coverage, as `interlinked metrics coverage warm` does.");
    measure(&world, &[1, 1, 1, 0]);
    assert_eq!(debts(&world), json!([]));
    assert_snapshot!(world.sh("interlinked metrics evidence status"), @"met  coverage:shop/cart.py  lcov.info");
}

#[test]
fn without_a_report_nothing_is_owed() {
    let world = shop("strict");
    let session = Session::claude(&world);
    discount(&session);
    assert_eq!(shell_refusal(&session, COMMIT), None);
    assert!(!world.path(".interlinked/obligations.jsonl").exists());
}

#[test]
fn a_debt_follows_its_lines_and_ends_with_them() {
    let world = shop("balanced");
    measure(&world, &[1, 1]);
    let session = Session::claude(&world);
    discount(&session);
    session.edit("shop/cart.py", "def", "# Prices.\ndef");
    assert_eq!(debts(&world)[0][0], json!([3, 4]));
    world.write("shop/cart.py", format!("import os\n{}", world.read("shop/cart.py")));
    assert_eq!(debts(&world)[0][0], json!([4, 5]));
    world.write("shop/cart.py", CART);
    assert_eq!(debts(&world), json!([]));
}

#[test]
fn strict_holds_back_only_the_commits_that_would_carry_a_debt() {
    let world = shop("strict");
    measure(&world, &[1, 1]);
    let session = Session::claude(&world);
    discount(&session);
    world.write("README.md", "more\n");
    assert_snapshot!(shell_refusal(&session, COMMIT).unwrap(), @"interlinked [coverage_debt] No test is known to run the new lines in shop/cart.py. Test them, then run `interlinked metrics coverage warm`, or `status` there after your own coverage run.");
    for (command, is_refused) in [
        ("git add -A && git commit -m x", true),
        ("cd shop && git commit -m x cart.py", true),
        ("git add README.md && git commit -m x", false),
        ("git commit -m x README.md", false),
        ("git add shop", false),
        ("echo git commit -a", false),
    ] {
        assert_eq!(shell_refusal(&session, command).is_some(), is_refused, "{command}");
    }
    assert!(stop(&session, "coverage_debt").0);

    world.write("lcov.info", "SF:shop/cart.py\nDA:2,1\n");
    assert_eq!(debts(&world)[0][1], "cannot read lcov.info: it is cut short");
    assert!(shell_refusal(&session, COMMIT).is_some());
    measure(&world, &[1, 1, 1, 1]);
    assert_eq!(debts(&world), json!([]));
    assert_eq!(shell_refusal(&session, COMMIT), None);
}

#[test]
fn a_damaged_ledger_is_not_an_empty_one_and_only_the_person_repairs_it() {
    let world = shop("strict");
    let session = Session::claude(&world);
    world.write(".interlinked/obligations.jsonl", "{\"op\": \"ope");
    assert!(shell_refusal(&session, COMMIT).unwrap().contains("What is owed is unknown"));
    assert_snapshot!(world.run("interlinked metrics evidence status", ""), @"
    exit 1
    --- stderr
    error: what is owed is unknown: in obligations.jsonl, the row on line 1 is cut short
    hint: mend that line, or set it aside with `interlinked harness coverage repair-history`
    ");
    let repair = "interlinked harness coverage repair-history";
    assert!(world.run(&format!("interlinked harness test '{repair}'"), "").stdout.contains("ask"));
    assert!(world.sh(repair).starts_with("Set aside line 1, which is cut short."));
    assert_eq!(shell_refusal(&session, COMMIT), None);
}

#[test]
fn warm_runs_the_tool_that_is_installed_and_status_runs_none() {
    let world = shop("balanced");
    world.sh("rm package.json && touch setup.cfg");
    let run = world.run("PATH=~/../bin $(command -v interlinked) metrics coverage warm", "");
    assert!(run.code == Some(1) && run.stderr.contains("no `coverage` script"), "{run}");

    let report = r"SF:shop/cart.py\nDA:1,1\nDA:2,0\nend_of_record\n";
    world.write(".venv/bin/coverage", format!("#!/bin/sh\nprintf '{report}' > lcov.info\n"));
    world.sh("chmod +x .venv/bin/coverage && interlinked metrics coverage status");
    assert!(!world.path("lcov.info").exists());
    assert_snapshot!(world.sh("cd shop && interlinked metrics coverage warm"), @"
    Ran: ./.venv/bin/coverage run -m pytest && ./.venv/bin/coverage xml
    lcov.info  lcov  1 of 2 lines run  0 of 1 files changed since
    No new line is owed a test.
    ");
}
