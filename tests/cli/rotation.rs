use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::{Duration, Instant};

use insta::assert_snapshot;
use interlinked_evidence::{Log, Row};
use interlinked_testkit::World;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::logs::{LOG, logged};
use crate::support::{bash, hook, world};

pub const COMPACT: &str = "interlinked compact --keep-recent-mb 0";
const MANIFEST: &str = ".interlinked/archive/manifest.json";
const CURSOR: &str = ".interlinked/sync-state.json";

/// Appends chained rows whose summaries are their numbers, each with `padding` more bytes.
pub fn append(world: &World, numbers: std::ops::Range<usize>, padding: usize) {
    let row = |number: usize| {
        let fields = json!({ "summary": number.to_string(), "padding": "- ".repeat(padding / 2) });
        let fields = fields.as_object().unwrap().clone();
        Row::note("notification", Timestamp::UNIX_EPOCH, fields, &|_| None)
    };
    Log::new(&world.path(".interlinked")).append(numbers.map(row).collect()).unwrap();
}

pub fn with_rows(count: usize) -> World {
    let world = world();
    append(&world, 0..count, 0);
    world
}

/// The archives and the live file end to end, as `gzip` reads them.
pub fn whole(world: &World) -> String {
    world.sh(&format!("gzip -dc .interlinked/archive/activity-*.jsonl.gz; cat {LOG}"))
}

fn numbers(range: std::ops::Range<usize>) -> Vec<String> {
    range.map(|number| number.to_string()).collect()
}

fn read_json(world: &World, name: &str) -> Value {
    world.read(name).parse().unwrap()
}

#[test]
fn compact_keeps_every_byte_and_the_chain_goes_on() {
    let world = with_rows(10);
    let before = world.read(LOG);
    let planned = world.run(&format!("{COMPACT} --dry-run --json"), "").json();
    assert_eq!(world.sh("ls .interlinked"), "activity.jsonl\n");
    let done = world.run(&format!("{COMPACT} --json"), "").json();
    assert_eq!(done["logs"], planned["logs"]);
    assert_eq!(whole(&world), before);
    assert_eq!(world.read(LOG).lines().count(), 1);

    let listed = &read_json(&world, MANIFEST)["segments"][0];
    let gz_bytes =
        world.path(".interlinked/archive/activity-0001.jsonl.gz").metadata().unwrap().len();
    let expected = json!({
        "seq": 1, "file": "activity-0001.jsonl.gz", "bytes": before.len() - world.read(LOG).len(),
        "gz_bytes": gz_bytes, "records": 9, "created_at": listed["created_at"],
    });
    assert_eq!(*listed, expected);

    hook(&world, "codex", "PreToolUse", bash("ls"));
    world.sh(COMPACT);
    assert!(
        world.sh("interlinked audit verify").starts_with("The chain holds: 12 rows in 3 files")
    );
    assert_eq!(world.sh("git status --porcelain; find .interlinked -type f -perm /077"), "");
    let evidence = &world.run("interlinked status --json", "").json()["evidence"];
    let on_disk = world.sh(&format!("cat {LOG} .interlinked/archive/*.gz | wc -c"));
    assert_eq!((&evidence["bytes"], &evidence["archives"]), (&on_disk.parse().unwrap(), &json!(2)));
}

#[test]
fn logs_read_on_into_the_archives() {
    let world = world();
    append(&world, 0..150, 15_000);
    world.sh(COMPACT);
    append(&world, 150..155, 0);
    world.sh(COMPACT);
    assert!(read_json(&world, MANIFEST)["segments"][0]["members"].is_array());
    assert_eq!(logged(&world, "--limit 8", "summary"), numbers(147..155));
    assert_eq!(logged(&world, "--limit 999", "summary"), numbers(0..155));

    world.sh("cd .interlinked/archive; head -c 40 activity-0002.jsonl.gz > x; mv x activity-0002.jsonl.gz");
    let run = world.run("interlinked logs --limit 2 --raw", "");
    assert_eq!(run.stdout.lines().count(), 2);
    assert!(run.stderr.contains("in archive/activity-0002.jsonl.gz"), "{run}");
}

#[test]
fn follow_shows_each_row_once_across_a_rotation() {
    let world = with_rows(10);
    let mut command = world.command("interlinked");
    let following = command.args(["logs", "-f", "--raw", "--limit", "1"]).stdout(Stdio::piped());
    let mut child = following.spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut rows = lines.map(|line| line.unwrap().parse::<Value>().unwrap());
    let mut seen = vec![rows.next()];
    for number in 10..13 {
        world.sh("interlinked compact --keep-recent-mb 0.001");
        append(&world, number..number + 1, 0);
        seen.push(rows.next());
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    let seen: Vec<_> = seen.iter().flatten().map(|row| row["summary"].as_str().unwrap()).collect();
    assert_eq!(seen, numbers(9..13));
}

#[test]
fn rows_stay_live_until_a_server_has_them() {
    let world = with_rows(10);
    let three: usize = world.read(LOG).split_inclusive('\n').take(3).map(str::len).sum();
    let compact = |flags: &str| {
        let line = format!("INTERLINKED_SERVER_URL=https://example.com {COMPACT} --json {flags}");
        world.run(&line, "")
    };
    assert_eq!(compact("").json()["logs"][0]["reason"], "not_synced");

    world.write(CURSOR, json!({ "synced_through_bytes": 999_999 }).to_string());
    assert!(compact("").stderr.contains("the sync cursor is at byte 999999, beyond"));

    world
        .write(CURSOR, json!({ "synced_through_bytes": three + 7, "last_summary": 1 }).to_string());
    assert_eq!(compact("").json()["logs"][0]["archived_records"], 3);
    assert_eq!(read_json(&world, CURSOR), json!({ "synced_through_bytes": 7, "last_summary": 1 }));

    assert_eq!(compact("--all").json()["logs"][0]["archived_records"], 6);
    assert_eq!(read_json(&world, CURSOR)["synced_through_bytes"], 0);
}

/// Each case is a state in which a kill leaves the files, made by undoing the steps after it.
#[test]
fn an_interrupted_rotation_reads_right_and_is_settled() {
    let unswap = format!("mv ../old {LOG}");
    let cases = [
        ("before the archive", format!("{unswap}; rm .interlinked/archive/*.gz"), true),
        ("before the rename", unswap.clone(), true),
        ("in a copy of the folder", format!("cp ../old x; mv x {LOG}"), true),
        ("after the rename", "true".into(), false),
    ];
    for (case, undo, is_taken_back) in cases {
        let world = with_rows(10);
        let before = world.read(LOG);
        world.write(CURSOR, json!({ "synced_through_bytes": before.len() }).to_string());
        world.sh(&format!("ln {LOG} ../old; {COMPACT}"));
        let id = |name: &str| {
            let ino = world.sh(&format!("ls -i {name}"));
            json!({ "dev": "1", "ino": ino.split_whitespace().next() })
        };
        let mut manifest = read_json(&world, MANIFEST);
        manifest["segments"][0]["pending_live_drop"] = json!({
            "cut_bytes": manifest["segments"][0]["bytes"], "source": id("../old"),
            "replacement": id(LOG), "synced_before": before.len(),
            "synced_through_bytes": world.read(LOG).len(),
        });
        world.write(MANIFEST, manifest.to_string());
        world.sh(&undo);

        assert_eq!(logged(&world, "", "summary"), numbers(0..10), "{case}");
        world.sh("interlinked audit verify");
        let settled = world.run("interlinked compact --json", "").json();
        assert_eq!(settled["logs"][0]["recovered"], true, "{case}");
        assert_eq!(world.read(LOG) == before, is_taken_back, "{case}");
        assert_eq!(read_json(&world, CURSOR)["synced_through_bytes"], world.read(LOG).len());
        world.sh(COMPACT);
        assert_eq!(whole(&world), before, "{case}");
    }
}

#[test]
fn a_damaged_manifest_is_left_alone_and_a_missing_one_rebuilt() {
    let world = with_rows(5);
    world.sh(COMPACT);
    append(&world, 5..10, 0);
    let (before, listed) = (whole(&world), read_json(&world, MANIFEST));
    world.write(MANIFEST, "{\"segments\": [");
    let run = world.run(COMPACT, "");
    assert!(run.code == Some(1) && run.stderr.contains("move it aside"), "{run}");
    world.sh(&format!("rm {MANIFEST}; {COMPACT}; interlinked audit verify"));
    assert_eq!(read_json(&world, MANIFEST)["segments"][0]["bytes"], listed["segments"][0]["bytes"]);
    assert_eq!(whole(&world), before);
}

#[test]
fn a_link_in_the_archives_place_is_not_followed() {
    let world = with_rows(5);
    let run = world.run(&format!("mkdir ~/out; ln -s ~/out .interlinked/archive; {COMPACT}"), "");
    assert!(run.stderr.contains("is not a plain folder"), "{run}");
    assert_eq!((world.sh("ls -A ~/out").as_str(), world.read(LOG).lines().count()), ("", 5));
}

#[test]
fn a_sessions_end_starts_the_maintenance_that_was_configured() {
    let world = world();
    append(&world, 0..80, 15_000);
    let before = world.read(LOG);
    assert_snapshot!(world.run("interlinked data configure --compact-at-mb 1", ""), @r"
    exit 1
    --- stderr
    error: keep_live_mb (64) must be less than compact_at_mb (1)
    hint: nothing was changed; give other values
    ");
    world.sh("interlinked data configure --compact-at-mb 1 --keep-live-mb 0");
    assert!(world.sh("interlinked data maintain").contains("would move 79 rows"));
    world.sh("interlinked data maintain --execute");
    assert_eq!(world.read(LOG), before);

    // The hook answers while the maintenance that it started cannot even begin.
    world.sh("interlinked data configure --auto-compact on");
    let busy = fs::File::create(world.path(".interlinked/maintenance.lock")).unwrap();
    busy.lock().unwrap();
    assert_eq!(hook(&world, "codex", "SessionEnd", json!({})).code, Some(0));
    assert!(!world.path(MANIFEST).exists());
    busy.unlock().unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    while !world.path(MANIFEST).exists() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(10));
    }
    busy.lock().unwrap();
    assert_eq!(world.read(LOG).lines().count(), 1);
    assert!(whole(&world).starts_with(&before));
}

#[test]
fn maintain_indexes_a_batch_when_asked_or_configured() {
    let world = with_rows(5);
    let inserted = |flags: &str| {
        let line = format!("interlinked data maintain --json {flags}");
        world.run(&line, "").json()["indexed"]["inserted"].as_u64()
    };
    world.sh("interlinked data configure --index-records 3");
    assert_eq!([inserted("--execute"), inserted("--index")], [None, None]);
    assert_eq!(inserted("--execute --index"), Some(3));
    world.sh(&format!("interlinked data configure --auto-index on; {COMPACT}"));
    assert_eq!([inserted("--execute --no-index"), inserted("--execute")], [None, Some(2)]);
}

#[test]
fn maintenance_that_fails_unseen_shows_in_status() {
    let world = with_rows(1);
    let fault = || {
        world.run("interlinked status --json", "").json()["evidence"]["maintenance_fault"].take()
    };
    world.write(".interlinked/data.config.json", r#"{"auto_compcat": true}"#);
    assert_eq!(hook(&world, "codex", "SessionEnd", json!({})).code, Some(0));
    assert!(fault()["cause"].as_str().unwrap().contains("unknown field `auto_compcat`"));
    world.sh("rm .interlinked/data.config.json; interlinked data maintain --execute");
    assert_eq!(fault(), Value::Null);
}
