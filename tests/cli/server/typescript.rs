//! Each route and tool, as the TypeScript client sends it and with the fields that it reads.

use serde_json::{Value, json};

use super::{Site, each};

on_both! {
    every_tool_answers
    events_come_alone_and_again_in_a_batch
}

fn every_tool_answers(site: Site) {
    let server = site.serve("");
    let client = server.stranger();
    let workspace = client.get("/api/workspaces").ok()["workspaces"][0].take();
    assert!(workspace["id"].as_str().unwrap().starts_with("ws_"));
    let call = |tool, mut args: Value| {
        (args["workspace_key"], args["project_key"]) = ("main".into(), "main".into());
        client.with(json!({ "workspace_id": workspace["id"] })).call(tool, args)
    };
    let (wren, first) =
        (|| json!({ "agent_name": "wren" }), json!({ "task_id": 1, "agent_name": "wren" }));

    assert_eq!(call("health_check", json!({}))["version"], env!("CARGO_PKG_VERSION"));
    let start = || call("get_started", json!({ "name": "wren", "program": "interlinked-cli" }));
    assert_eq!(
        (&start()["agent"]["is_new"], &start()["agent"]["reclaimed"]),
        (&json!(true), &json!(true))
    );
    assert_eq!(start()["workspace"]["name"], "main");
    let agent = &call("list_agents", json!({}))["agents"][0];
    assert_eq!([&agent["name"], &agent["role"], &agent["status"]], ["wren", "agent", "working"]);
    assert!(agent["last_active_ts"].is_string());

    let new = json!({ "title": "Seed", "creator_name": "lark", "assignee_name": "wren", "priority": "high" });
    assert_eq!(call("create_task", new)["task"]["creator_name"], "lark");
    let query =
        json!({ "status": "open", "assignee_name": "wren", "priority": "high", "limit": 5 });
    assert_eq!(each(&call("list_tasks", query)["tasks"], "title"), json!(["Seed"]));
    call("claim_task", first);
    assert_eq!(call("get_work_context", wren())["tasks"][0]["status"], "in_progress");
    call(
        "update_task_status",
        json!({ "task_id": 1, "agent_name": "wren", "status": "completed" }),
    );
    assert_eq!(call("get_task", json!({ "task_id": 1 }))["task"]["status"], "completed");

    call("send_message", json!({ "sender_name": "lark", "to": ["wren"], "body_md": "one" }));
    call("send_message", json!({ "to": ["wren"], "body_md": "two", "importance": "urgent" }));
    let unread = call("has_unread_messages", json!({}));
    assert_eq!(
        (&unread["unread_count"], unread["oldest_unread_at"].is_string()),
        (&json!(2), true)
    );
    let unread = &client.post("/api/auto-coordinate", wren()).ok()["unread"];
    assert_eq!((&unread["total"], each(&unread["urgent"], "preview")), (&json!(2), json!(["two"])));
    let inbox =
        call("fetch_inbox", json!({ "agent_name": "wren", "unread_only": true, "limit": 9 }));
    assert_eq!(each(&inbox["messages"], "from"), json!(["lark", "terminal"]));
    assert_eq!(inbox["messages"][0]["recipients"], json!(["wren"]));
    assert_eq!(call("has_unread_messages", wren())["has_unread"], false);

    let file =
        |name| json!({ "agent_name": name, "paths": ["/srv/shop/a.ts"], "ttl_seconds": 300 });
    assert_eq!(call("file_reservation_paths", file("wren"))["conflicts"], json!([]));
    assert_eq!(call("file_reservation_paths", file("lark"))["ok"], false);
    let held = || call("list_file_reservations", json!({ "brief": true }))["reservations"].take();
    assert_eq!([&held()[0]["agent_name"], &held()[0]["path_pattern"]], ["wren", "/srv/shop/a.ts"]);
    call("release_file_reservations", file("wren"));
    assert_eq!(held(), json!([]));

    call(
        "push_checkpoint_to_git",
        json!({ "checkpoint_id": 7, "commit_sha": "abc", "branch_name": "main" }),
    );
    assert_eq!(call("get_git_context", json!({}))["latest_checkpoint"]["commit_sha"], "abc");
    assert_eq!(client.try_call("no_such_tool", json!({})).failure(), "404 not_found");
    assert_eq!(client.try_call("mark_unread", json!({ "ids": "all" })).failure(), "400 invalid");
}

fn events_come_alone_and_again_in_a_batch(site: Site) {
    let server = site.serve("");
    let client = server.stranger().with(json!({ "workspace_key": "main", "project_key": "main" }));
    let event = |kind: &str| {
        json!({
            "agent_name": "wren", "event_type": kind, "tool_name": "Bash", "session_id": "s-71",
            "tool_input_summary": "make seed", "occurred_at": "2026-03-04T09:15:02.120Z",
            "hook_event": "PreToolUse", "tool_input_json": r#"{"command":"make seed"}"#, "tokens_input": 7,
        })
    };
    client.post("/api/hooks/lifecycle", event("session_start")).ok();
    client.post("/api/hooks/activity", event("tool_use_start")).ok();
    let mut stop = event("guard_block");
    (stop["guard_decision"], stop["guard_rule_id"]) = ("block".into(), "shop-no-seed".into());
    let id = client.get("/api/workspaces").ok()["workspaces"][0]["id"].take();
    let batch = json!([event("session_start"), event("tool_use_start"), stop]);
    assert_eq!(client.with(json!({ "workspace_uuid": id })).ingest(batch), [1, 2]);

    let recent = client.get("/admin/recent?limit=2").ok();
    assert_eq!((&recent["workspace_id"], &recent["count"]), (&id, &json!(2)));
    let fields = ["session_id", "hook_event", "tool_name", "decision", "rule_id", "created_at"];
    assert_eq!(
        fields.map(|field| &recent["events"][0][field]),
        ["s-71", "PreToolUse", "Bash", "block", "shop-no-seed", "2026-03-04T09:15:02.12Z"]
    );
    let feed =
        |name| client.call("query_activity_feed", json!({ "agent_name": name }))["events"].take();
    assert_eq!(
        each(&feed("wren"), "event_type"),
        json!(["guard_block", "tool_use_start", "session_start"])
    );
    assert_eq!(feed("lark"), json!([]));
    let row = &client.call("get_evidence", json!({ "id": "1" }))["row"];
    assert_eq!(
        (&row["tool_input"]["command"], &row["tokens"]["input"]),
        (&json!("make seed"), &json!(7))
    );
}
