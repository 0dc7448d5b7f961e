//! `send`, `inbox` and `handoff`, with the hook that delivers for them.

use std::collections::BTreeSet;
use std::thread;

use insta::assert_snapshot;
use interlinked_testkit::{Run, World};
use serde_json::{Value, json};

use crate::support::{bash, payload, world};
use crate::tasks::{STORE, race};

/// Runs a command as the agent `name`.
pub fn by(world: &World, name: &str, arguments: &str) -> Run {
    world.run(&format!("INTERLINKED_AGENT_NAME={name} interlinked {arguments}"), "")
}

/// What the hook answers to an event of the session that goes by `name`.
pub fn event(world: &World, name: &str, event: &str, mut fields: Value) -> String {
    fields["session_id"] = format!("session-of-{name}").into();
    let hook = format!("interlinked-hook --runner claude-code --event {event}");
    world
        .run(&format!("INTERLINKED_AGENT_NAME={name} {hook}"), payload(world, event, fields))
        .stdout
}

pub fn start(world: &World, name: &str) {
    world.sh("mkdir -p .interlinked");
    event(world, name, "SessionStart", json!({}));
}

/// What the agent's model is told with its next tool call.
pub fn next_call(world: &World, name: &str) -> String {
    ["PreToolUse", "PostToolUse"].map(|it| event(world, name, it, bash("true"))).concat()
}

fn bodies(run: &Run) -> Vec<String> {
    let messages = run.json()["messages"].as_array().unwrap().clone();
    messages.iter().map(|message| message["body_md"].as_str().unwrap().into()).collect()
}

fn inbox(world: &World, name: &str, flags: &str) -> Vec<String> {
    bodies(&by(world, name, &format!("inbox --json {flags}")))
}

fn sql(world: &World, statement: &str) {
    rusqlite::Connection::open(world.path(STORE)).unwrap().execute_batch(statement).unwrap();
}

#[test]
fn a_message_comes_once_by_hook_or_by_inbox() {
    let world = world();
    start(&world, "bo");
    assert_snapshot!(by(&world, "ada", "send bo,cy,bo first"), @r"
    exit 0
    --- stdout
    Sent message 1 from ada to bo.
    Sent message 2 from ada to cy.
    --- stderr
    warning: no active agent is named cy (active now: bo), so the message waits
    ");
    assert_eq!(next_call(&world, "bo").matches("> first").count(), 1);
    by(&world, "ada", "send bo second");
    assert_eq!(inbox(&world, "bo", ""), ["second"]);
    assert_eq!(next_call(&world, "bo"), "");
    assert_eq!(by(&world, "bo", "inbox").stdout, "No unread messages for bo.\n");
    assert_eq!(inbox(&world, "bo", "--all"), ["first", "second"]);
    assert_eq!(inbox(&world, "cy", ""), ["first"]);
}

#[test]
fn a_sender_that_dies_at_any_step_neither_loses_nor_repeats() {
    const UNMARKED: &str = "UPDATE messages SET posted_at = NULL";
    let world = world();
    start(&world, "bo");
    let count = |text| {
        world.sh("interlinked tasks");
        next_call(&world, "bo").matches(text).count()
    };

    by(&world, "ada", "send bo stored");
    world.sh("rm -r .git/interlinked/coordination/v1/mail");
    sql(&world, UNMARKED);
    assert_eq!(count("> stored"), 1);

    by(&world, "ada", "send bo posted");
    sql(&world, UNMARKED);
    assert_eq!(count("> posted"), 1);

    by(&world, "ada", "send bo delivered");
    sql(&world, UNMARKED);
    assert!(next_call(&world, "bo").contains("> delivered"));
    assert_eq!(count("> "), 0);
    assert!(inbox(&world, "bo", "").is_empty());
}

#[test]
fn mail_survives_a_broken_spool_and_a_failed_inbox() {
    let world = world();
    start(&world, "bo");
    world.write(".git/interlinked/coordination/v1/mail", "in the way");
    let sent = by(&world, "ada", "send bo late");
    assert!(sent.code == Some(0) && sent.stderr.contains("stored, but no hook can"), "{sent}");
    world.sh("rm .git/interlinked/coordination/v1/mail");
    assert_eq!(by(&world, "bo", "inbox >/dev/full").code, Some(1));
    assert!(next_call(&world, "bo").contains("> late"));
}

#[test]
fn racing_senders_hooks_and_inboxes_deliver_each_message_once() {
    let world = world();
    start(&world, "bo");
    let read = |by_hook: bool| match by_hook {
        true => next_call(&world, "bo"),
        false => inbox(&world, "bo", "--limit 2").concat(),
    };
    let mut seen = thread::scope(|scope| {
        let readers = [true, true, false, false]
            .map(|by_hook| scope.spawn(move || (0..12).map(|_| read(by_hook)).collect::<String>()));
        assert!(race(&world, "ada", "send bo \"note-$n.\"").iter().all(|run| run.code == Some(0)));
        readers.map(|reader| reader.join().unwrap()).concat()
    });
    seen += &(inbox(&world, "bo", "").concat() + &read(true));
    let counts: BTreeSet<_> =
        (0..32).map(|n| seen.matches(&format!("note-{n}.")).count()).collect();
    assert_eq!(counts, [1].into(), "{seen}");
}

#[test]
fn a_message_that_the_hook_cut_stays_unread() {
    let world = world();
    start(&world, "bo");
    let long = "a line of a long report\n".repeat(2000) + "the end";
    assert_eq!(world.run("interlinked send bo --file -", &long).code, Some(0));
    assert!(next_call(&world, "bo").contains("interlinked inbox"));
    world.sh("interlinked tasks");
    assert_eq!(next_call(&world, "bo"), "");
    assert_eq!(inbox(&world, "bo", ""), [long]);
}

#[test]
fn every_flag_of_the_inbox_works() {
    let world = world();
    world.sh("for n in one two three; do interlinked send bo $n; done");
    world.sh("interlinked send bo 'four\nlines' --importance urgent");
    sql(&world, "UPDATE messages SET created_at = created_at - 7200000 WHERE id < 3");

    assert_eq!(inbox(&world, "ada", "--agent bo").len(), 4);
    assert_eq!(
        by(&world, "bo", "inbox --short --since 1h").stdout,
        "3 from terminal to bo: three\n4 from terminal to bo (urgent): four lines\n"
    );
    let first = by(&world, "bo", "inbox --limit 1 --json");
    assert_eq!((bodies(&first), &first.json()["has_more"]), (vec!["one".into()], &json!(true)));
    assert_eq!(inbox(&world, "bo", "--since 1h --agent bo"), ["three", "four\nlines"]);
    let full = by(&world, "bo", "inbox --all --full --limit 3").stdout;
    assert_eq!((full.matches(", read 2").count(), full.matches(", new\n> two").count()), (2, 1));
    assert!(inbox(&world, "bo", "").is_empty());
    assert!(by(&world, "bo", "inbox --since soon").stderr.contains("hint: give --since"));
}

#[test]
fn a_file_is_read_as_people_save_it_and_a_bad_one_is_refused() {
    let world = world();
    let wide = "\u{feff}né\r\nb\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in ["né\nb".into(), "\u{feff}né\r\nb\r\n".into(), wide] as [Vec<u8>; 3] {
        world.write("note.md", bytes);
        assert_eq!(bodies(&by(&world, "ada", "send bo --file note.md --json")), ["né\nb"]);
    }
    world.write("binary", b"\xff\x00\x80");
    world.write("large", "x".repeat(65 << 10));
    world.sh("touch empty && ln -s .env link");
    for (arguments, problem) in [
        ("bo --file binary", "neither UTF-8"),
        ("bo --file large", "over 64 KiB"),
        ("bo --file /dev/zero", "over 64 KiB"),
        ("bo --file empty", "message is empty"),
        ("bo --file absent", "cannot read absent"),
        ("bo --file .env", "secret file"),
        ("bo --file link", "secret file"),
        ("bo, hello", "name is empty"),
    ] {
        let run = by(&world, "ada", &format!("send {arguments}"));
        assert!(run.code == Some(1) && run.stderr.contains(problem), "{run}");
    }
    assert_eq!(inbox(&world, "bo", "").len(), 3);
}

#[test]
fn a_handoff_moves_the_tasks_and_tells_where_the_work_stands() {
    let world = world();
    start(&world, "ada");
    start(&world, "bo");
    event(&world, "ada", "UserPromptSubmit", json!({ "prompt": "Fix the\nlogin" }));
    let command = "echo new > src/login.ts";
    event(&world, "ada", "PreToolUse", bash(command));
    world.sh(command);
    event(&world, "ada", "PostToolUse", bash(command));
    event(&world, "ada", "Stop", json!({ "last_assistant_message": "The tests are left." }));
    event(&world, "ada", "SessionEnd", json!({}));
    world.write("README.md", "The person's own edit.\n");
    world.sh("export INTERLINKED_AGENT_NAME=ada t='interlinked tasks'; $t create Login \
        && $t create Done && $t create Free && $t claim 1 && $t complete 2");

    let commit = world.sh("git rev-parse --short HEAD");
    let run = world.run("interlinked handoff ada bo --include-files", "");
    assert_snapshot!(run.to_string().replace(commit.trim(), "COMMIT"), @r"
    exit 0
    --- stdout
    Sent message 1 to bo:
    > Handoff from ada to bo.
    > Tasks that are now yours:
    > - 1 (in_progress): Login
    > Branch: main, at COMMIT start
    > Its last prompt: Fix the login
    > Its last reply: The tests are left.
    > Files its session changed:
    > - src/login.ts
    ");
    assert!(next_call(&world, "bo").contains("Urgent message 1"));
    assert_eq!(by(&world, "bo", "tasks complete 1").code, Some(0));
    assert!(!world.sh("interlinked handoff ada bo").contains("login.ts"));
    assert!(world.run("interlinked handoff bo bo", "").stderr.contains("to itself"));
}

#[test]
fn the_successor_can_go_on_with_the_files_and_tasks_that_it_was_handed() {
    let world = world();
    start(&world, "ada");
    start(&world, "bo");
    let edit = |name| event(&world, name, "PreToolUse", bash("touch src/login.ts"));
    edit("ada");
    by(&world, "ada", "tasks create Login");
    by(&world, "ada", "tasks claim 1");
    by(&world, "bo", "handoff ada bo");
    assert!(edit("bo").contains("team.reserved"));
    assert!(by(&world, "ada", "handoff ada bo").stdout.contains("released:\n> - src/login.ts"));
    assert!(!edit("bo").contains("team.reserved"));
    assert!(by(&world, "bo", "tasks claim 1").stderr.contains("your own name"));
}
