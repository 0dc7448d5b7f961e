//! The clients' captured or documented payloads, and the exact answers to them.

use std::fmt::Write;
use std::io;
use std::path::Path;

use insta::assert_snapshot;
use interlinked_clients::{CLAUDE, CLIENTS, CODEX, Client, Format, Reply, decode, encode};
use interlinked_model::{Decision, MAX_PAYLOAD, Verdict};
use serde_json::Value;

use crate::clients_support::{self, enable, event_of, installed_line};
use crate::install_support::*;
use crate::support::{bash, dismiss_agents, payload, spoken, world};

/// What reaches the client's own hooks, after its bridge if it has one.
fn captures(client: &Client, root: &str) -> Vec<(String, String)> {
    let pass_on = |(name, mut capture): (String, Value)| {
        if matches!(client.files[0].format, Format::Bridge(_)) {
            client.hook(event_of(&name))?;
            capture["cwd"] = root.into();
        }
        if client.id == "pi" {
            capture["session_id"] = "s-1".into();
        }
        (!name.contains("claude-format")).then(|| (name, capture.to_string()))
    };
    clients_support::captures(client, root).into_iter().filter_map(pass_on).collect()
}

fn settings_of(client: &Client) -> &'static str {
    if client.id == "codex" { CODEX_HOOKS } else { CLAUDE_LOCAL }
}

#[test]
fn every_capture_decodes() {
    for client in CLIENTS {
        let mut shown = String::new();
        for (name, text) in captures(client, "/home/dev/project") {
            let event = decode(client, event_of(&name), text.as_bytes(), Path::new("/"));
            let event = event.unwrap_or_else(|error| panic!("{} {name}: {error}", client.id));
            assert!(!event.session.is_empty(), "{} {name}", client.id);
            writeln!(shown, "{name}: {:?} in {}", event.kind, event.cwd.display()).unwrap();
            let details = [
                event.subagent.map(|subagent| format!("{subagent:?}")),
                event.model.map(|model| format!("model {model}")),
                event.call.map(|call| format!("{} {:?} {:?}", call.name, call.id, call.action)),
                event.outcome.map(|outcome| {
                    let output = outcome.output.to_string();
                    format!("output {output:.60}, {:?} ms", outcome.duration_ms)
                }),
                event.text.map(|text| format!("text {text:?}")),
            ];
            details.iter().flatten().for_each(|detail| writeln!(shown, "  {detail}").unwrap());
        }
        assert_snapshot!(client.short_name, shown);
    }
}

/// The captured calls are all harmless. An event that we do not subscribe to goes straight to the
/// program, as it would from an entry that the TypeScript tool left.
#[test]
fn every_capture_passes_in_silence_except_a_new_worktree() {
    for client in CLIENTS {
        let world = world();
        enable(&world, &[client]);
        for (name, text) in captures(client, world.project.to_str().unwrap()) {
            let event = event_of(&name);
            let line = match client.hooks.iter().find(|hook| hook.event == event) {
                Some(hook) => installed_line(&world, client, hook),
                None => format!("interlinked-hook --runner {} --event {event}", client.id),
            };
            dismiss_agents(&world);
            let run = world.run(&line, text);
            if event == "WorktreeCreate" {
                assert_eq!((run.code, run.stdout.as_str()), (Some(2), ""));
                assert!(run.stderr.contains("worktree"), "{run}");
            } else {
                let neutral = client.hook(event).map_or("", |hook| hook.neutral);
                let said = (run.code, spoken(&run.stdout), run.stderr.as_str());
                assert_eq!(said, (Some(0), neutral, ""), "{} {name}", client.id);
            }
        }
    }
}

#[test]
fn each_event_has_its_exact_answers() {
    let mut shown = String::new();
    for (client, hook) in CLIENTS.iter().flat_map(|c| c.hooks.iter().map(move |hook| (c, hook))) {
        assert_eq!(encode(client, hook.event, &Decision::PASS), Reply::stdout(hook.neutral));
        writeln!(shown, "{} {}", client.id, hook.event).unwrap();
        for verdict in [Verdict::Warn, Verdict::Ask, Verdict::Deny] {
            let decision = Decision { verdict, message: "why".into(), ..Decision::PASS };
            let reply = encode(client, hook.event, &decision);
            let stderr = if reply.stderr.is_empty() { "" } else { "on stderr" };
            let line = format!("  {verdict:4} exit {} {}{stderr}", reply.exit as u8, reply.stdout);
            writeln!(shown, "{}", line.trim_end()).unwrap();
        }
    }
    assert_snapshot!(shown);
}

#[test]
fn bad_input_is_an_invalid_call() {
    let world = enabled();
    let oversized = format!(r#"{{"session_id":"{}"}}"#, "a".repeat(MAX_PAYLOAD));
    for (input, cause) in [
        ("", "is empty"),
        (" \n", "is empty"),
        (r#"{"session_id":"s","tool_na"#, "is not a JSON object"),
        ("[]", "is not a JSON object"),
        ("{}", "no usable `hook_event_name`"),
        (r#"{"hook_event_name":"Other"}"#, "is for Other"),
        (&oversized, "larger than 32 MiB"),
    ] {
        for client in [&CLAUDE, &CODEX] {
            for (event, code) in [("PreToolUse", 2), ("PermissionRequest", 2), ("Stop", 1)] {
                let run = world.run(&command(&world, settings_of(client), event), input);
                assert_eq!((run.code, run.stdout.as_str()), (Some(code), ""), "{cause}");
                assert!(run.stderr.contains(cause), "{run}");
            }
        }
    }
}

#[test]
fn a_stream_that_is_closed_or_has_no_reader_does_not_end_the_hook() {
    const HOOK: &str = "exec interlinked-hook --runner claude-code --event PreToolUse";
    let world = enabled();
    world.write("~/call.json", payload(&world, "PreToolUse", bash("rm -rf ~")));
    let closed = world.run(&format!("{HOOK} <~/call.json >&- 2>&-"), "");
    assert_eq!(closed.code, Some(0), "{closed}");
    let no_input = world.run(&format!("{HOOK} <&-"), "");
    assert!(no_input.code == Some(2) && no_input.stderr.contains("is empty"), "{no_input}");

    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let mut unread = world.command("/bin/sh");
    unread.args(["-c", &format!("{HOOK} <~/call.json")]).stdout(writer);
    assert_eq!(unread.status().unwrap().code(), Some(1));
    world.sh("interlinked audit verify");
}
