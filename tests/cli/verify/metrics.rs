//! The table of functions.

use insta::assert_snapshot;
use serde_json::json;

use super::project;

const CART: &str = "\
def total(items):
    if not items:
        return 0
    for item in items:
        check(item)

def label(a, b, c):
    return a and b and c or None
";

#[test]
fn without_coverage_there_is_no_crap() {
    let world = project(&[("cart.py", CART), ("test_cart.py", "def test_total():\n    check()\n")]);
    assert_snapshot!(world.run("interlinked metrics", ""), @"
    exit 0
    --- stdout
    CRAP  COVERED  CYCLOMATIC  COGNITIVE  TOKENS  LINES  FUNCTION  PLACE
    -     -        4           2          18      2      label     cart.py:7
    -     -        3           2          21      5      total     cart.py:1
    2 of 2 functions; 2 without CRAP, as no fresh coverage report has them
    ");
    let report = world.run("interlinked metrics --include-tests --top 1 --json", "").json();
    assert_eq!((&report["total"], &report["functions"][0]["crap"]), (&json!(3), &json!(null)));
    assert_eq!(report["functions"].as_array().unwrap().len(), 1);
}

#[test]
fn a_fresh_report_gives_crap_and_a_stale_one_does_not() {
    let world = project(&[("cart.py", CART)]);
    let lines = "DA:1,1\nDA:2,1\nDA:3,1\nDA:4,0\nDA:5,0\nDA:7,1\nDA:8,1\n";
    world.write("lcov.info", format!("SF:cart.py\n{lines}end_of_record\n"));
    assert_snapshot!(world.run("interlinked metrics", ""), @"
    exit 0
    --- stdout
    CRAP  COVERED  CYCLOMATIC  COGNITIVE  TOKENS  LINES  FUNCTION  PLACE
    4.1   50%      3           2          21      5      total     cart.py:1
    4.0   100%     4           2          18      2      label     cart.py:7
    2 of 2 functions
    ");

    world.sh("touch -t 200001010000 lcov.info");
    assert_eq!(world.run("interlinked metrics --json", "").json()["with_coverage"], 0);
}
