//! What a login reaches, and what it does not.

use serde_json::{Value, json};

use super::{Site, each};

on_both! {
    only_health_and_login_are_open
    a_member_of_one_workspace_learns_nothing_of_another
    nobody_acts_as_another_persons_agent
    a_silent_name_passes_on_without_its_mail
    a_new_member_gets_their_own_names_without_their_mail
    taking_access_away_holds_at_once
}

const ROUTES: &str = "GET /metrics, GET /api/workspaces, POST /api/ui/call, POST /api/poll, \
    POST /api/hooks/activity/batch, POST /api/hooks/activity, POST /api/hooks/lifecycle, \
    POST /api/auto-coordinate, GET /admin/recent, POST /mcp, GET /w/shop/api/status, GET /w/shop/app.js";

fn only_health_and_login_are_open(site: Site) {
    let (server, ada, _) = site.team();
    let metrics = server.client(&site.token("ada --metrics"));
    for (method, path) in ROUTES.split(", ").map(|route| route.split_once(' ').unwrap()) {
        let status = |client: &super::Client| client.send(method, path, "{}").unwrap().status;
        assert_eq!(
            [status(&server.stranger()), status(&server.client("ilk_0"))],
            [401, 401],
            "{path}"
        );
        assert_eq!(status(&metrics), if path == "/metrics" { 200 } else { 401 }, "{path}");
        assert_eq!(status(&ada) == 401, path == "/metrics" || path.starts_with("/w/"), "{path}");
    }
    for page in ["/", "/w/shop/", "/w/none/"] {
        assert_eq!(server.stranger().get(page).header("location"), "/login");
    }
    assert_eq!(server.stranger().get("/health").ok()["needs_login"], true);
}

fn a_member_of_one_workspace_learns_nothing_of_another(site: Site) {
    let (server, ada, _) = site.team();
    let cy = server.client(&site.add("cy", "lab"));
    let secret = json!({ "agent_name": "hush", "title": "hush", "to": ["hush"], "body_md": "hush",
                         "paths": ["hush"], "summary": "hush", "checkpoint_id": "hush", "commit_sha": "hush" });
    for tool in
        "create_task send_message file_reservation_paths set_work_context push_checkpoint_to_git"
            .split(' ')
    {
        ada.call(tool, secret.clone());
    }
    ada.ingest(json!([{ "event_id": "1", "summary": "hush" }]));

    let from_the_start = json!({ "cursor": { "revision": 0, "message": 0 } });
    let reads = "list_agents list_tasks list_file_reservations search_evidence query_activity_feed \
        get_git_context list_changes";
    for tool in reads.split(' ') {
        let mentions = |client: &super::Client| {
            client.call(tool, from_the_start.clone()).to_string().contains("hush")
        };
        assert_eq!((mentions(&ada), mentions(&cy)), (true, false), "{tool}");
    }
    assert_eq!(cy.try_call("get_task", json!({ "task_id": 1 })).failure(), "404 no_task");
    assert_eq!(cy.try_call("get_evidence", json!({ "id": "1" })).failure(), "404 not_found");
    assert_eq!(cy.call("get_work_context", secret.clone())["summary"], Value::Null);
    assert_eq!(cy.call("fetch_inbox", secret.clone())["messages"], json!([]));
    assert_eq!(cy.call("file_reservation_paths", secret.clone())["ok"], true);
    assert_eq!(
        cy.call("create_task", json!({ "title": "ours", "agent_name": "ada" }))["task"]["id"],
        1
    );
    assert_eq!(each(&cy.get("/api/workspaces").ok()["workspaces"], "name"), json!(["lab"]));

    let id = ada.get("/api/workspaces").ok()["workspaces"][0]["id"].take();
    let body = json!({ "tool": "list_tasks", "events": [] });
    for (method, path) in
        ROUTES.split(", ").skip(2).take(8).map(|route| route.split_once(' ').unwrap())
    {
        let answer = |name: &str| {
            let mut body = body.clone();
            body["workspace"] = name.into();
            let reply =
                cy.send(method, &format!("{path}?workspace={name}"), &body.to_string()).unwrap();
            (reply.status, reply.text.replace(name, "it"))
        };
        assert_eq!(answer("nowhere").0, 404, "{path}");
        assert_eq!(
            [answer("shop"), answer(id.as_str().unwrap())],
            [answer("nowhere"), answer("nowhere")]
        );
    }
}

fn nobody_acts_as_another_persons_agent(site: Site) {
    let (_server, ada, bo) = site.team();
    ada.call("get_started", json!({ "name": "claude-3f2a" }));
    bo.call("create_task", json!({ "title": "Work" }));
    let tools = "create_task claim_task update_task_status send_message fetch_inbox handoff get_started \
        file_reservation_paths release_file_reservations has_unread_messages set_work_context \
        peek_inbox mark_unread hand_off_work";
    for name in ["claude-3f2a", "claude-3f2a.91bc", "ada", "new@ada", "new@ada.91bc"] {
        for tool in tools.split(' ') {
            let to = if tool == "send_message" { json!(["bo"]) } else { json!("bo") };
            let args = json!({ "agent_name": name, "name": name, "from": name, "to": to, "title": "x", "task_id": 1,
                               "status": "open", "body_md": "x", "paths": ["x"], "summary": "x", "ids": [1], "context": "" });
            assert_eq!(bo.try_call(tool, args).failure(), "403 not_yours", "{tool} as {name}");
        }
        assert_eq!(bo.post("/api/auto-coordinate", json!({ "agent_name": name })).status, 403);
        ada.call("get_started", json!({ "name": name }));
    }
    let theft = json!({ "from": "claude-3f2a", "to": "bo", "context": "" });
    assert_eq!(bo.try_call("hand_off_work", theft).failure(), "403 not_yours");

    ada.call("send_message", json!({ "to": ["claude-3f2a"], "body_md": "private" }));
    let receipt = json!({ "to": "claude-3f2a", "id": 1, "read_at": "2026-01-01T00:00:00Z" });
    let polled = bo.poll(
        json!({ "agents": [{ "name": "claude-3f2a" }, { "name": "bo" }], "delivered": [receipt] }),
    );
    assert_eq!((&polled["mail"], &polled["refused"]), (&json!([]), &json!(["claude-3f2a"])));
    let changes = bo.call("list_changes", json!({ "cursor": { "revision": 0, "message": 0 } }));
    assert_eq!(changes["messages"], json!([]));
    assert_eq!(ada.call("has_unread_messages", json!({}))["unread_count"], 1);
}

fn a_silent_name_passes_on_without_its_mail(site: Site) {
    let (server, ada, bo) = site.team();
    let fetch = |name| json!({ "agent_name": name, "unread_only": false });
    for name in ["idle", "has-mail", "has-work"] {
        ada.call("send_message", json!({ "agent_name": name, "to": [name], "body_md": "private" }));
        ada.call("set_work_context", json!({ "agent_name": name, "summary": "old" }));
    }
    ada.call("fetch_inbox", fetch("idle"));
    ada.call("fetch_inbox", fetch("has-work"));
    ada.call("create_task", json!({ "title": "Work", "assignee_name": "has-work" }));
    drop(server);
    site.sql("UPDATE agents SET last_seen = last_seen - 8 * 86400000");

    let server = site.serve("--auth");
    let (ada, bo) = (ada.at(&server.url), bo.at(&server.url));
    assert_eq!(bo.try_call("fetch_inbox", fetch("has-mail")).status, 403);
    assert_eq!(bo.try_call("fetch_inbox", fetch("has-work")).status, 403);
    bo.call("mark_unread", json!({ "agent_name": "idle", "ids": [1] }));
    assert_eq!(bo.call("fetch_inbox", fetch("idle"))["messages"], json!([]));
    assert_eq!(bo.poll(json!({ "agents": [{ "name": "idle" }] }))["mail"], json!([]));
    assert_eq!(bo.call("get_work_context", fetch("idle"))["summary"], Value::Null);
    assert_eq!(ada.try_call("fetch_inbox", fetch("idle")).status, 403);
}

fn a_new_member_gets_their_own_names_without_their_mail(site: Site) {
    let (server, ada, _) = site.team();
    let fetch = |name| json!({ "agent_name": name, "unread_only": false });
    for name in ["ci", "lint@ci", "luci"] {
        ada.call("send_message", json!({ "agent_name": name, "to": [name], "body_md": "private" }));
    }
    let ci = server.client(&site.add("ci", "shop"));
    for name in ["ci", "lint@ci"] {
        assert_eq!(ci.call("fetch_inbox", fetch(name))["messages"], json!([]));
        assert_eq!(ada.try_call("fetch_inbox", fetch(name)).status, 403);
    }
    assert_eq!(ci.try_call("fetch_inbox", fetch("luci")).status, 403);
}

fn taking_access_away_holds_at_once(site: Site) {
    let (server, ada, bo) = site.team();
    site.admin("user join ada lab");
    let list = |client: &super::Client, workspace| {
        client.with(json!({ "workspace": workspace })).try_call("list_tasks", json!({})).status
    };
    let made = site.admin("token create ada --workspace lab --label ci --days 1");
    let ci = server.client(made["token"].as_str().unwrap());
    assert_eq!(
        [list(&ada, "shop"), list(&ada, ""), list(&ci, ""), list(&ci, "shop")],
        [200, 404, 200, 404]
    );
    assert_eq!(each(&site.admin("token list")["tokens"], "workspace"), json!([null, null, "lab"]));

    site.admin("user leave ada lab");
    assert_eq!([list(&ada, "lab"), list(&ci, "lab"), list(&ada, "")], [404, 404, 200]);
    site.admin(&format!("token revoke {}", made["id"]));
    site.admin("user remove bo");
    site.add("bo", "shop");
    assert_eq!([list(&ci, "lab"), list(&bo, "shop"), list(&ada, "shop")], [401, 401, 200]);
    site.sql("UPDATE tokens SET expires_at = 1");
    assert_eq!(list(&ada, "shop"), 401);
}
