//! Which checks run, what they print, and how `verify` exits.

use insta::assert_snapshot;
use serde_json::{Value, json};

use super::{found, project, stub, verify, with_lint};

const SWALLOWS: &str = "try { save() } catch {}\n";

#[test]
fn findings_fail_and_nothing_is_written_where_we_are_not_set_up() {
    let world = project(&[("a.js", &stub("total")), ("b.test.js", "\nit.only('adds', () => {})")]);
    assert_snapshot!(world.run("interlinked verify", ""), @"
    exit 1
    --- stdout
    a.js:1:1: warning [placeholder_body] `total` is only a placeholder
    b.test.js:2:1: warning [focused_tests] `adds` is focused, so the other tests do not run
    Ran focused_tests, placeholder_body, skipped_tests, syntax_error
    2 findings in 2 files
    ");
    assert_eq!(world.sh("git status --short --ignored"), "");
    world.sh("echo 'run()' | tee a.js > b.test.js");
    assert_eq!(verify(&world, ""), found(&[]));
}

#[test]
fn flags_and_settings_choose_the_checks() {
    let world =
        with_lint(project(&[("a.js", &(stub("total") + SWALLOWS)), ("b.lua", "BAD name\n")]));
    let [stub, swallowed, lint] =
        ["a.js:1 placeholder_body", "a.js:2 swallowed_error", "b.lua:1 lint"];
    assert_eq!(verify(&world, ""), found(&[stub, lint]));
    assert_eq!(verify(&world, "--all-checks"), found(&[stub, swallowed, lint]));
    assert_eq!(verify(&world, "--only swallowed_error,lint"), found(&[swallowed, lint]));
    assert_eq!(verify(&world, "--skip lint --skip tsc"), found(&[stub]));

    let checks =
        json!({ "placeholder_body": { "enabled": false }, "swallowed_error": { "enabled": true } });
    world.write(".interlinked/guard-rules.json", json!({ "quality_checks": checks }).to_string());
    assert_eq!(verify(&world, ""), found(&[swallowed, lint]));
    assert_eq!(verify(&world, "--all-checks"), found(&[swallowed, lint]));
    assert_snapshot!(world.run("interlinked verify --only focussed_tests", ""), @r#"
    exit 1
    --- stderr
    error: there is no check named "focussed_tests"
    hint: choose from focused_tests
    "#);
}

#[test]
fn what_could_not_be_checked_is_never_clean() {
    let world =
        with_lint(project(&[("a.js", "run()\n"), ("b.lua", "fine\n"), ("lint-is-broken", "")]));
    world.write("wide.js", b"\xff\xfer\0u\0n\0");
    world.write("deep.js", "(\n".repeat(3000) + "1" + &")\n".repeat(3000));
    assert_snapshot!(world.run("interlinked verify", ""), @"
    exit 3
    --- stdout
    NOT CHECKED deep.js: it is nested too deeply
    NOT CHECKED wide.js: it is UTF-16 or binary; save it as UTF-8, or add it to skip_paths
    NOT CHECKED lint: it failed: exit status 127
    Ran focused_tests, placeholder_body, skipped_tests, syntax_error
    0 findings in 1 file; 3 NOT CHECKED
    ");
    assert_snapshot!(world.run("interlinked verify --only shellcheck", ""), @"
    exit 3
    --- stdout
    NOT CHECKED shellcheck: no file here calls for it, or `quality_checks` has it off
    0 findings in 0 files; 1 NOT CHECKED
    ");
    assert_snapshot!(world.run("interlinked verify lint-is-broken", ""), @"
    exit 3
    --- stdout
    NOT CHECKED lint-is-broken: no check applies to any file, outside those ignored and in `skip_paths`
    0 findings in 0 files; 1 NOT CHECKED
    ");
}

#[test]
fn a_committed_command_is_not_run_until_it_is_trusted() {
    let lint = json!({ "command": "touch ran; true", "file_types": [".js"] });
    let rules = json!({ "quality_checks": { "lint": lint } }).to_string();
    let world = project(&[("a.js", "run()\n"), (".interlinked/guard-rules.json", &rules)]);
    assert_snapshot!(world.run("interlinked verify", ""), @"
    exit 3
    --- stdout
    NOT CHECKED quality_checks: .interlinked/guard-rules.json: quality_checks: committed, and it runs commands; inert until you run `interlinked trust`
    Ran focused_tests, placeholder_body, skipped_tests, syntax_error
    0 findings in 1 file; 1 NOT CHECKED
    ");
    assert!(!world.path("ran").exists());
    world.sh("interlinked trust");
    assert_eq!(verify(&world, ""), found(&[]));
    assert!(world.path("ran").exists());
}

#[test]
fn comments_and_the_suppressions_file_apply_to_every_check() {
    let lua = "-- interlinked-ignore: lint -- the API wants it\nBAD a\n-- interlinked-ignore: lint\nBAD b\n";
    let files = [
        ("old/x/a.js", &*stub("a")),
        ("app/[id].js", &stub("b")),
        ("new.js", &stub("c")),
        ("a.lua", lua),
    ];
    let world = with_lint(project(&files));
    let entries = "\u{feff}{ // Old code.\r\n\"$schema\": \"x\", \"version\": 1,\r\n\
        \"old/**\": {\"placeholder_body\": {\"reason\": \"frozen\", \"by\": \"cli\", \"at\": \"2026-01-02\"}},\r\n\
        \"./app/[id].js\": {\"placeholder_body\": {}}, \"new.js\": {\"lint\": {}, \"strong_typing\": {}},}";
    world.write(".interlinked/verify-suppressions.json", entries);
    assert_eq!(verify(&world, ""), found(&["a.lua:4 lint", "new.js:1 placeholder_body"]));
    let run = world.run("interlinked verify --json", "");
    assert_eq!(run.json()["suppressed"], 3);
    assert!(run.stderr.contains("checks that we do not have: strong_typing"), "{run}");

    world.write(".interlinked/verify-suppressions.json", r#"{"new.js": ["lint"]}"#);
    assert_snapshot!(world.scrub(&world.run("interlinked verify", "").to_string()), @r#"
    exit 1
    --- stderr
    error: cannot use /world/home/code/shop/.interlinked/verify-suppressions.json: "new.js" is not an object
    hint: nothing was checked; its form is {"src/old/**": {"skipped_tests": {"reason": "..."}}}
    "#);
}

#[test]
fn sarif_has_findings_and_gaps() {
    let world = with_lint(project(&[
        ("app/é #1.js", &stub("total")),
        ("b.lua", ""),
        ("lint-is-broken", ""),
    ]));
    let run = world.run("interlinked verify --sarif", "");
    assert_eq!(run.stdout, world.run("interlinked verify --format sarif", "").stdout);
    assert_eq!((run.code, &run.json()["version"]), (Some(1), &json!("2.1.0")));
    let log = &run.json()["runs"][0];
    let location = json!({
        "artifactLocation": { "uri": "app/%C3%A9%20%231.js", "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": 1, "startColumn": 1 },
    });
    let result = json!({
        "ruleId": "placeholder_body",
        "level": "warning",
        "message": { "text": "`total` is only a placeholder" },
        "locations": [{ "physicalLocation": location }],
    });
    assert_eq!(log["results"], json!([result]));
    assert_eq!(log["tool"]["driver"]["rules"][0]["id"], "placeholder_body");
    assert_eq!(log["invocations"][0]["executionSuccessful"], false);
    let notice = &log["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"];
    assert!(notice.as_str().unwrap().starts_with("NOT CHECKED lint"), "{notice}");
}

#[test]
fn a_run_is_recorded_where_we_are_set_up() {
    let world = with_lint(project(&[("a.lua", "BAD a\n")]));
    verify(&world, "");
    let row: Value = serde_json::from_str(&world.read(".interlinked/verify-runs.jsonl")).unwrap();
    let fields = ["type", "row_version", "status", "checks"].map(|name| &row[name]);
    assert_eq!(json!(fields), json!(["verify_run", 1, "findings", { "lint": 1 }]));
}

#[test]
fn names_from_a_project_stay_text() {
    let world = project(&[("a\n\u{1b}[2J.js", "it.only('\u{1b}]0;x\u{7}', () => {})")]);
    for line in ["verify", "adopt --dry-run", "metrics --include-tests"] {
        let run = world.run(&format!("interlinked {line}"), "");
        assert!(!run.stdout.is_empty() && !run.stdout.contains(['\u{1b}', '\u{7}']), "{run:?}");
    }
}
