use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::messages::{event, next_call, start};
use crate::support::{bash, hook, world};

/// Sends all the requests at once to a server that `line` starts, and returns their results.
#[track_caller]
fn exchange(world: &World, line: &str, requests: &[(&str, Value)]) -> Vec<Value> {
    let client = json!({ "name": "test", "version": "1" });
    let hello =
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    let opening = [
        json!({ "jsonrpc": "2.0", "id": "hello", "method": "initialize", "params": hello }),
        json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
    ];
    let request = |(id, (method, params)): (usize, &(&str, Value))| json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
    let all = opening.into_iter().chain(requests.iter().enumerate().map(request));
    let mut server = world.command("/bin/sh");
    let piped = server.args(["-c", line]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut server = piped.spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    all.for_each(|message| writeln!(input, "{message}").unwrap());
    let output = BufReader::new(server.stdout.take().unwrap()).lines().skip(1).take(requests.len());
    let mut replies: Vec<Value> =
        output.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect();
    drop(input);
    assert!(server.wait().unwrap().success());
    replies.sort_by_key(|reply| reply["id"].as_u64());
    replies.into_iter().map(|mut reply| reply["result"].take()).collect()
}

/// What each call gives: its structured result, or the text of its error.
#[track_caller]
pub fn call<const N: usize>(world: &World, prefix: &str, calls: [(&str, Value); N]) -> [Value; N] {
    let requests = calls.map(|(name, it)| ("tools/call", json!({ "name": name, "arguments": it })));
    let results = exchange(world, &format!("{prefix} interlinked mcp serve"), &requests);
    let outcome = |mut result: Value| match result["isError"] == true {
        true => result["content"][0]["text"].take(),
        false => result["structuredContent"].take(),
    };
    results.into_iter().map(outcome).collect::<Vec<_>>().try_into().unwrap()
}

fn tools(world: &World) -> Vec<Value> {
    let listed = exchange(world, "interlinked mcp serve", &[("tools/list", json!({}))]);
    listed[0]["tools"].as_array().unwrap().clone()
}

#[test]
fn tools_and_commands_share_one_store_and_the_hooks_spool() {
    let world = world();
    start(&world, "bo");
    let [_, claimed, sent, agents] = call(
        &world,
        "INTERLINKED_AGENT_NAME=ada",
        [
            ("create_task", json!({ "title": "Fix the login" })),
            ("claim_task", json!({ "task_id": 1 })),
            ("send_message", json!({ "to": ["bo"], "body_md": "I took task 1" })),
            ("list_agents", json!({})),
        ],
    );
    assert_eq!(claimed, world.run("interlinked tasks show 1 --json", "").json());
    assert_eq!(claimed["task"]["assignee_name"], "ada");
    assert_eq!(sent["warnings"], json!([]));
    assert_eq!((&agents["you"], &agents["agents"][0]["name"]), (&json!("ada"), &json!("bo")));
    assert!(next_call(&world, "bo").contains("> I took task 1"));
}

#[test]
fn reservations_are_all_or_nothing_and_only_their_holder_releases_them() {
    let world = world();
    let by = |name: &str, paths: Value| json!({ "agent_name": name, "paths": paths });
    let [first, second, stolen, held, released] = call(
        &world,
        "",
        [
            ("file_reservation_paths", by("ada", json!([world.path("src"), "./new/file.ts"]))),
            ("file_reservation_paths", by("bo", json!(["README.md", "legacy/../src/app.ts"]))),
            ("release_file_reservations", by("bo", json!(["src"]))),
            ("list_file_reservations", json!({})),
            ("release_file_reservations", by("ada", json!(["new"]))),
        ],
    );
    assert_eq!(first["reserved"], json!(["new/file.ts", "src"]));
    assert_eq!((&second["ok"], &second["reserved"]), (&json!(false), &json!([])));
    assert_eq!(second["conflicts"][0]["agent_name"], "ada");
    assert_eq!(stolen["released"], json!([]));
    assert_eq!(held["reservations"].as_array().unwrap().len(), 2);
    assert_eq!(released["released"], json!(["new/file.ts"]));
}

#[test]
fn a_session_cannot_act_as_another_and_is_not_stopped_by_its_own_reservation() {
    let world = world();
    start(&world, "ada");
    start(&world, "bo");
    world.sh("interlinked send bo Hello");
    let [mail, released, reserved] = call(
        &world,
        "CLAUDE_CODE_SESSION_ID=session-of-ada",
        [
            ("fetch_inbox", json!({ "agent_name": "bo" })),
            ("release_file_reservations", json!({ "agent_name": "bo" })),
            ("file_reservation_paths", json!({ "agent_name": "Claude", "paths": ["a.ts"] })),
        ],
    );
    for refusal in [mail, released] {
        assert!(refusal.as_str().unwrap().contains("you are ada"), "{refusal}");
    }
    assert_eq!(reserved["ok"], true);
    assert!(next_call(&world, "bo").contains("> Hello"));
    let touch =
        |name: &str, file: &str| event(&world, name, "PreToolUse", bash(&format!("touch {file}")));
    assert_eq!(touch("ada", "a.ts"), "");
    assert!(touch("bo", "a.ts").contains("team.reserved"));

    // Nothing tells this server which of the two started it.
    call(&world, "", [("file_reservation_paths", json!({ "paths": ["b.ts"] }))]);
    assert!(touch("ada", "b.ts").contains("team.shared"));
}

#[test]
fn a_row_that_was_stored_bare_reaches_the_model_redacted() {
    let world = world();
    let row = json!({ "type": "tool_use", "summary": "DB_PASSWORD=hunter2hunter2 make" });
    world.write(".interlinked/activity.jsonl", format!("{row}\n"));
    let [found] = call(&world, "", [("search_evidence", json!({ "text": "make" }))]);
    let [got] = call(&world, "", [("get_evidence", json!({ "id": found["records"][0]["id"] }))]);
    assert_eq!(got["row"]["summary"], "DB_PASSWORD=[REDACTED] make");
    assert!(!found.to_string().contains("hunter2"), "{found}");
}

#[test]
fn a_search_does_not_find_itself() {
    let world = world();
    world.sh("mkdir .interlinked");
    hook(&world, "claude-code", "UserPromptSubmit", json!({ "prompt": "fix the Login page" }));
    let search = json!({ "text": "login" });
    let own = json!({ "tool_name": "mcp__interlinked__search_evidence", "tool_input": search });
    hook(&world, "claude-code", "PreToolUse", own);
    let [found] = call(&world, "", [("search_evidence", search)]);
    assert_eq!(found["records"].as_array().unwrap().len(), 1, "{found}");
    assert_eq!(found["records"][0]["excerpt"], "fix the Login page");
    assert_eq!(found["coverage"]["complete"], true);
}

#[test]
fn a_bad_call_tells_the_model_what_is_wrong() {
    let cases = [
        (
            "list_tasks",
            json!({ "state": "open" }),
            "no argument \"state\"; list_tasks takes status",
        ),
        ("list_tasks", json!({ "status": "done" }), "expected one of `open`"),
        ("list_tasks", json!({ "limit": 0 }), "from 1 to 1000"),
        ("get_task", json!({}), "missing field `task_id`"),
        ("claim_task", json!({ "task_id": 7 }), "there is no task 7"),
        ("create_task", json!({ "title": "a", "agent_name": "" }), "name is empty"),
        ("send_message", json!({ "to": [], "body_md": "hi" }), "1 to 32 recipients"),
        ("send_message", json!({ "to": ["bo"], "body_md": "a\0b" }), "NUL"),
        ("fetch_inbox", json!({ "since": "soon" }), "neither a duration nor a date"),
        ("file_reservation_paths", json!({ "paths": ["../billing"] }), "inside the repository"),
        ("file_reservation_paths", json!({ "paths": ["."] }), "inside the repository"),
        ("file_reservation_paths", json!({ "paths": ["src/*.ts"] }), "is a glob"),
        ("file_reservation_paths", json!({ "paths": ["a"], "ttl_seconds": 0 }), "1 to 3600"),
        ("get_evidence", json!({ "id": "" }), "no record's id"),
    ];
    let errors = call(&world(), "", cases.clone().map(|(tool, arguments, _)| (tool, arguments)));
    for (error, (.., expected)) in errors.iter().zip(cases) {
        assert!(error.as_str().is_some_and(|text| text.contains(expected)), "{error}: {expected}");
    }
}

#[test]
fn outside_a_project_it_starts_and_says_how_to_name_one() {
    let world = world();
    let [error] = call(&world, "cd ~/Documents &&", [("list_tasks", json!({}))]);
    assert!(error.as_str().unwrap().contains("with -C"), "{error}");
    assert_eq!(world.sh("interlinked mcp serve </dev/null 2>&1"), "");
}

#[test]
fn each_argument_has_one_plain_type() {
    for tool in tools(&world()) {
        for (name, argument) in tool["inputSchema"]["properties"].as_object().unwrap() {
            assert!(argument["type"].is_string() && argument.get("format").is_none(), "{name}");
        }
    }
}

#[test]
fn the_guard_passes_our_tools_and_commands_whatever_they_speak_of() {
    let world = world().with_unsaved_work();
    world.sh("interlinked enable --client claude && interlinked mode strict");
    let alarming = "git reset --hard; rm -rf ~; DELETE FROM users";
    let value = |argument: &Value| match argument["type"].as_str() {
        Some("array") => json!(["src/app.ts", ".env"]),
        Some("boolean") => json!(true),
        Some("integer") => json!(1),
        _ => json!(alarming),
    };
    let calls = tools(&world).into_iter().map(|tool| {
        let arguments = tool["inputSchema"]["properties"].as_object().unwrap().iter();
        let input: Value = arguments.map(|(name, it)| (name.clone(), value(it))).collect();
        let name = format!("mcp__interlinked__{}", tool["name"].as_str().unwrap());
        json!({ "tool_name": name, "tool_input": input })
    });
    let commands = ["send bo", "tasks create", "tasks release --force 1 #", "handoff ada bo #"];
    let commands = commands.map(|command| bash(&format!("interlinked {command} '{alarming}'")));
    for call in calls.chain(commands) {
        let run = hook(&world, "claude-code", "PreToolUse", call.clone());
        assert!(
            !run.stdout.contains("permissionDecision") && run.stderr.is_empty(),
            "{call}\n{run}"
        );
    }
    let control = json!({ "tool_name": "mcp__interlinked__delete_database", "tool_input": {} });
    assert!(
        hook(&world, "claude-code", "PreToolUse", control).stdout.contains("permissionDecision")
    );
}
