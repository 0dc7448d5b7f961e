//! `adopt`, and the floor that it leaves.

use insta::assert_snapshot;
use interlinked_testkit::World;
use serde_json::json;

use super::{found, project, stub, verify, with_lint};

const FLOOR: &str = ".interlinked/findings-floor.ndjson";

/// What `adopt` added, tightened, kept unchecked and refused.
#[track_caller]
fn adopt(world: &World, arguments: &str) -> [u64; 4] {
    let report = world.run(&format!("interlinked adopt --json {arguments}"), "").json();
    let [added, tightened, unjudged] =
        ["added", "tightened", "unjudged"].map(|it| report[it].as_u64().unwrap());
    [added, tightened, unjudged, report["refused"].as_array().unwrap().len() as u64]
}

#[test]
fn the_floor_is_a_file_to_commit_and_holds_back_what_was_there() {
    let world = project(&[("a.js", &stub("total"))]);
    assert_eq!(adopt(&world, "--dry-run"), [1, 0, 0, 0]);
    assert!(!world.path(".interlinked").exists());
    assert_snapshot!(world.run("interlinked adopt", ""), @"
    exit 0
    --- stdout
    The floor holds 1 finding: 1 added, 0 tightened, 0 refused
    Commit .interlinked/findings-floor.ndjson
    ");
    assert_snapshot!(world.read(FLOOR), @r#"
    {"version":1,"written_by":"interlinked adopt"}
    {"adopted":"focused_tests"}
    {"adopted":"placeholder_body"}
    {"adopted":"skipped_tests"}
    {"adopted":"syntax_error"}
    {"file":"a.js","check":"placeholder_body","severity":"warning","message":"`total` is only a placeholder","text":"61a0d80c"}
    "#);
    assert_eq!(world.sh("git status --short -uall"), format!("?? {FLOOR}\n"));
    assert_snapshot!(world.run("interlinked verify", ""), @"
    exit 0
    --- stdout
    Ran focused_tests, placeholder_body, skipped_tests, syntax_error
    0 findings in 1 file; 1 held back by the floor
    ");
    assert_eq!(verify(&world, "--no-floor"), found(&["a.js:1 placeholder_body"]));
}

#[test]
fn it_survives_moved_lines_and_files_and_names_the_new_one_of_two_alike() {
    let world = with_lint(project(&[("a.lua", "x = BAD name\nBAD since line 1\n")]));
    adopt(&world, "");
    world.write("a.lua", "\ny = BAD name\n  x  =  BAD name\nBAD since line 3\n");
    assert_eq!(verify(&world, ""), found(&["a.lua:2 lint"]));

    world.write("a.lua", "x = BAD name\n");
    world.sh("cp a.lua copy.lua");
    assert_eq!(verify(&world, ""), found(&["copy.lua:1 lint"]));
    world.sh("rm a.lua");
    assert_eq!(verify(&world, ""), found(&[]));
    assert_eq!(adopt(&world, ""), [0, 1, 0, 0]);
    assert!(world.read(FLOOR).contains("copy.lua") && !world.read(FLOOR).contains("a.lua"));
}

#[test]
fn it_only_tightens_and_impact_says_so() {
    let world = project(&[("a.js", &(stub("a") + &stub("b")))]);
    adopt(&world, "");
    world.write("a.js", stub("b") + &stub("c"));
    assert_snapshot!(world.run("interlinked adopt", ""), @"
    exit 0
    --- stdout
    refused a.js:2:1: warning [placeholder_body] `c` is only a placeholder
    The floor holds 1 finding: 0 added, 1 tightened, 1 refused
    Commit .interlinked/findings-floor.ndjson
    ");
    world.write("a.js", stub("a") + &stub("b") + &stub("c"));
    assert_eq!(verify(&world, ""), found(&["a.js:1 placeholder_body", "a.js:3 placeholder_body"]));
    let impact = world.sh("interlinked impact");
    assert!(impact.contains("2 folds: 1 tightened, 1 refused"), "{impact}");
    assert_snapshot!(world.run("interlinked adopt --add placeholder_body", ""), @"
    exit 1
    --- stderr
    error: the floor covers placeholder_body already, and only tightens
    hint: fix its new findings, or suppress each with `interlinked-ignore`
    ");
}

#[test]
fn a_clean_project_has_a_floor_too() {
    let world = project(&[("a.js", "run()\n")]);
    adopt(&world, "");
    world.write("a.js", stub("a"));
    assert_eq!(adopt(&world, ""), [0, 0, 0, 1]);
}

#[test]
fn what_was_not_looked_at_keeps_its_entries() {
    let world = with_lint(project(&[
        ("a.lua", "BAD a\n"),
        ("a.js", &stub("a")),
        ("b.js", &stub("b")),
        ("c.js", &stub("c")),
    ]));
    adopt(&world, "");
    let before = world.read(FLOOR);
    world.write("lint-is-broken", "");
    world.write("a.js", b"\xff\xfea\0");
    world.write("b.js", "function b( {\n");
    world.write(".interlinked/config.json", json!({ "skip_paths": ["c.js"] }).to_string());
    assert_eq!(adopt(&world, ""), [0, 0, 4, 1]);
    assert_eq!(world.run("interlinked adopt", "").code, Some(3));
    assert_eq!(world.read(FLOOR), before);
}

#[test]
fn a_check_that_it_never_covered_is_added_only_by_name() {
    let world =
        with_lint(project(&[("a.lua", "BAD a\n"), ("a.js", "run()\n"), ("lint-is-broken", "")]));
    assert_eq!(adopt(&world, ""), [0, 0, 0, 0]);
    world.sh("rm lint-is-broken");
    assert_eq!(adopt(&world, ""), [0, 0, 0, 1]);
    assert_eq!(adopt(&world, "--add lint"), [1, 0, 0, 0]);
    assert_eq!(verify(&world, ""), found(&[]));
}

#[test]
fn branches_that_fix_different_findings_merge() {
    let world = project(&[("a.js", &stub("a")), ("b.js", &stub("b")), ("c.js", &stub("c"))]);
    world.sh("interlinked adopt && git add -A && git commit -qm adopt && git branch other");
    world.sh("echo > a.js && interlinked adopt && git commit -qam a && git switch -q other");
    world
        .sh("echo > c.js && interlinked adopt && git commit -qam c && git merge -q --no-edit main");
    assert_eq!(adopt(&world, ""), [0, 0, 0, 0]);
    assert_eq!(world.read(FLOOR).matches("\"file\"").count(), 1);
}

#[test]
fn a_damaged_floor_is_named_and_left_alone() {
    let world = project(&[("a.js", &stub("a"))]);
    adopt(&world, "");
    let whole = world.read(FLOOR);
    for (text, cause) in [
        (whole.replacen('\n', "\n<<<<<<< HEAD\n", 1), "line 2 starts a merge conflict"),
        (whole.replace("\"version\":1", "\"version\":2"), "has version 2"),
        (whole.replace("\"file\"", "\"path\""), "missing field `file`"),
    ] {
        world.write(FLOOR, &text);
        for command in ["verify", "adopt"] {
            let run = world.run(&format!("interlinked {command}"), "");
            assert!(run.code == Some(1) && run.stderr.contains(cause), "{run}");
        }
        assert_eq!(world.read(FLOOR), text);
    }
    world.write(FLOOR, format!("\u{feff}{}", whole.replace('\n', "\r\n")));
    assert_eq!(verify(&world, ""), found(&[]));
}

#[test]
fn a_secret_in_a_message_is_not_committed() {
    let token = ["ghp", "Zx81Lq0Vb7Tn3Rk5Wm9Yc2Hd4Jf6Gs8Pa1Ue"].join("_");
    let world = with_lint(project(&[("a.lua", &format!("BAD {token}\n"))]));
    assert_eq!(adopt(&world, ""), [1, 0, 0, 0]);
    assert!(!world.read(FLOOR).contains(&token));
    assert_eq!(verify(&world, ""), found(&[]));
}

#[test]
fn it_says_when_git_would_ignore_the_floor() {
    let world = project(&[("a.js", &stub("a"))]);
    world.write(
        ".interlinked/.gitignore",
        "# Written by interlinked. Only team configuration belongs in git.\n*\n!config.json\n",
    );
    assert_eq!(world.run("interlinked adopt", "").stderr, "");
    assert_eq!(world.sh("git status --short -uall"), format!("?? {FLOOR}\n"));

    world.sh("echo .interlinked > .gitignore && echo > a.js");
    assert!(world.run("interlinked adopt", "").stderr.contains("git add -f"));
}
