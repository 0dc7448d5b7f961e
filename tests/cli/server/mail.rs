use serde_json::{Value, json};

use super::{Site, each};

on_both! {
    a_poll_brings_mail_until_it_is_delivered
    a_repeated_request_gets_its_first_answer
    a_handoff_passes_tasks_and_frees_files
}

fn a_poll_brings_mail_until_it_is_delivered(site: Site) {
    let (_server, ada, bo) = site.team();
    let sent =
        ada.call("send_message", json!({ "to": ["one", "two", "three"], "body_md": "pull" }));
    assert_eq!(sent["warnings"][0], "no agent is named one, so the message waits");
    let agents = json!([{ "name": "two", "client": "codex", "status": "waiting" }, { "name": "one" }, { "name": "\0" }]);
    let daemon = bo.with(json!({ "agents": agents, "machine": "laptop" }));
    let mail =
        |delivered: Value| each(&daemon.poll(json!({ "delivered": delivered }))["mail"], "to");
    assert_eq!([mail(json!([])), mail(json!([]))], [json!(["one", "two"]), json!(["one", "two"])]);
    let read = json!({ "to": "two", "id": 2, "read_at": "2026-01-01T00:00:00Z" });
    assert_eq!(mail(json!([{ "to": "one", "id": 1 }, read])), json!([]));

    let unread =
        |name| each(&bo.call("peek_inbox", json!({ "agent_name": name }))["messages"], "id");
    assert_eq!([unread("one"), unread("two")], [json!([1]), json!([])]);
    bo.call("mark_unread", json!({ "agent_name": "two", "ids": [1, 2] }));
    assert_eq!(mail(json!([])), json!(["two"]));
    let seen = &ada.call("get_work_context", json!({ "agent_name": "two" }))["agent"];
    assert_eq!(
        ["owner", "client", "machine", "status"].map(|it| &seen[it]),
        ["bo", "codex", "laptop", "waiting"]
    );
}

fn a_repeated_request_gets_its_first_answer(site: Site) {
    let (server, ada, bo) = site.team();
    let writes = [
        ("create_task", json!({ "title": "Work" })),
        ("claim_task", json!({ "task_id": 1 })),
        ("update_task_status", json!({ "task_id": 1, "status": "open" })),
        ("claim_task", json!({ "task_id": 1 })),
        ("send_message", json!({ "to": ["ada"], "body_md": "note" })),
        ("fetch_inbox", json!({})),
        ("file_reservation_paths", json!({ "paths": ["x"] })),
        ("release_file_reservations", json!({})),
        ("handoff", json!({ "to": "bo" })),
        ("file_reservation_paths", json!({ "paths": ["y"] })),
    ];
    let write = |url: &str, at: usize| {
        ada.at(url)
            .with(json!({ "request_id": at.to_string() }))
            .call(writes[at].0, writes[at].1.clone())
    };
    let first: Vec<_> = (0..writes.len()).map(|at| write(&server.url, at)).collect();
    assert_eq!(first[5]["messages"][0]["body_md"], "note");
    drop(server);

    let server = site.serve("--auth");
    let bo = bo.at(&server.url);
    let state = || {
        ["list_tasks", "list_changes", "list_file_reservations"].map(|it| bo.call(it, json!({})))
    };
    let before = state();
    for at in (0..writes.len()).rev() {
        assert_eq!(write(&server.url, at), first[at]);
        assert_eq!(state(), before, "{:?}", writes[at]);
    }
    assert_eq!(
        bo.with(json!({ "request_id": "0" })).call("create_task", writes[0].1.clone())["task"]["id"],
        2
    );
}

fn a_handoff_passes_tasks_and_frees_files(site: Site) {
    let (_server, ada, bo) = site.team();
    ada.call("create_task", json!({ "title": "Login", "assignee_name": "ada" }));
    ada.call("file_reservation_paths", json!({ "paths": ["earlier.ts", "src/login.ts"] }));
    ada.call("release_file_reservations", json!({ "paths": ["earlier.ts"] }));
    ada.call("set_work_context", json!({ "summary": "The form is done." }));
    ada.call("handoff", json!({ "to": "bo", "include_files": true }));
    insta::allow_duplicates! {
        insta::assert_snapshot!(bo.call("fetch_inbox", json!({}))["messages"][0]["body_md"].as_str().unwrap(), @r"
        Handoff from ada to bo.
        Tasks that are now yours:
        - 1 (open): Login
        The form is done.
        Files it has released:
        - earlier.ts
        - src/login.ts
        ");
    }
    assert_eq!(bo.call("file_reservation_paths", json!({ "paths": ["src"] }))["ok"], true);
    assert_eq!(ada.try_call("claim_task", json!({ "task_id": 1 })).failure(), "409 claimed");
    assert_eq!(ada.call("count_tasks", json!({}))["open"], 1);
}
