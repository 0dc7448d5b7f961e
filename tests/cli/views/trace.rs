use serde_json::json;

use super::{busy, pick, refusal, report, write_rows};
use crate::authorship_support::project;

const TOLD: &str = "at session agent summary verdict rule outcome files";

#[test]
fn a_trace_tells_the_same_story_elsewhere_and_imports_once() {
    let (here, there) = (busy(), project());
    let rows = here.read(".interlinked/activity.jsonl").lines().count();
    here.sh("interlinked trace export --output ~/trace.json");
    assert_eq!(
        report(&here, "trace import ~/trace.json"),
        json!({ "imported": 0, "skipped": rows })
    );
    assert!(!here.read("~/trace.json").contains("tool_input"));

    there.write("one.json", here.read("~/trace.json"));
    there.write(
        "lines.jsonl",
        format!(
            "\u{feff}{}",
            here.sh("interlinked trace export --format jsonl").replace('\n', "\r\n")
        ),
    );
    assert_eq!(
        report(&there, "trace import lines.jsonl"),
        json!({ "imported": rows, "skipped": 0 })
    );
    assert_eq!(report(&there, "trace import one.json"), json!({ "imported": 0, "skipped": rows }));
    let story = |world| pick(&report(world, "activity")["steps"], TOLD);
    assert_eq!(story(&there), story(&here));
    assert_eq!(report(&there, "data sessions --origin production")["total"], 0);
    assert_eq!(report(&here, "trace export --agent codex")["spans"], json!([]));
    assert!(
        refusal(&here, "trace export -o .interlinked/activity.jsonl").contains("among the logs")
    );
}

#[test]
fn an_import_is_redacted_and_takes_all_or_nothing() {
    let world = project();
    let attributes =
        json!({ "summary": "DB_PASSWORD=hunter2hunter2 make", "hash": "forged", "ts": "x" });
    let span = json!({ "name": "tool_use", "timestamp": "2026-03-04T09:00:00Z", "attributes": attributes });
    for (text, problem) in [
        (format!("{span}\n{{\"name\": \"x\"}}\n"), "span 2 is invalid: missing field `timestamp`"),
        (format!("{span}\n\n{{cut\n"), "line 3 is not JSON"),
        (
            json!({ "format": "interlinked-trace", "version": 2, "spans": [span] }).to_string(),
            "version 2",
        ),
        ("3".into(), "span 1 is invalid"),
        (span.to_string().replace("tool_use", ""), "span 1 has an empty name"),
    ] {
        world.write("trace", text);
        assert!(refusal(&world, "trace import trace").contains(problem), "{problem}");
    }
    assert!(!world.path(".interlinked/activity.jsonl").exists());

    world.write("trace", format!("{:#}", json!([span, span])));
    assert_eq!(report(&world, "trace import trace")["imported"], 2);
    let log = world.read(".interlinked/activity.jsonl");
    assert!(log.contains("DB_PASSWORD=[REDACTED] make") && !log.contains("forged"), "{log}");
}

#[test]
fn old_imported_rows_hide_no_recent_ones() {
    let world = busy();
    let span = json!({ "name": "notification", "timestamp": "2020-03-04T09:00:00Z" });
    world.write("~/trace", format!("{span}\n").repeat(1100));
    world.sh("interlinked trace import ~/trace");
    assert!(world.sh("interlinked activity --since 1h").contains("git reset --hard"));
    assert!(world.sh("interlinked logs --since 1h").contains("git reset --hard"));
    assert!(world.sh("interlinked activity").contains("git reset --hard"));
}

#[test]
fn imported_rows_are_not_what_status_calls_recent() {
    let world = busy();
    let span =
        json!({ "name": "guard_block", "trace_id": "far", "timestamp": "2020-03-04T09:00:00Z" });
    world.write("~/trace", format!("{span}\n").repeat(5));
    let status = world.sh("interlinked trace import ~/trace; interlinked status");
    assert!(status.contains("git reset --hard") && !status.contains("2020-03"), "{status}");
}

#[test]
fn an_export_redacts_what_was_stored_bare() {
    let world = project();
    world.write(".interlinked/config.json", r#"{"pii_opt_in":["email"]}"#);
    let summary = "DB_PASSWORD=hunter2hunter2 mail wren@shop.io";
    let row = json!({ "ts": "2026-03-04T09:00:00Z", "type": "tool_use", "summary": summary });
    write_rows(&world, "activity", json!([row]));
    let spans = report(&world, "trace export")["spans"].take();
    assert_eq!(spans[0]["attributes"]["summary"], "DB_PASSWORD=[REDACTED] mail [REDACTED]");
}
