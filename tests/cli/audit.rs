use insta::assert_snapshot;
use interlinked_evidence::{GENESIS, Row};
use interlinked_model::text::sha256_hex;
use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::logs::LOG;
use crate::rotation::{COMPACT, append, with_rows};
use crate::support::world;

const FIRST_ARCHIVE: &str = ".interlinked/archive/activity-0001.jsonl.gz";

/// Each failure as `cause file:line`, once the exit code is checked to agree.
fn failures(world: &World, flags: &str) -> Vec<String> {
    let run = world.run(&format!("interlinked audit verify --json {flags}"), "");
    let audit = run.json();
    assert_eq!(run.code, Some(i32::from(audit["valid"] == false)));
    let name =
        |bad: &Value| format!("{} {}:{}", bad["cause"], bad["file"], bad["line"]).replace('"', "");
    audit["failures"].as_array().unwrap().iter().map(name).collect()
}

fn edit(world: &World, change: impl FnOnce(&mut Vec<String>)) {
    let mut lines = world.read(LOG).lines().map(String::from).collect();
    change(&mut lines);
    world.write(LOG, lines.join("\n") + "\n");
}

/// A verdict as the TypeScript tool chains it, and its hash.
fn theirs(previous: &str) -> (String, String) {
    let mut row = json!({ "type": "guard_block", "agent": "wren", "previousHash": previous });
    let hash = serde_json::from_value::<Row>(row.clone()).unwrap().computed_hash();
    row["hash"] = hash.clone().into();
    (row.to_string(), hash)
}

#[test]
fn each_kind_of_change_fails_at_its_line() {
    let world = with_rows(6);
    let intact = world.read(LOG);
    type Change = fn(&mut Vec<String>);
    let cases: [(Change, &[&str]); 11] = [
        (|_| {}, &[]),
        (|rows| rows.iter_mut().for_each(|row| row.push_str("\r\n")), &[]),
        (|rows| rows[2] = rows[2].replace(r#":"2""#, r#":"x""#), &["hash_mismatch 3"]),
        (|rows| drop(rows.remove(2)), &["broken_link 3"]),
        (|rows| drop(rows.remove(0)), &["broken_link 1"]),
        (|rows| rows.insert(2, rows[1].clone()), &["broken_link 3"]),
        (|rows| rows.swap(2, 3), &["broken_link 3", "broken_link 4", "broken_link 5"]),
        (|rows| rows.insert(2, r#"{"type":"tool_use"}"#.into()), &["unchained 3"]),
        (|rows| rows.insert(2, r#"{"type":"to"#.into()), &["malformed 3"]),
        (|rows| rows[5].insert(0, '#'), &["malformed 6"]),
        (|rows| rows.extend(rows.clone()), &["restarted 7"]),
    ];
    for (change, expected) in cases {
        world.write(LOG, &intact);
        edit(&world, change);
        let found = failures(&world, "");
        let found: Vec<_> = found.iter().map(|bad| bad.replace("activity.jsonl:", "")).collect();
        assert_eq!(found, expected);
    }
}

#[test]
fn a_torn_row_is_reported_and_breaks_nothing() {
    let world = with_rows(2);
    let torn = || world.run("interlinked audit verify --json", "").json()["torn_row_count"].take();
    world.sh(&format!(r#"printf '{{"type":"caf\303' >> {LOG}"#));
    assert_eq!((failures(&world, ""), torn()), (vec![], json!(1)));
    world.sh(&format!(r#"printf '\n{{"ty' >> {LOG}"#));
    append(&world, 2..4, 0);
    world.sh(COMPACT);
    assert_eq!((failures(&world, ""), torn()), (vec![], json!(2)));
}

#[test]
fn archives_are_checked_and_missed() {
    let cases = [
        (format!("rm {FIRST_ARCHIVE}"), "missing_file archive/activity-0001.jsonl.gz:1"),
        ("rm -r .interlinked/archive".into(), "broken_link activity.jsonl:1"),
        (format!("rm {LOG}"), "missing_file activity.jsonl:1"),
        (
            format!("echo junk > {FIRST_ARCHIVE}"),
            "unreadable_file archive/activity-0001.jsonl.gz:1",
        ),
        (
            format!("gzip -dc {FIRST_ARCHIVE} | sed 2d | gzip > x; mv x {FIRST_ARCHIVE}"),
            "broken_link archive/activity-0001.jsonl.gz:2",
        ),
    ];
    for (change, expected) in cases {
        let world = with_rows(5);
        world.sh(COMPACT);
        append(&world, 5..9, 0);
        world.sh(&format!("{COMPACT}; {change}"));
        assert_eq!(failures(&world, ""), [expected], "{change}");
    }
}

#[test]
fn the_typescript_tools_rows_have_a_looser_rule_until_ours_begin() {
    let world = world();
    let (first, hash) = theirs(GENESIS);
    let unchained = r#"{"type":"guard_warn"}"#;
    // JavaScript has cut an emoji in half, and hashes the half as its escape.
    let halved = format!(r#"{{"previousHash":"{GENESIS}","summary":"\ud83d","type":"session_end""#);
    let halved = format!(r#"{halved},"hash":"{}"}}"#, sha256_hex(format!("{halved}}}").as_bytes()));
    let archived = [&first, unchained, &theirs(&hash).0, ""].join("\n");
    let segment = json!({ "seq": 1, "file": "activity-0001.jsonl.gz", "bytes": archived.len() });
    world.write(".interlinked/archive/manifest.json", json!({ "segments": [segment] }).to_string());
    world.run(&format!("gzip > {FIRST_ARCHIVE}"), archived);
    world.write(LOG, [&first, &halved, unchained, ""].join("\n"));
    append(&world, 0..2, 0);
    let audit = world.run("interlinked audit verify --json", "").json();
    let counts = ["total_events", "legacy_events", "chained_events", "unchained_guard_events"];
    assert_eq!(
        (&audit["valid"], counts.map(|name| &audit[name])),
        (&json!(true), [8, 6, 6, 2].map(Value::from).each_ref())
    );

    let show = format!("interlinked data show --json {}", sha256_hex(halved.as_bytes()));
    assert_eq!(world.run(&show, "").json()["chain_hash_valid"], true);

    edit(&world, |rows| rows.extend([unchained.into(), first]));
    assert_eq!(failures(&world, ""), ["unchained activity.jsonl:6", "restarted activity.jsonl:7"]);
}

#[test]
fn a_checkpoint_starts_a_new_verdict_and_leaves_the_old() {
    let world = with_rows(3);
    edit(&world, |rows| rows[1] = rows[1].replace(r#":"1""#, r#":"x""#));
    assert_snapshot!(world.run("interlinked audit verify", ""), @r"
    exit 1
    --- stdout
    The chain is BROKEN: 1 failure.
      activity.jsonl, line 2, offset 296: the row does not match its hash
    For details, run: interlinked data audit diagnose
    ");
    assert!(world.run("interlinked data audit diagnose", "").stdout.contains("the row was edited"));

    let made =
        world.run("interlinked data audit checkpoint --json --reason 'password=hush'", "").json();
    assert_eq!(
        (&made["reason"], &made["earlier_failures"]),
        (&json!("password=[REDACTED]"), &json!(1))
    );
    let from = format!("--checkpoint {}", made["id"].as_str().unwrap());
    append(&world, 3..6, 0);
    world.sh(&format!("{COMPACT}; interlinked data audit verify {from}"));
    assert_eq!(failures(&world, ""), ["hash_mismatch archive/activity-0001.jsonl.gz:2"]);
    append(&world, 6..9, 0);
    edit(&world, |rows| drop(rows.remove(1)));
    assert_eq!(failures(&world, &from), ["broken_link activity.jsonl:2"]);

    let unknown = world.run("interlinked audit verify --checkpoint 0123456789abcdef", "");
    assert!(unknown.code == Some(1) && unknown.stderr.contains(&from[13..]), "{unknown}");
}

#[test]
fn a_checkpoint_shows_that_the_end_was_cut_off() {
    let world = with_rows(3);
    let made = world.run("interlinked data audit checkpoint --json --reason release", "").json();
    edit(&world, |rows| rows.truncate(2));
    assert_eq!(failures(&world, ""), ["missing_checkpoint activity.jsonl:3"]);
    let from = format!("--checkpoint {}", made["id"].as_str().unwrap());
    assert_eq!(failures(&world, &from), ["missing_checkpoint activity.jsonl:1"]);
}
