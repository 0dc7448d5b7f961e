use insta::assert_snapshot;
use interlinked_clients::{
    CLAUDE, CLIENTS, CODEX, COPILOT, CURSOR, DROID, GROK, KIMI, PI, WINDSURF,
};
use interlinked_model::EventKind::*;
use serde_json::json;

use super::*;
use crate::clients_support::{installed_line, shell_refusal};

#[test]
fn each_client_gets_the_card_by_its_own_door() {
    let world = with_vault(CLIENTS);
    let row = |client: &&Client| {
        format!("{}: {}\n", client.short_name, events_with(&world, client, CARD, TURN).join(" "))
    };
    assert_snapshot!(CLIENTS.iter().map(row).collect::<String>());
    assert!(!world.read(".interlinked/activity.jsonl").contains(CARD));
}

#[test]
fn each_client_is_stopped_in_its_own_words() {
    let world = with_vault(CLIENTS);
    world.sh("rm -r ~/vault");
    let mut answers = String::new();
    for client in CLIENTS {
        if client.hook_for(Prompt).is_some() {
            answers += &format!("{} {}", client.short_name, fire(&world, client, Prompt));
        }
        let refusal = shell_refusal(&world, client, "true");
        assert_eq!(refusal.is_some_and(|it| it.contains(GONE)), **client != WINDSURF);
        let logs = world.sh(&format!("interlinked logs --agent {}", client.id));
        assert!(logs.contains(GONE), "{}: {logs}", client.id);
    }
    assert_snapshot!(world.scrub(&answers));
}

#[test]
fn a_card_comes_again_when_it_was_lost_or_has_changed() {
    let world = with_vault(&[&CLAUDE, &PI]);
    let comes = |client, text, kinds: &[_]| events_with(&world, client, text, kinds);
    let compacted = [SessionStart, BeforeCompact, SessionStart, AfterCompact, AfterTool, Prompt];
    assert_eq!(comes(&CLAUDE, CARD, &compacted), ["SessionStart"; 2]);
    let compacted = [SessionStart, AfterCompact, AfterTool, Prompt];
    assert_eq!(comes(&PI, CARD, &compacted), ["session_start", "tool_result"]);

    world.write("~/vault/card.md", "You are Medlar.");
    assert_eq!(comes(&CLAUDE, "Medlar", &[AfterTool, Prompt, Prompt]), ["UserPromptSubmit"]);
    world.sh("mv ~/vault ~/away");
    assert_eq!(comes(&CLAUDE, GONE, &[SessionStart, Prompt]).len(), 2);
    assert_eq!(world.sh("grep -rl Medlar . || true"), "", "an older card survives");
    world.sh("mv ~/away ~/vault");
    assert_eq!(comes(&CLAUDE, "Medlar", &[Prompt, Prompt]), ["UserPromptSubmit"]);
}

#[test]
fn a_changed_card_comes_also_where_a_prompt_carries_no_text() {
    let world = with_vault(&[&CURSOR, &DROID, &GROK]);
    for client in [&CURSOR, &DROID, &GROK] {
        world.write("~/vault/card.md", CARD);
        events_with(&world, client, CARD, TURN);
        world.write("~/vault/card.md", "You are Medlar.");
        let turn = [Prompt, BeforeTool, AfterTool, Prompt, BeforeTool, AfterTool];
        assert_eq!(events_with(&world, client, "Medlar", &turn).len(), 1, "{}", client.id);
    }
}

#[test]
fn a_vault_that_breaks_in_an_unannounced_turn_stops_its_next_call() {
    let world = with_vault(&[&DROID]);
    assert_eq!(shell_refusal(&world, &DROID, "true"), None);
    world.sh("rm -r ~/vault");
    assert!(shell_refusal(&world, &DROID, "true").unwrap().contains(GONE));
}

#[test]
fn neither_a_late_start_nor_a_subagent_repeats_it() {
    let world = with_vault(&[&COPILOT, &CODEX]);
    assert!(fire(&world, &COPILOT, Prompt).stdout.contains(CARD));
    assert_eq!(fire_with(&world, &COPILOT, SessionStart, json!({ "source": "new" })).stdout, "");
    assert_eq!(fire_with(&world, &CODEX, Prompt, json!({ "agent_id": "a" })).stdout, "");
}

#[test]
fn a_card_is_whole_or_refused() {
    let world = with_vault(&[&CLAUDE, &CODEX]);
    let frame = world.sh("interlinked bootstrap").trim_end().len() - CARD.len();
    world.write(".ai-session/state.json", "{}");
    world.write("~/vault/card.md", "é".repeat(10_000 - frame));
    let answer = fire(&world, &CLAUDE, SessionStart).json();
    let context = answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert!(context.chars().count() == 10_000 && context.ends_with(".md"));
    assert!(fire(&world, &CLAUDE, Prompt).stdout.contains("state.json"), "the rest was lost");
    assert!(fire(&world, &CODEX, Prompt).stdout.contains("too_large: the card comes to 19"));
    assert!(world.run("interlinked doctor", "").stdout.contains("bytes and Codex takes 10000"));

    world.write("~/vault/card.md", "é".repeat(10_001 - frame));
    assert!(fire(&world, &CLAUDE, Prompt).stdout.contains("too_large: the card comes to 10001"));
}

#[test]
fn a_broken_hook_or_payload_blocks_a_prompt_only_where_a_vault_is_set() {
    let world = with_vault(CLIENTS);
    let garbled = || world.run(&installed_line(&world, &GROK, GROK.hook_for(Prompt).unwrap()), "{");
    assert!(garbled().code == Some(2) && garbled().stderr.starts_with("identity not loaded: inv"));

    world.sh("rm ~/../bin/interlinked-hook");
    for client in CLIENTS.iter().filter(|client| client.door.block.is_some()) {
        let run = fire(&world, client, Prompt);
        let said = if run.code == Some(2) { run.stderr } else { run.json().to_string() };
        assert!(said.contains("identity not loaded: service_unavailable: the hook"), "{said}");
    }
    world.sh("interlinked bootstrap off");
    assert_eq!(garbled().code, Some(1));
}

#[test]
fn the_command_answers_as_a_hook_too() {
    let world = with_vault(&[&KIMI]);
    let answer = |flags: &str| world.run(&format!("interlinked bootstrap --hook {flags}"), "");
    let gate = "--client cursor --event beforeSubmitPrompt";
    assert!(answer("--client kimi-code").json()["message"].as_str().unwrap().contains(CARD));
    assert!(answer("--client cursor").json()["additional_context"].is_string());
    assert_eq!(answer(gate).stdout.trim(), CURSOR.hook_for(Prompt).unwrap().neutral);
    assert!(answer("--client cursor --event stop").stderr.contains("one of: preToolUse, before"));
    let from_home = "CURSOR_PROJECT_DIR=$PWD interlinked -C ~ bootstrap --hook --client cursor";
    assert!(world.sh(from_home).contains(CARD));
    world.sh("rm -r ~/vault");
    assert_eq!(answer(gate).json()["continue"], false);
    for run in ["--client kimi", "--client grok-build"].map(answer) {
        assert!(run.code == Some(2) && run.stderr.starts_with(GONE), "{run}");
    }
    world.sh("interlinked disable");
    assert_eq!(answer("--client kimi").to_string(), "exit 0\n");
}
