use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use interlinked_testkit::World;
use serde_json::{Value, json};

use super::{Actor, Answer, BOARD, call, claude, codex, let_pass, project, reserved};

/// A process that goes by a client's name, and runs hooks and commands as that would.
struct Window(Child);

impl Window {
    fn open(world: &World, program: &str) -> Self {
        let _ = std::os::unix::fs::symlink("/bin/sh", world.bin.join(program));
        let mut command = world.command(world.bin.join(program));
        Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    fn run(&mut self, line: &str) -> String {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}\nprintf '\\0'").unwrap();
        let mut output = Vec::new();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_until(0, &mut output).unwrap();
        String::from_utf8(output).unwrap().trim_end_matches('\0').into()
    }

    fn send(&mut self, actor: Actor, event: &str, fields: Value) -> Answer {
        let (line, payload) = (actor.line(event), actor.payload(event, fields));
        Answer::of(&self.run(&format!("{line} <<'END'\n{payload}\nEND")))
    }

    fn does(&mut self, actor: Actor, command: &str) {
        self.send(actor, "PreToolUse", call(command)).is_silence();
        self.run(command);
        self.send(actor, "PostToolUse", call(command)).is_silence();
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// The session that `interlinked agents` takes for its caller.
fn caller(listing: &str) -> Option<String> {
    let report: Value = serde_json::from_str(listing).unwrap();
    let row = report["agents"].as_array().unwrap().iter().find(|row| row["is_caller"] == true)?;
    row["subagent"].as_str().or(row["session"].as_str()).map(Into::into)
}

#[test]
fn a_session_keeps_its_name_through_its_life() {
    let world = project();
    assert_eq!(world.sh("interlinked agents"), "No agent is active.\n");
    let agent = codex(&world, "a");
    let events = [
        ("SessionStart", "waiting"),
        ("UserPromptSubmit", "working"),
        ("Stop", "waiting"),
        ("SessionEnd", "ended"),
        ("Stop", "ended"),
        ("SessionStart", "waiting"),
    ];
    for (event, status) in events {
        agent.says(event).is_silence();
        assert_eq!((agent.name(), &agent.row()["status"]), ("codex-22c7".into(), &json!(status)));
    }
    let_pass(&world, 16 * 60);
    assert_eq!(world.sh("interlinked agents"), "No agent is active.\n");
    agent.does("true");
    assert!(world.sh("interlinked agents").contains("codex-22c7  codex   working"));
}

#[test]
fn a_given_name_is_one_short_line_and_merges_nobody() {
    let world = project();
    let named = |id| Actor { env: "INTERLINKED_AGENT_NAME=' Zoë\nB '", ..claude(&world, id) };
    named("a").does("touch a.ts");
    named("a/1").does("true");
    assert_eq!(named("a").name(), r"Zoë\nB");
    assert!(named("a/1").name().starts_with(r"Zoë\nB."));
    named("b").begins("touch a.ts").is("deny", &[r"send 'Zoë\nB'"]);
}

#[test]
fn a_client_that_has_crashed_holds_nothing() {
    let world = project();
    let (old, new) = (claude(&world, "a"), claude(&world, "b"));
    let mut window = Window::open(&world, "claude");
    window.does(old, "echo a > a.ts");
    window.send(old, "PreToolUse", call("touch b.ts"));
    new.begins("touch b.ts").is("deny", &[]);
    assert_eq!(old.row()["pid"], window.0.id());

    drop(window);
    assert_eq!(reserved(&world), "");
    new.does("touch b.ts && git add -A");
}

#[test]
fn the_exit_of_a_go_between_is_no_crash() {
    let world = project();
    Window::open(&world, "launcher").does(claude(&world, "a"), "touch a.ts");
    assert_eq!(reserved(&world), "a.ts");
}

#[test]
fn a_new_session_in_the_same_window_is_not_kept_out_by_the_last() {
    let world = project();
    let [old, busy, new] = ["a", "b", "c"].map(|id| codex(&world, id));
    let mut window = Window::open(&world, "codex");
    window.does(old, "echo a > a.ts");
    window.does(busy, "touch b.ts");
    window.send(old, "Stop", json!({}));

    claude(&world, "elsewhere").begins("touch a.ts").is("deny", &[]);
    window.does(new, "git add -A && touch a.ts");
    assert_eq!(new.row()["reserved"], json!(["a.ts"]));
    window.send(new, "PreToolUse", call("touch b.ts")).is("deny", &[]);
}

#[test]
fn a_command_finds_its_session_by_its_ancestors_or_its_variables() {
    let world = project();
    let list = "interlinked agents --json";
    let (mut outer, mut inner) = (Window::open(&world, "claude"), Window::open(&world, "codex"));
    outer.does(claude(&world, "a"), "true");
    inner.does(codex(&world, "b/sub"), "true");

    assert_eq!(caller(&world.sh(list)), None);
    assert_eq!(caller(&outer.run(list)).unwrap(), "a");
    assert_eq!(caller(&inner.run(&format!("CLAUDE_CODE_SESSION_ID=a {list}"))).unwrap(), "b");
    assert_eq!(caller(&inner.run(&format!("CODEX_THREAD_ID=sub {list}"))).unwrap(), "sub");
    assert_eq!(caller(&world.sh(&format!("CODEX_THREAD_ID=b {list}"))).unwrap(), "b");

    // A server outlives `/clear`, and keeps the old session's variable.
    outer.send(claude(&world, "a"), "SessionEnd", json!({}));
    outer.send(claude(&world, "c"), "SessionStart", json!({}));
    assert_eq!(caller(&outer.run(&format!("CLAUDE_CODE_SESSION_ID=a {list}"))).unwrap(), "c");
}

#[test]
fn the_board_does_not_grow_with_history() {
    let world = project();
    for session in 0..24 {
        claude(&world, &session.to_string()).begins("ls");
    }
    let file = format!("{BOARD}/board.json");
    let crowded = world.read(&file);
    claude(&world, "0").does("ls");
    assert_eq!(world.read(&file), crowded, "a call that only reads wrote to the board");

    let_pass(&world, 16 * 60);
    claude(&world, "last").begins("ls");
    assert_eq!(world.read(&file).matches("last_seen").count(), 17);
}
