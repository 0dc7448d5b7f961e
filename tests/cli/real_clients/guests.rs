//! Copilot and Grok also run Claude Code's hooks. Whichever are installed, each call is judged and
//! logged once, and answered as its real caller needs.

use super::{Agent, RESET, assert_says, shell};
use crate::logs::logged;

fn each_call_is_handled_once(client: &str, enabled: &str) {
    let agent = Agent::with_hooks_of(client, enabled);
    let conflict = format!("{} ours\n{}\n{} theirs\n", "<".repeat(7), "=".repeat(7), ">".repeat(7));
    let [_, write, reset] =
        agent.told([shell("touch marker"), agent.write("merged.txt", &conflict), shell(RESET)]);
    let world = &agent.world;
    assert!(world.path("marker").exists() && !world.path("merged.txt").exists());
    assert!(agent.has_the_edit());
    assert_says(&write, &["files.conflict-markers"]);
    assert_says(&reset, &["git.discard", "interlinked allow"]);

    let id = agent.driver.client;
    for (kind, count) in [
        ("session_start", 1),
        ("user_prompt", 1),
        ("tool_use_start", 3),
        ("guard_allow", 1),
        ("guard_block", 2),
        ("tool_use", 1),
    ] {
        assert_eq!(logged(world, &format!("--type {kind}"), "client"), vec![id; count], "{kind}");
    }
}

#[test]
#[ignore = "needs the real client"]
fn copilot_with_both_sets_of_hooks() {
    each_call_is_handled_once("copilot", "claude,copilot");
}

#[test]
#[ignore = "needs the real client"]
fn copilot_with_only_claudes_hooks() {
    each_call_is_handled_once("copilot", "claude");
}

#[test]
#[ignore = "needs the real client"]
fn grok_with_both_sets_of_hooks() {
    each_call_is_handled_once("grok", "claude,grok");
}

#[test]
#[ignore = "needs the real client"]
fn grok_with_only_claudes_hooks() {
    each_call_is_handled_once("grok", "claude");
}
