//! Views of single sources, most of which only the TypeScript tool has written.

use serde_json::json;

use super::{Running, busy, pick, refusal, report, write_rows};
use crate::support::world;

#[test]
fn a_source_that_nothing_wrote_is_not_recorded() {
    let world = world();
    let views = "data sessions,data files,data checks,data suggestions,data schema,\
        data recurrence-inventory,recurrence list,telemetry";
    for view in views.split(',') {
        assert_eq!(report(&world, view)["availability"], "not-recorded", "{view}");
        assert!(world.sh(&format!("interlinked {view}")).contains("recorded"), "{view}");
    }
    assert_eq!(
        report(&world, "query checks")["coverage"]["not_recorded"],
        json!(["check-results"])
    );
    assert!(!world.path(".interlinked").exists());
}

#[test]
fn checks_suggestions_and_fields_are_counted() {
    let world = world();
    let result = |session, checks| json!({ "session": session, "checks": checks });
    let (tsc, lint) = (json!({ "id": "tsc", "severity": "error" }), json!({ "id": "lint" }));
    let results = json!([result("s", json!([tsc, lint])), result("t", json!([tsc]))]);
    write_rows(&world, "check-results", results);
    let checks = |flags| {
        pick(
            &report(&world, &format!("data checks {flags}"))["rows"],
            "check observations sessions",
        )
    };
    assert_eq!(checks(""), json!([["tsc", 2, 2], ["lint", 1, 1]]));
    assert_eq!(checks("--check lint"), json!([["lint", 1, 1]]));
    assert_eq!(report(&world, "data checks --check other")["availability"], "available");

    let scored = |score, shown| json!({ "check": "naming", "score": score, "shown": shown });
    write_rows(&world, "suggestion-telemetry", json!([scored(0.25, false), scored(0.75, true)]));
    write_rows(&world, "suggestion-outcomes", json!([{ "check": "naming", "outcome": "absent" }]));
    assert_eq!(
        pick(
            &report(&world, "data suggestions")["rows"],
            "check candidates shown mean_score outcomes"
        ),
        json!([["naming", 2, 1, 0.5, { "absent": 1 }]])
    );

    let fields = pick(&report(&world, "data schema --source check-results")["rows"], "path types");
    assert!(
        fields.as_array().unwrap().contains(&json!(["checks[].id", { "string": 3 }])),
        "{fields}"
    );
}

#[test]
fn obligations_are_folded_strictly() {
    let world = world();
    assert!(!world.sh("interlinked data investigate --file src/app.ts").contains("Obligations"));
    let open = |kind| json!({ "op": "open", "kind": kind, "file": "src/app.ts", "contentHash": "new", "sessionId": "s" });
    let paid = |id, hash| json!({ "op": "discharge", "id": id, "forContentHash": hash });
    let ledger = json!([
        open("coverage"),
        open("mutation"),
        paid("coverage:src/app.ts", "new"),
        paid("mutation:src/app.ts", "old"),
    ]);
    write_rows(&world, "obligations", ledger);
    let owed =
        || report(&world, "data investigate --file src/app.ts")["file"]["obligations"].take();
    assert_eq!(pick(&owed()["open"], "id"), json!([["mutation:src/app.ts"]]));
    world.sh("echo '{\"op\": \"disch' >> .interlinked/obligations.jsonl");
    assert_eq!(owed()["availability"], "unavailable");
}

#[test]
fn query_filters_groups_and_says_what_it_read() {
    let world = busy();
    let blocks =
        report(&world, "query blocks --where 'summary~=RESET' --fields guard_rule_id,nothing");
    assert_eq!(blocks["rows"], json!([{ "guard_rule_id": "git.discard", "nothing": null }]));
    let verdicts = report(&world, "query guards --by guard_decision --limit 1");
    assert_eq!(pick(&verdicts["aggregate"], "key count"), json!([["allow", 4]]));
    let bounded = world.sh("interlinked query blocks --last 2");
    assert_eq!(
        bounded,
        "Nothing matches.\nFrom the last 2 rows (--max-records) of the live file, without archives.\n"
    );

    world.write("spend.log", "\u{feff}{\"m\":\"x\",\"n\":1}\r\nbad\r\n{\"m\":\"y\",\"n\":5}\r\n{\"m\":\"x\",\"n\":2}\r\n{\"m\":\"z\"}");
    let sums = report(&world, "query --file spend.log --by m --sum n");
    assert_eq!(pick(&sums["aggregate"], "key sum"), json!([["y", 5.0], ["x", 3.0], ["z", null]]));
    assert_eq!(sums["coverage"]["bad_rows"], 1);
    assert_eq!(world.sh("interlinked query spend.log --where 'n>=5' --short"), "-  y  5\n");

    assert!(refusal(&world, "query blocs").contains("there is no source or file"));
    assert!(refusal(&world, "query blocks --where tool").contains("as in tool=Bash"));
    assert!(refusal(&world, "query blocks --sum n").contains("--by"));
}

#[test]
fn telemetry_shows_and_follows_the_spool() {
    let world = world();
    let event = |decision| json!({ "ts": "2026-03-04T09:00:00Z", "kind": "hook_decision", "decision": decision });
    write_rows(&world, "offline-spool", json!([event("allow"), event("block")]));
    assert_eq!(report(&world, "telemetry --limit 1")["events"], json!([event("block")]));

    let mut follower = Running::start(&world, "telemetry -f --limit 1");
    assert!(follower.line().ends_with("block"));
    world.sh(&format!("echo '{}' >> .interlinked/offline-spool.jsonl", event("ask")));
    assert!(follower.line().ends_with("ask"));
    assert!(refusal(&world, "telemetry --spool nowhere").contains("there is no file nowhere"));
}

#[test]
fn a_later_source_adds_the_calls_that_the_first_lacks() {
    let world = world();
    let call = |field: &str, kind: &str, id: &str, minute: u8| {
        let ts = format!("2026-03-04T09:{minute:02}:00Z");
        json!({ "ts": ts, field: kind, "session": "s", "tool_use_id": id })
    };
    let hooked = [call("type", "tool_use_start", "a", 10), call("type", "session_end", "", 30)];
    write_rows(&world, "activity", json!(hooked));
    let copied = [("a", 10), ("b", 20)].map(|(id, at)| call("kind", "tool_event", id, at));
    write_rows(&world, "collection", json!(copied));
    let collected = [("before", 1), ("a", 5), ("another id of b", 20)];
    write_rows(
        &world,
        "timeline",
        json!(collected.map(|(id, at)| call("category", "tool_use", id, at))),
    );
    assert_eq!(
        pick(&report(&world, "data sessions")["rows"], "calls state"),
        json!([[3, "ended"]])
    );
}
