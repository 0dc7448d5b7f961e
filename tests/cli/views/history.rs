//! What agents did, and who changed what.

use serde_json::json;

use super::{Running, busy, pick, refusal, report, write_rows};
use crate::authorship_support::{play, project, send};
use crate::support::{bash, hook, world};

#[test]
fn a_call_is_one_step_whatever_its_rows() {
    let world = busy();
    let steps = &report(&world, "activity")["steps"];
    let expected = json!([
        ["prompt", "Move the port", null, null, []],
        ["call", "src/app.ts", "pass", "done", ["src/app.ts"]],
        ["call", "sed -i s/double/twice/ src/util.ts", "pass", "done", ["src/util.ts"]],
        ["call", "git reset --hard", "ask", null, []],
        ["call", "ls missing-1", "pass", "failed", []],
        ["call", "cat .env", "deny", null, []],
        ["reply", null, null, null, []],
        ["call", "echo more >> src/util.ts", "pass", "done", ["src/util.ts"]],
    ]);
    assert_eq!(pick(steps, "kind summary verdict outcome files"), expected);

    let last = report(&world, "activity --limit 1");
    assert_eq!(pick(&last["steps"], "phases"), json!([[["start", "verdict", "end", "changes"]]]));
    assert_eq!(last["has_more"], true);
    assert_eq!(world.sh("interlinked activity --agent codex"), "Nothing matches.\n");
    assert!(world.sh("interlinked activity").contains("denied  Bash  cat .env  [secret.reveal]"));

    let sessions = &report(&world, "data sessions")["rows"];
    assert_eq!(
        pick(sessions, "id title state calls stops failures files"),
        json!([["b", null, "working", 1, 0, 0, 1], ["a", "Move the port", "idle", 5, 2, 1, 2]])
    );
}

#[test]
fn a_permission_request_is_no_second_call_or_stop() {
    let world = project();
    play(&world, "a? git reset --hard");
    let request = json!({ "tool_name": "Bash", "tool_input": { "command": "git reset --hard" } });
    send(&world, "a", "PermissionRequest", request);
    let sessions = &report(&world, "data sessions")["rows"];
    assert_eq!(pick(sessions, "state calls stops"), json!([["waiting", 1, 1]]));
    assert_eq!(pick(&report(&world, "recurrence list")["rows"], "count"), json!([[1]]));
}

#[test]
fn who_changed_a_file_is_known_by_call_and_by_line() {
    let world = busy();
    play(&world, "you echo mine >> src/util.ts\nb Read src/util.ts");
    let files = &report(&world, "data files --file src/util.ts")["rows"];
    assert_eq!(pick(files, "path changes mentions"), json!([["src/util.ts", 2, 3]]));
    assert_eq!(pick(&files[0]["changed_by"], "session changes"), json!([["b", 1], ["a", 1]]));

    let found = report(&world, "data investigate --file src/util.ts");
    let expected = json!([
        ["a", "sed -i s/double/twice/ src/util.ts", []],
        ["b", "echo more >> src/util.ts", []],
        ["b", "src/util.ts", []],
    ]);
    assert_eq!(pick(&found["steps"], "session summary missing"), expected);
    let lines = "Its lines now: 1 by a; 2 by b; 3 by someone else; 3 in all";
    assert!(world.sh("interlinked data investigate --file src/util.ts").contains(lines));

    // The log still knows when the record of authorship has expired.
    world.sh("rm -r .git/interlinked/authorship");
    assert_eq!(report(&world, "data files --file src")["rows"][0]["changes"], 2);
}

#[test]
fn calls_without_ids_are_joined_by_their_order() {
    let world = project();
    let call =
        |command| json!({ "tool_name": "run_shell_command", "tool_input": { "command": command } });
    for command in ["echo 1 >> src/util.ts", "ls", "echo 1 >> src/util.ts"] {
        hook(&world, "gemini-cli", "BeforeTool", call(command));
        world.sh(command);
        hook(&world, "gemini-cli", "AfterTool", call(command));
    }
    let change = json!(["gemini-cli", "echo 1 >> src/util.ts", ["src/util.ts"], []]);
    let steps = &report(&world, "data investigate --file src/util.ts")["steps"];
    assert_eq!(pick(steps, "agent summary files missing"), json!([change, change]));
    assert_eq!(report(&world, "data sessions")["rows"][0]["calls"], 3);
}

#[test]
fn lines_keep_their_author_through_a_move_and_a_commit() {
    let world = project();
    play(
        &world,
        "a Write one.txt first\\nsecond\\n
         you git add one.txt && git commit -qm one
         b mv one.txt two.txt
         b Edit two.txt second 2nd
         you printf '\\0' > image.bin",
    );
    let files = &report(&world, "explain")["attribution"]["files"];
    assert_eq!(files["two.txt"]["sessions"], json!({ "a": [1], "b": [2] }));
    assert_eq!(files["src/app.ts"]["others"], json!([2]));
    assert_eq!(files["image.bin"]["availability"], "unavailable");
}

#[test]
fn a_change_whose_call_reported_no_end_is_still_its_own() {
    let world = project();
    play(&world, "a~ Write new.txt text\nb Edit new.txt text more\na Stop");
    let files = &report(&world, "data files")["rows"];
    assert_eq!(pick(&files[0]["changed_by"], "session changes"), json!([["b", 1], ["a", 1]]));
    let steps = &report(&world, "data investigate --session a --tool Write")["steps"];
    assert_eq!(pick(steps, "files missing"), json!([[["new.txt"], ["end"]]]));
    assert!(refusal(&world, "data investigate").contains("give --session, --file or --call"));
}

#[test]
fn explain_tells_each_session_in_brief() {
    let world = busy();
    let told = world.sh("interlinked explain | sed -E 's/[0-9-]{10} [0-9:]{8}/TIME/'");
    insta::assert_snapshot!(told, @"
    claude-code a
      TIME  prompt  Move the port
      TIME  work    2 calls; changed src/app.ts, src/util.ts
      TIME  asked   Bash  git reset --hard  [git.discard]
      TIME  work    1 call; 1 failed
      TIME  denied  Bash  cat .env  [secret.reveal]
      TIME  reply

    claude-code b
      TIME  work  1 call; changed src/util.ts

    Lines, as the files are now
      docs/guides/setup.md  1 by someone else
      notes.txt             1 by someone else
      src/app.ts            1 by a, 1 by someone else
      src/util.ts           1 by a, 1 by b
    ");
    assert!(world.sh("interlinked explain --full").contains("failed  Bash  ls missing-1"));
}

#[test]
fn what_two_sources_tell_is_counted_once() {
    let world = world();
    let (ts, file) = ("2026-03-04T09:00:00.000Z", world.path("src/app.ts"));
    let row = |kind| {
        json!({ "ts": ts, "agent": "wren", "type": kind, "tool": "Edit", "session": "s",
                "tool_use_id": "c", "tool_input": { "file_path": file } })
    };
    write_rows(&world, "activity", json!([row("tool_use_start"), row("tool_use")]));
    let event = |session, phase| {
        json!({ "ts": ts, "kind": "tool_event", "session_id": session, "tool_use_id": "c",
                "phase": phase, "provider_tool": "Edit", "action": { "path": "src/app.ts" } })
    };
    let events = [("s", "pre"), ("s", "post"), ("t", "pre"), ("t", "post")];
    write_rows(&world, "collection", json!(events.map(|(session, phase)| event(session, phase))));

    let sessions = &report(&world, "data sessions")["rows"];
    assert_eq!(pick(sessions, "id calls files"), json!([["s", 1, 1], ["t", 1, 1]]));
    assert_eq!(report(&world, "data files")["rows"][0]["changes"], 2);
    assert_eq!(pick(&report(&world, "activity")["steps"], "session").as_array().unwrap().len(), 2);
    let steps = &report(&world, "data investigate --session s")["steps"];
    assert_eq!(pick(steps, "sources missing"), json!([[["activity", "collection"], ["verdict"]]]));
}

#[test]
fn recorded_text_cannot_steer_the_terminal() {
    let world = project();
    let name = "a\x1b[2J\u{202e}\nforged";
    send(&world, name, "UserPromptSubmit", json!({ "prompt": name }));
    let call = json!({ "tool_name": name, "tool_input": { "path": name }, "error": name });
    send(&world, name, "PostToolUseFailure", call);
    let views = "activity,explain --full,data sessions,data files,data schema,recurrence list,\
        query activity,data investigate --agent claude,trace export";
    for view in views.split(',') {
        let shown = world.sh(&format!("interlinked {view}"));
        assert!(!shown.contains(['\x1b', '\u{202e}']) && !shown.contains("\nforged"), "{view}");
        report(&world, view);
    }
}

#[test]
fn watch_shows_the_status_again_when_it_changes() {
    let world = project();
    let mut watch = Running::start(&world, "status --watch 0.1 --json");
    let mut sessions =
        || serde_json::from_str::<serde_json::Value>(&watch.line()).unwrap()["sessions"].take();
    assert_eq!(sessions(), json!([]));
    hook(&world, "claude-code", "PreToolUse", bash("make"));
    assert_eq!(pick(&sessions(), "id calls"), json!([["s-1", 1]]));
    assert!(refusal(&world, "status --watch 0").contains("at least 0.1"));
}
