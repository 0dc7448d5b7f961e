use interlinked_model::text::sha256_hex;
use serde_json::json;

use super::{busy, pick, refusal, report, write_rows};
use crate::authorship_support::{play, project};
use crate::support::world;

#[test]
fn stops_failures_and_the_old_log_are_grouped() {
    let world = busy();
    play(&world, "b ls missing-22\nb? git checkout .");
    let old = json!({ "ts": "2020-01-01T00:00:00Z", "kind": "harness_caught", "check_id": "tsc",
                      "agent_source": "codex", "file": "a.ts" });
    write_rows(&world, "recurrences", json!([old, old, old, { "kind": "outcome_marker" }]));
    let list = |flags| {
        let listed = report(&world, &format!("recurrence list {flags}"));
        pick(&listed["rows"], "signature count distinct_sessions")
    };
    let expected = json!([
        ["harness_caught:tsc:codex", 3, 0],
        ["harness_caught:git.discard:claude-code", 2, 2],
        ["tool_failure:Bash:ls: cannot access N No such file or directory", 2, 2],
        ["harness_caught:secret.reveal:claude-code", 1, 1],
    ]);
    assert_eq!(list(""), expected);
    assert_eq!(list("--since 1h --top 1"), json!([expected[1]]));
    assert_eq!(list("--kind tool_failure"), json!([expected[2]]));
    assert_eq!(list("--agent-source codex"), json!([expected[0]]));
    assert_eq!(list("--check-id secret.reveal"), json!([expected[3]]));

    let detail = report(&world, "recurrence detail git.discard");
    assert_eq!(
        pick(&detail["occurrences"], "message"),
        json!([["git reset --hard"], ["git checkout ."]])
    );
    assert!(refusal(&world, "recurrence detail harness").contains("3 signatures start with"));
    assert!(refusal(&world, "recurrence propose other").contains("no recurrence has"));
}

#[test]
fn the_rule_proposed_for_a_flagged_mistake_stops_it() {
    let world = project();
    world.sh("interlinked recurrence flag 'make seed' --message 'wiped it' --file Makefile");
    let listed = report(&world, "recurrence list");
    assert_eq!(
        pick(&listed["rows"], "signature sample_files"),
        json!([["harness_missed:make seed", ["Makefile"]]])
    );
    let rule = report(&world, "recurrence propose 'make seed'")["rule"].take();
    world.write(".interlinked/guard-rules.json", json!({ "rules": [rule] }).to_string());
    play(&world, "a? make  seed\na echo 'make seed'");
}

#[test]
fn a_scan_records_each_finding_once_and_keeps_the_latest_inventory() {
    let world = project();
    let key = ["AKIA", "Q7RT2M4XZ9WB5KPD"].concat();
    world.write("src/keys.ts", format!("\nconst id = '{key}';\n"));
    world.write("legacy/old.ts", ["<".repeat(7), "=".repeat(7), ">".repeat(7)].join("\n"));
    let found = report(&world, "recurrence scan")["scan"]["findings"].take();
    let expected =
        json!([["legacy/old.ts", 1, "files.conflict-markers"], ["src/keys.ts", 2, "secret.write"]]);
    assert_eq!(pick(&found, "file line check_id"), expected);
    assert_eq!(report(&world, "data recurrence-inventory")["availability"], "not-recorded");

    world.sh("interlinked recurrence scan --record && rm legacy/old.ts");
    world.sh("interlinked recurrence scan --record && interlinked recurrence scan --record --root legacy");
    assert_eq!(pick(&report(&world, "recurrence list")["rows"], "count"), json!([[1], [1]]));
    let scopes = report(&world, "data recurrence-inventory")["scopes"].take();
    assert_eq!(
        pick(&scopes, "scope findings"),
        json!([["legacy", []], ["the project folder", [found[1]]]])
    );
    assert!(!world.read(".interlinked/activity.jsonl").contains(&key));
}

#[test]
fn the_typescript_tools_inventory_counts_only_while_it_is_the_latest() {
    let world = world();
    let receipt = |id| json!({ "kind": "scan", "scope_id": "x", "scan_id": id, "findings": 1 });
    let finding = json!({ "file": "a.ts", "line": 3, "check_id": "any", "text": "let a: any" });
    let state = format!(".interlinked/capture/state/{}.json", sha256_hex(b"recurrence-scan:x"));
    world.write(&state, json!({ "scan_id": "1", "findings": [finding] }).to_string());
    write_rows(&world, "recurrence-scans", json!([receipt("1")]));
    assert!(world.sh("interlinked data recurrence-inventory").contains("a.ts:3  any  let a: any"));
    write_rows(&world, "recurrence-scans", json!([receipt("1"), receipt("2")]));
    assert!(world.sh("interlinked data recurrence-inventory").contains("list is unavailable"));
}
