//! `data search`, `scan`, `show`, `index`, `catalog`, `status` and `health`.

use std::os::unix::fs::PermissionsExt;

use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::support::{bash, hook, world};

fn data(world: &World, arguments: &str) -> Value {
    serde_json::from_str(&world.sh(&format!("interlinked --json data {arguments}"))).unwrap()
}

fn summaries(world: &World, arguments: &str) -> String {
    let page = data(world, arguments);
    let records = page["records"].as_array().unwrap().iter();
    records.map(|record| record["summary"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn write(world: &World, name: &str, rows: &[Value]) {
    world.write(
        &format!(".interlinked/{name}"),
        rows.iter().map(|row| format!("{row}\n")).collect::<String>(),
    );
}

/// What the TypeScript tool leaves: an archive, rotations, other logs, and one it does not know.
fn inherited() -> World {
    let world = world();
    let at = |minute: u32| format!("2026-03-04T09:{minute:02}:00Z");
    let session = "0b1c2d3e-0000-4000-8000-000000000001";
    let a = json!({ "ts": at(1), "type": "tool_use", "summary": "a", "agent": "claude", "session": session,
        "tool": "Edit", "tool_use_id": "call-9", "tool_input": { "file_path": world.path("src/app.ts") } });
    write(&world, "archive/activity-0001.jsonl", &[a]);
    let e = json!({ "ts": at(5), "type": "guard_block", "summary": "e", "agent": "wren", "session": "s-7",
        "guard_decision": "block", "guard_rule_id": "shop-no-seed", "guard_reason": "say \"no\"\nto café" });
    write(&world, "activity.jsonl", &[e]);
    write(
        &world,
        "logs/latency.jsonl.2",
        &[json!({ "ts": at(2), "summary": "b", "session_id": "s-71" })],
    );
    write(
        &world,
        "logs/latency.jsonl.1",
        &[json!({ "ts": at(4), "summary": "d", "model": "m-1" })],
    );
    let c = json!({ "ts": at(3), "summary": "c", "provider": "claude-code", "capture": { "origin": "test" },
        "checks": [{ "id": "typescript", "file": "src/app.ts" }] });
    write(&world, "check-results.jsonl", &[c]);
    world.write(
        ".interlinked/my notes/ü.jsonl",
        "\u{feff}{\"summary\": \"z\", \"x\": \"caf\\u00e9\"}\r\n\r\n",
    );
    world.sh("gzip .interlinked/archive/activity-0001.jsonl .interlinked/logs/latency.jsonl.2");
    world
}

#[test]
fn every_filter_gives_the_same_with_and_without_the_index() {
    let world = inherited();
    let cases = [
        ("", "e d c b a z"),
        ("--offset 1 --limit 2", "d c"),
        ("--no-archives", "e c z"),
        ("--source latency,check-results", "d c b"),
        ("--category unknown", "z"),
        ("--session 0b1c2d3e", "a"),
        ("--session s-7", "e"),
        ("--actor WREN", "e"),
        ("--provider claude", "c a"),
        ("--model m-1", "d"),
        ("--tool edit --call call-9", "a"),
        ("--file ./src/app.ts", "c a"),
        ("--file src", "c a"),
        ("--file app.ts", ""),
        ("--check typescript --origin test", "c"),
        ("--kind guard_block --decision deny --rule shop-no-seed", "e"),
        ("--since 2026-03-04T09:02Z --until 2026-03-04T09:04Z", "d c b"),
        ("café", "e z"),
        ("-i CAFÉ", "e z"),
        ("CAFÉ", ""),
        ("'\"no\"\nto'", "e"),
        ("guard_reason", ""),
    ];
    let check = |verb: &str| {
        for (flags, expected) in cases {
            assert_eq!(summaries(&world, &format!("{verb} {flags}")), expected, "{verb} {flags}");
        }
    };
    check("scan");
    assert_eq!(data(&world, "index")["inserted"], 6);
    check("search");
    for (flags, expected) in cases.iter().filter(|case| !case.0.contains("--limit")) {
        let count = data(&world, &format!("search --count {flags}"));
        assert_eq!(count["count"], expected.split_whitespace().count(), "{flags}");
        assert_eq!(count["coverage"]["index_problem"], Value::Null);
    }
    assert_eq!(summaries(&world, "search --fts 'CAF* NOT say'"), "z");
}

#[test]
fn what_a_hook_records_is_found_at_once_and_shown_by_its_id() {
    let world = world();
    world.sh("interlinked enable --client claude");
    hook(&world, "claude-code", "PreToolUse", bash("make one"));
    data(&world, "index");
    hook(&world, "claude-code", "PreToolUse", bash("make \x1b[2Jtwo"));
    assert_eq!(data(&world, "status")["state"], "behind");
    let printed = world.sh("interlinked data search two --kind tool_use_start");
    assert!(printed.contains(r"tool_use_start  Bash  make \u{1b}[2Jtwo"), "{printed}");

    let hit = &data(&world, "search one --raw --limit 1")["records"][0];
    let shown = data(&world, &format!("show {}", hit["id"]));
    let sum = world.sh("sed -n 2p .interlinked/activity.jsonl | tr -d '\\n' | sha256sum");
    assert_eq!((&shown["sha256"], &shown["raw"]), (&json!(sum[..64]), &hit["raw"]));
    assert_eq!(shown["chain_hash_valid"], true);

    world.sh("sed -i 's/make one/make uno/' .interlinked/activity.jsonl");
    assert!(
        world
            .run(&format!("interlinked data show {}", hit["id"]), "")
            .stderr
            .contains("no readable record")
    );
    let edited = &data(&world, "search uno")["records"][0]["id"];
    assert_eq!(data(&world, &format!("show {edited}"))["chain_hash_valid"], false);

    let index = world.path(".interlinked/search-index/index.sqlite3");
    assert_eq!(index.metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn a_budget_takes_the_newest_rows_and_says_so() {
    let world = world();
    let rows: Vec<_> =
        (0..5).map(|n| json!({ "summary": n.to_string(), "pad": " ".repeat(400_000) })).collect();
    write(&world, "activity.jsonl", &rows);
    for (budget, expected, limit) in [
        ("--max-records 3", "4 3 2", json!("records")),
        ("--max-mb 1", "4 3", json!("bytes")),
        ("--max-records 5", "4 3 2 1 0", Value::Null),
    ] {
        assert_eq!(summaries(&world, &format!("scan {budget}")), expected);
        let coverage = &data(&world, &format!("scan {budget}"))["coverage"];
        assert_eq!(
            (&coverage["limited_by"], &coverage["complete"]),
            (&limit, &json!(limit.is_null()))
        );
    }
    let run = world.run("interlinked data scan 0 --max-mb 1", "");
    assert!(run.stdout.contains("in what was read") && run.stderr.contains("--max-mb ran out"));

    let first = data(&world, "index --max-records 2");
    assert_eq!((&first["inserted"], &first["complete"]), (&json!(2), &json!(false)));
    assert_eq!(summaries(&world, "search 3"), "3");
}

#[test]
fn damage_is_named_and_hides_no_other_row() {
    let world = inherited();
    world.sh("cd .interlinked && printf '{\"summary\":\"torn caf\\n\\377 caf\\n[\"caf\"]\\n{\"summary\":\"last caf\"}' >> activity.jsonl");
    world.sh("cd .interlinked && truncate -s -6 archive/*.gz && ln -s /etc/passwd link.jsonl && mkfifo pipe.jsonl");
    for _ in 0..2 {
        let page = data(&world, "search caf --source activity");
        assert_eq!(page["records"].as_array().unwrap().len(), 2);
        let coverage = &page["coverage"];
        assert_eq!((&coverage["bad_rows"], &coverage["complete"]), (&json!(3), &json!(false)));
        assert_eq!(coverage["unreadable"].as_array().unwrap().len(), 3, "{coverage}");
        assert!(world.run("interlinked data index", "").stdout.contains("cannot be decompressed"));
    }
    let health = world.sh("interlinked data health");
    for problem in [
        "DAMAGED",
        "is cut short",
        "is not UTF-8",
        "is not a JSON object",
        "symlink",
        "activity-0001",
    ] {
        assert!(health.contains(problem), "{problem} in {health}");
    }
}

#[test]
fn catalog_and_health_tell_recorded_from_not_recorded() {
    let world = inherited();
    assert_eq!(
        world.sh("interlinked data catalog --short").trim(),
        "activity\ncheck-results\nlatency\nmy notes/ü"
    );
    let of = |report: &str, name: &str| {
        data(&world, report)["sources"]
            .as_array()
            .unwrap()
            .iter()
            .find(|s| s["name"] == name)
            .unwrap()
            .clone()
    };
    let files = of("catalog", "latency")["files"].clone();
    assert_eq!(
        [&files[0]["path"], &files[1]["path"]],
        ["logs/latency.jsonl.2.gz", "logs/latency.jsonl.1"]
    );
    assert_eq!(of("health", "costs")["state"], "not_recorded");
    assert_eq!(of("health", "latency")["state"], "unsupported");
    world.sh("interlinked enable --client claude");
    assert_eq!(of("health", "activity")["state"], "recorded");
    world.sh("interlinked disable");
    assert_eq!(of("health", "activity")["state"], "disabled");
    assert_eq!(data(&world, "search --source costs")["coverage"]["not_recorded"], json!(["costs"]));
}

#[test]
fn an_index_that_came_with_the_clone_is_not_believed() {
    let world = inherited();
    data(&world, "index");
    assert!(!world.sh("git status --porcelain -uall").contains("search-index"));
    world.sh("chmod 644 .interlinked/*/*.sqlite3 && git add -f .interlinked/*/*.sqlite3");
    let problem = &data(&world, "search --count café")["coverage"]["index_problem"];
    assert!(problem.as_str().unwrap().contains("git tracks it"));
    assert!(world.run("interlinked data index", "").stderr.contains("git rm"));
}

#[test]
fn mistakes_get_a_next_step_and_an_empty_project_stays_empty() {
    let world = world();
    for (arguments, hint) in [
        ("search --source activty", "data catalog"),
        ("search --until soon", "give --until something like"),
        ("search --since 1d --until 2d", "counts back"),
        ("search --fts 'a.b ('", "double quotes"),
        ("show xyz", "hexadecimal"),
    ] {
        let run = world.run(&format!("interlinked data {arguments}"), "");
        assert!(run.stdout.is_empty() && run.stderr.contains(hint), "{arguments}: {}", run.stderr);
    }
    for verb in ["search x", "scan x", "index", "status", "catalog"] {
        assert!(
            world.sh(&format!("interlinked data {verb}")).contains("Nothing is recorded"),
            "{verb}"
        );
    }
    assert!(!world.path(".interlinked").exists());
}

/// Commands are built only when named, which must not cost the help its descriptions.
#[test]
fn help_describes_commands_that_were_not_named() {
    let world = world();
    assert!(world.sh("interlinked --help").contains("Guard this project"));
    for line in ["interlinked data --help", "interlinked help data"] {
        let help = world.sh(line);
        assert!(
            help.contains("Print one record in full") && help.contains("Usage: interlinked data")
        );
    }
}
