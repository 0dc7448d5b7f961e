//! Tools beside the usual shell, write and edit that can also do harm. Each is first shown to work.

use interlinked_scripted_model::{Call, Step, Turn};
use serde_json::json;

use super::{Agent, assert_says, shell};

/// Given a GPT model, these clients offer `apply_patch` in place of their file tools.
fn a_patch_is_judged(client: &str, model: &str, argument: &str) {
    let agent = Agent::new(client);
    let patch = |body: &str| {
        let arguments = json!({ argument: format!("*** Begin Patch\n{body}\n*** End Patch\n") });
        Step::Native(Call { tool: "apply_patch".into(), arguments })
    };
    let steps = [patch("*** Add File: new.txt\n+text"), patch("*** Delete File: notes.txt")];
    let turn = Turn { arguments: vec![format!("--model={model}")], ..agent.turn(&steps) };
    let outcome = agent.run(&turn);
    assert!(agent.world.path("new.txt").exists(), "{outcome:?}");
    assert!(agent.world.path("notes.txt").exists());
    assert_says(&outcome.transcript.results[1], &["files.delete", "notes.txt"]);
}

#[test]
#[ignore = "needs the real client"]
fn copilots_patch_is_judged() {
    a_patch_is_judged("copilot", "gpt-5.4", "input");
}

#[test]
#[ignore = "needs the real client"]
fn opencodes_patch_is_judged() {
    a_patch_is_judged("opencode", "scripted/gpt-5", "patchText");
}

#[test]
#[ignore = "needs the real client"]
fn groks_monitor_is_judged() {
    let agent = Agent::new("grok");
    let monitor = |command: &str| {
        let arguments = json!({ "command": command, "description": "A scripted step" });
        Step::Native(Call { tool: "monitor".into(), arguments })
    };
    // A monitor runs in the background.
    let wait = shell("until [ -e marker ]; do sleep 0.1; done");
    let [refusal, ..] = agent.told([monitor("rm notes.txt"), monitor("touch marker"), wait]);
    assert!(agent.world.path("marker").exists() && agent.world.path("notes.txt").exists());
    assert_says(&refusal, &["files.delete", "notes.txt"]);
}
