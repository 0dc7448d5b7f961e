use serde_json::{Value, json};

use super::{Site, each};

on_both! {
    an_event_is_stored_once_for_each_sender
    no_event_can_block_those_behind_it
    the_dashboard_and_search_show_the_teams_events
}

fn an_event_is_stored_once_for_each_sender(site: Site) {
    let (_server, ada, bo) = site.team();
    let events = |ids: std::ops::Range<u32>| {
        ids.map(|id| json!({ "event_id": id, "summary": id.to_string() })).collect()
    };
    assert_eq!(ada.ingest(events(0..123)), [123, 0]);
    assert_eq!(ada.ingest(events(100..1100)), [977, 23]);
    assert_eq!(ada.ingest(json!([{ "event_id": "twice" }, { "event_id": "twice" }])), [1, 1]);
    assert_eq!(ada.ingest(json!([])), [0, 0]);
    assert_eq!(bo.ingest(json!([{ "event_id": 0, "user": "ada" }])), [1, 0]);

    let recent = bo.get("/admin/recent?limit=1000").ok()["events"].take();
    assert_eq!([&recent[0]["user"], &recent[1]["user"]], ["bo", "ada"]);
    let in_order: Vec<Value> = (102..1100).rev().map(|id| id.to_string().into()).collect();
    assert_eq!(each(&recent, "tool_input_summary").as_array().unwrap()[2..], in_order);
    assert_eq!(bo.get("/admin/recent?limit=1001").failure(), "400 invalid");
}

fn no_event_can_block_those_behind_it(site: Site) {
    let (_server, ada, _) = site.team();
    let key = site.token("ada");
    let mut wide = json!({ "summary": "wide" });
    (0..40).for_each(|at| wide[format!("field-{at}")] = "word ".repeat(3000).into());
    let odd = json!({ "agent": "\0", "type": 7, "ts": [], "session": {}, "tokens": { "input": u64::MAX } });
    assert_eq!(ada.ingest(json!([{}, odd, wide, { "prompt": format!("use {key}") }])), [4, 0]);
    let cut_in_half = r#"{"events":[{"summary":"half \ud83d"}]}"#;
    assert_eq!(
        ada.send("POST", "/api/hooks/activity/batch", cut_in_half).unwrap().ok()["accepted"],
        1
    );

    assert_eq!(ada.get("/admin/recent").ok()["count"], 5);
    let row = &ada.call("get_evidence", json!({ "id": "3" }))["row"];
    assert_eq!(
        (&row["summary"], &row["user"], &row["field-0"]),
        (&json!("wide"), &json!("ada"), &Value::Null)
    );
    assert!(site.dump().contains("use [") && !site.dump().contains(&key));
}

fn the_dashboard_and_search_show_the_teams_events(site: Site) {
    let (server, ada, bo) = site.team();
    site.add("cy", "lab");
    let call = |session, kind| {
        json!({ "agent": "claude-code", "session": session, "type": kind, "tool": "Edit", "tool_use_id": "c",
                "cwd": format!("/{session}"), "files_modified": [format!("/{session}/src/app.ts")],
                "summary": "Fix the Login", "tokens": { "output": 5 } })
    };
    let log_in = |user| {
        let reply =
            server.stranger().form("/login", &[("user", user), ("password", super::PASSWORD)]);
        server
            .stranger()
            .with_header("cookie", reply.header("set-cookie").split(';').next().unwrap())
    };
    let browser = log_in("bo");
    let ask = |what: &str| browser.get(&format!("/w/shop/api/{what}")).ok();
    ada.ingest(json!([call("a", "tool_use_start"), call("a", "tool_use")]));
    let revision = ask("status")["revision"].take();
    assert_eq!(each(&ask("sessions")["sessions"], "agent"), json!(["ada/claude-code"]));

    bo.ingest(json!([call("b", "tool_use")]));
    assert_ne!(ask("status")["revision"], revision);
    let totals = &ask("overview")["totals"];
    assert_eq!([&totals["sessions"], &totals["calls"], &totals["files"]], [2, 2, 1]);
    assert_eq!(
        each(&ask("search?q=login")["hits"], "agent"),
        json!(["bo/claude-code", "ada/claude-code"])
    );
    let id = ask("session?id=b")["steps"][0]["records"][0].take();
    assert_eq!(ask(&format!("record?id={}", id.as_str().unwrap()))["user"], "bo");

    let page = bo.call(
        "search_evidence",
        json!({ "text": "LOGIN", "file": "src", "limit": 1, "offset": 1 }),
    );
    assert_eq!((each(&page["records"], "user"), &page["next_offset"]), (json!(["ada"]), &json!(2)));

    assert_eq!(log_in("cy").get("/w/shop/api/sessions").status, 404);
    assert_eq!(browser.get("/api/workspaces").status, 401);
    browser.form("/logout", &[]);
    assert_eq!(browser.get("/w/shop/api/sessions").status, 401);
}

#[test]
fn a_feed_that_was_not_read_to_its_end_says_so() {
    let site = Site::sqlite();
    let (_server, ada, _) = site.team();
    ada.ingest(json!([{ "agent": "early" }]));
    let feed = || ada.call("query_activity_feed", json!({ "agent_name": "early" }));
    assert_eq!(feed().as_object().unwrap().len(), 1);
    site.sql(
        "WITH RECURSIVE ids (id) AS (SELECT 2 UNION ALL SELECT id + 1 FROM ids WHERE id <= 51000)
         INSERT INTO events SELECT workspaces.id, ids.id, ids.id, '{}' FROM workspaces, ids",
    );
    let warning = "Only the latest 50051 events were searched.";
    assert_eq!(feed(), json!({ "events": [], "warnings": [warning] }));
}
