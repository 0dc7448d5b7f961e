//! Payloads captured from the real clients, and the exact answers to them.

use std::fmt::Write;
use std::path::Path;

use insta::assert_snapshot;
use interlinked_clients::{CLAUDE, CODEX, Client, decode, encode};
use interlinked_model::{Decision, MAX_PAYLOAD, Verdict};

use crate::install_support::*;

const CLIENTS: &[&Client] = &[&CLAUDE, &CODEX];

/// Each capture's name and text. The name starts with its event.
fn captures(client: &Client) -> Vec<(String, String)> {
    let folder =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/payloads").join(client.short_name);
    let read = |path: &Path| {
        (path.file_stem().unwrap().display().to_string(), std::fs::read_to_string(path).unwrap())
    };
    let mut captures: Vec<_> =
        folder.read_dir().unwrap().map(|f| read(&f.unwrap().path())).collect();
    captures.sort();
    captures
}

fn event_of(name: &str) -> &str {
    name.split('-').next().unwrap()
}

fn settings_of(client: &Client) -> &'static str {
    if client.id == "codex" { CODEX_HOOKS } else { CLAUDE_LOCAL }
}

#[test]
fn every_capture_decodes() {
    for client in CLIENTS {
        let mut shown = String::new();
        for (name, text) in captures(client) {
            let event = decode(client, event_of(&name), text.as_bytes(), Path::new("/")).unwrap();
            assert!(!event.session.is_empty() && event.transcript.is_some(), "{name}");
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
        let world = enabled();
        for (name, text) in captures(client) {
            let event = event_of(&name);
            let line = match client.hook(event) {
                Some(_) => command(&world, settings_of(client), event),
                None => format!("interlinked-hook --runner {} --event {event}", client.id),
            };
            let text = text.replace("/home/dev/project", world.project.to_str().unwrap());
            let run = world.run(&line, text);
            if event == "WorktreeCreate" {
                assert_eq!((run.code, run.stdout.as_str()), (Some(2), ""));
                assert!(run.stderr.contains("worktree"), "{run}");
            } else {
                assert_eq!(run.to_string(), "exit 0\n", "{} {name}", client.id);
            }
        }
    }
}

#[test]
fn each_event_has_its_exact_answers() {
    let mut shown = String::new();
    for (client, hook) in CLIENTS.iter().flat_map(|c| c.hooks.iter().map(move |hook| (c, hook))) {
        assert_eq!(encode(client, hook.event, &Decision::PASS), Default::default());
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
        for client in CLIENTS {
            for (event, code) in [("PreToolUse", 2), ("PermissionRequest", 2), ("Stop", 1)] {
                let run = world.run(&command(&world, settings_of(client), event), input);
                assert_eq!((run.code, run.stdout.as_str()), (Some(code), ""), "{cause}");
                assert!(run.stderr.contains(cause), "{run}");
            }
        }
    }
}
