//! Copilot and Grok also run Claude Code's hooks. Whichever are installed, each call is judged and
//! logged once, and answered as its real caller needs.

use interlinked_scripted_model::Step;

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

fn beside_its_own_hooks(client: &str) {
    each_call_is_handled_once(client, &format!("claude,{client}"));
}

fn without_hooks_of_its_own(client: &str) {
    each_call_is_handled_once(client, "claude");
}

/// Claude Code's installed line then answers by itself. It knows only Claude Code's names for the
/// read tools, which Copilot sends it and Grok does not.
fn with_the_hook_program_deleted(client: &str) {
    let agent = Agent::with_hooks_of(client, &format!("claude,{client}"));
    let world = &agent.world;
    std::fs::remove_file(world.bin.join("interlinked-hook")).unwrap();
    let [refusal, content] =
        agent.told([agent.write("new.txt", "new\n"), Step::Read(world.path("notes.txt"))]);
    assert!(!world.path("new.txt").exists());
    assert_says(&refusal, &["interlinked install-hooks"]);
    assert_eq!(content.contains("Untracked notes."), client == "copilot", "{content}");
}

scenarios! {
    beside_its_own_hooks: copilot grok;
    without_hooks_of_its_own: copilot grok;
    with_the_hook_program_deleted: copilot grok;
}
