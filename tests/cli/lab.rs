//! `data lab`.

use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::support::{bash, hook, world};

const FOLDERS: &str = "--corpus ../corpus --out ../forms";

fn lab(world: &World, arguments: &str) -> Value {
    serde_json::from_str(&world.sh(&format!("interlinked --json data lab {arguments}"))).unwrap()
}

#[test]
fn a_generated_corpus_is_repeatable_verifies_and_has_the_fields_of_real_rows() {
    let world = world();
    assert_eq!(lab(&world, "generate --out ../corpus --records 100")["records"], 100);
    lab(&world, "generate --out ../again --records 100");
    world.sh("cmp ../corpus/activity.jsonl ../again/activity.jsonl");
    world.sh("INTERLINKED_DATA_DIR=$PWD/../corpus interlinked audit verify");

    world.sh("interlinked enable --client claude");
    hook(&world, "claude-code", "PreToolUse", bash("make"));
    let fields = |log: &str| {
        let row = world.sh(&format!("grep -m 1 guard_allow {log}/activity.jsonl"));
        let row: Value = serde_json::from_str(&row).unwrap();
        row.as_object().unwrap().keys().cloned().collect::<Vec<_>>()
    };
    assert_eq!(fields("../corpus"), fields(".interlinked"));
}

#[test]
fn every_form_finds_the_same_rows_and_a_difference_fails() {
    let world = world();
    lab(&world, "generate --out ../corpus --records 100");
    let before = world.sh("cksum ../corpus/*");
    let benchmark =
        lab(&world, &format!("benchmark {FOLDERS} --query PostToolUse --repetitions 1"));
    assert_eq!((&benchmark["agree"], &benchmark["built"]["records"]), (&json!(true), &json!(100)));
    let expected: u64 =
        world.sh("grep -c PostToolUse ../corpus/activity.jsonl").trim().parse().unwrap();
    let found = benchmark["terms"][0]["found"].as_array().unwrap();
    assert!(found.len() >= 4 && found.iter().all(|engine| engine["hits"] == expected));
    assert_eq!(world.sh("cksum ../corpus/*"), before);

    world.sh("echo '{\"text\":\"PostToolUse\"}' >> ../forms/gzip/activity.jsonl");
    let run = world.run(
        &format!("interlinked data lab search {FOLDERS} --query PostToolUse || echo failed"),
        "",
    );
    assert!(run.stdout.ends_with("They DISAGREE.\nfailed\n"), "{}", run.stdout);
}

#[test]
fn a_snapshot_is_plain_and_no_folder_is_written_over() {
    let world = world();
    world.write(".interlinked/archive/activity-0001.jsonl", "{\"n\":1}\n");
    world.write(".interlinked/activity.jsonl", "{\"n\":2}\n");
    world.write(".interlinked/logs/latency.jsonl", "{\"n\":3}\n");
    world.sh("gzip .interlinked/archive/*");
    assert_eq!(lab(&world, "snapshot --out ../corpus")["records"], 3);
    assert_eq!(world.read("../corpus/activity.jsonl"), "{\"n\":1}\n{\"n\":2}\n");
    assert_eq!(lab(&world, &format!("build {FOLDERS}"))["records"], 3);
    for arguments in ["generate", "snapshot", "build --corpus ../corpus"] {
        let run = world.run(&format!("interlinked data lab {arguments} --out src"), "");
        assert!(run.stderr.contains("src is not empty"), "{arguments}: {}", run.stderr);
    }
}

#[test]
#[ignore = "needs rg"]
fn rg_finds_the_same_rows_for_every_kind_of_term() {
    let world = world();
    let sources = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/shell");
    lab(&world, &format!("generate --out ../corpus --records 1000 --sources '{sources}'"));
    let benchmark = lab(&world, &format!("benchmark {FOLDERS} --terms 1 --repetitions 1"));
    let terms = benchmark["terms"].as_array().unwrap();
    assert!(terms.len() >= 12, "{terms:?}");
    assert!(terms.iter().all(|term| term["agree"] == true && term["found"][4]["engine"] == "rg"));
}
