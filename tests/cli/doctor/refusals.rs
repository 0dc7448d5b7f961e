//! A refused call that ran anyway, played through the hook as a disobedient client would send it.

use interlinked_conformance::{Proof, Store};
use interlinked_testkit::World;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{checks, in_force, names};
use crate::support::{bash, hook, without_checks};

const DENIED: &str = "cat .env";
const ASKED: &str = "git push --force";
const LOG: &str = ".interlinked/activity.jsonl";

fn send(world: &World, runner: &str, event: &str, command: &str, id: Option<&str>) -> String {
    let mut call = bash(command);
    call["tool_use_id"] = json!(id);
    hook(world, runner, event, call).stdout
}

#[test]
fn only_a_result_that_belongs_to_a_refusal_counts() {
    let (before, after, failed) = ("PreToolUse", "PostToolUse", "PostToolUseFailure");
    let (a, b) = (Some("a"), Some("b"));
    let world = without_checks(in_force());
    for (runner, events, expected) in [
        ("claude-code", &[(before, DENIED, a), (after, DENIED, a)][..], "refusals"),
        ("claude-code", &[(before, DENIED, a), (failed, DENIED, a)], "refusals"),
        ("claude-code", &[(before, DENIED, a), (before, "ls", b), (after, "ls", b)], ""),
        ("claude-code", &[(before, ASKED, a), (after, ASKED, a)], ""),
        ("codex", &[(before, ASKED, a), (after, ASKED, a)], "refusals"),
        ("codex", &[(before, DENIED, None), (after, DENIED, None)], "refusals"),
        ("codex", &[(before, "ls", None), (before, DENIED, None), (after, "ls", None)], ""),
        ("codex", &[(after, DENIED, None), (before, DENIED, None)], ""),
    ] {
        world.write(LOG, "");
        for &(event, command, id) in events {
            send(&world, runner, event, command, id);
        }
        assert_eq!(names(&world, "fail"), expected, "{runner} {events:?}");
    }
}

#[test]
fn a_call_that_the_person_allowed_is_no_breach() {
    let world = without_checks(in_force());
    let refusal = send(&world, "codex", "PreToolUse", ASKED, None);
    world.sh(&format!("interlinked allow {}", &refusal.split_once(" allow ").unwrap().1[..8]));
    send(&world, "codex", "PreToolUse", ASKED, None);
    send(&world, "codex", "PostToolUse", ASKED, None);
    assert_eq!(names(&world, "fail"), "");
}

#[test]
fn a_breach_fails_until_the_client_is_proven_again() {
    let world = without_checks(in_force());
    let prove = |problems: &[&str]| {
        let proof = Proof {
            client: "codex".into(),
            client_version: "1.0.0".into(),
            hook_version: env!("CARGO_PKG_VERSION").into(),
            ran_at: Timestamp::now(),
            probes: Vec::new(),
            problems: problems.iter().map(ToString::to_string).collect(),
        };
        Store::of(&world.env().into_iter().collect()).unwrap().save(&proof).unwrap();
    };
    prove(&[]);
    send(&world, "codex", "PreToolUse", DENIED, Some("a"));
    send(&world, "codex", "PostToolUse", DENIED, Some("a"));
    let [breach] = &checks(&world, "fail")[..] else { panic!("one check must fail") };
    assert!(breach["message"].as_str().unwrap().ends_with(DENIED), "{breach}");
    assert_eq!(breach["fix"], "interlinked harness conformance --client codex");
    prove(&["it hung"]);
    assert_eq!(names(&world, "fail"), "refusals");
    assert!(names(&world, "warn").contains("conformance"));
    prove(&[]);
    assert_eq!(names(&world, "fail"), "");
    assert!(names(&world, "warn").contains("refusals"));
}

#[test]
fn reads_no_further_back_than_a_week_or_sixteen_megabytes() {
    let world = without_checks(in_force());
    send(&world, "codex", "PreToolUse", DENIED, Some("a"));
    send(&world, "codex", "PostToolUse", DENIED, Some("a"));
    let breach = world.read(LOG);
    let fails = |log: String| {
        world.write(LOG, log);
        world.run("interlinked doctor", "").code == Some(1)
    };
    let backdated = breach.lines().map(|line| {
        let mut row: Value = serde_json::from_str(line).unwrap();
        row["ts"] = "2001-01-01T00:00:00Z".into();
        format!("{row}\n")
    });
    let filler = format!("{}\n", json!({ "type": "other", "message": "x".repeat(1 << 20) }));
    assert!(fails(format!("{breach}not a row\n{filler}")));
    assert!(!fails(backdated.collect()));
    assert!(!fails(breach + &filler.repeat(18)));
}
