//! Clients that also run the hooks in Claude Code's settings.

use interlinked_clients::{CLAUDE, COPILOT, CURSOR, Client, DEVIN, GROK, Scope, wrapper};
use interlinked_model::EventKind::BeforeTool;
use interlinked_testkit::{Run, World};
use serde_json::Value;

use crate::clients_support::*;
use crate::install_support::command;
use crate::support::{bash, dismiss_agents, payload, world};

/// Each guest, its variable, and a shell call as its own hook and as Claude Code's gets it.
const GUESTS: &[(&Client, &str, [&str; 2])] = &[
    (&COPILOT, "COPILOT_CLI=1", ["preToolUse-bash", "PreToolUse-claude-format-Bash"]),
    (&GROK, "GROK_HOOK_EVENT=pre_tool_use", ["PreToolUse-run_terminal_command"; 2]),
    (&CURSOR, "CURSOR_VERSION=3", ["preToolUse-Shell"; 2]),
    (&DEVIN, "DEVIN_PROJECT_DIR=.", ["PreToolUse-exec"; 2]),
];

/// The capture, with a command that the guard asks about.
fn risky(world: &World, client: &Client, name: &str) -> String {
    let captures = captures(client, world.project.to_str().unwrap());
    let (_, capture) = captures.iter().find(|(found, _)| found == name).expect(name);
    let line = format!("rm {}", world.path("notes.txt").display());
    capture.to_string().replace("touch marker", &line).replace("touch m_1", &line)
}

fn through_claude(world: &World, variable: &str, event: &str, payload: &str) -> Run {
    let line = installed_line(world, &CLAUDE, CLAUDE.hook(event).unwrap());
    world.run(&format!("export {variable};{line}"), payload)
}

fn one_refusal(client: &Client) -> [String; 2] {
    ["tool_use_start", "guard_block"].map(|kind| format!("{} {kind}", client.id))
}

#[test]
fn a_call_is_judged_and_logged_once_in_the_callers_format() {
    let world = world().with_unsaved_work();
    enable(&world, &[&CLAUDE]);
    for (guest, variable, [own, borrowed]) in GUESTS {
        let hook = guest.hook_for(BeforeTool).unwrap();
        let (own, borrowed) = (risky(&world, guest, own), risky(&world, guest, borrowed));
        let is_stopped_by_claudes = || {
            let run = through_claude(&world, variable, "PreToolUse", &borrowed);
            run.to_string() != "exit 0\n" && verdict(guest, hook, &run).is_some()
        };
        assert!(is_stopped_by_claudes(), "{} alone", guest.id);
        assert_eq!(drain_log(&world), one_refusal(guest));

        enable(&world, &[guest]);
        let run = world.run(&installed_line(&world, guest, hook), &own);
        assert!(verdict(guest, hook, &run).is_some() && !is_stopped_by_claudes(), "{}", guest.id);
        assert_eq!(drain_log(&world), one_refusal(guest));

        // The manifest still lists the guest, but its own hook will not run.
        let file = guest.settings_path(Scope::Local, &world.project, &world.home);
        std::fs::write(file, "{}").unwrap();
        assert!(is_stopped_by_claudes(), "{} without its entries", guest.id);
        drain_log(&world);
    }
}

#[test]
fn every_event_that_copilot_sends_to_claudes_hooks_is_copilots() {
    let world = world();
    enable(&world, &[&CLAUDE]);
    for (name, capture) in captures(&COPILOT, world.project.to_str().unwrap()) {
        let (event, rows) = match event_of(&name) {
            "permissionRequest" => ("PermissionRequest", 0),
            "PreToolUse" => ("PreToolUse", 2),
            event if name.contains("claude-format") => (event, 1),
            _ => continue,
        };
        dismiss_agents(&world);
        let run = through_claude(&world, "COPILOT_CLI=1", event, &capture.to_string());
        assert_eq!(run.to_string(), "exit 0\n", "{name}");
        let log = drain_log(&world);
        assert!(log.len() == rows && log.iter().all(|it| it.starts_with("copilot-cli")), "{name}");
    }
}

#[test]
fn claude_code_is_itself_when_a_guest_started_it() {
    let world = world().with_unsaved_work();
    enable(&world, &[&CLAUDE, &COPILOT, &GROK, &CURSOR, &DEVIN]);
    let mut fields = bash("rm notes.txt");
    fields["transcript_path"] = Value::from("/transcript.jsonl");
    for (_, variable, _) in GUESTS {
        let call = payload(&world, "PreToolUse", fields.clone());
        let run = through_claude(&world, &format!("{variable} CLAUDECODE=1"), "PreToolUse", &call);
        assert_eq!(run.json()["hookSpecificOutput"]["permissionDecision"], "ask", "{variable}");
        assert_eq!(drain_log(&world), one_refusal(&CLAUDE));
    }
}

/// Grok runs the hooks in the home at once, and a project's only when it is trusted.
#[test]
fn claudes_hook_in_the_home_stands_in_until_the_guests_own_has_run() {
    let world = world().with_unsaved_work();
    world.sh("interlinked enable --client claude --scope user");
    enable(&world, &[&GROK]);
    let (hook, call) = (&GROK.hooks[0], risky(&world, &GROK, GUESTS[1].2[0]));
    let claudes = command(&world, "~/.claude/settings.json", "PreToolUse");
    assert!(claudes.contains(&wrapper::signature(&CLAUDE, &CLAUDE.hooks[0])));
    for _ in 0..2 {
        assert!(verdict(&GROK, hook, &world.run(&claudes, &call)).is_some());
    }
    world.run(&installed_line(&world, &GROK, hook), &call);
    assert_eq!(world.run(&claudes, &call).to_string(), "exit 0\n");
}
