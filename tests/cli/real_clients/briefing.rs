//! What a real client makes of a briefing, beyond the probes of `harness conformance`.

use interlinked_scripted_model::Step;

use super::{Agent, assert_says, shell};

/// It lies in git's folder, which a client's read tool may refuse.
fn the_bundle_can_be_read(client: &str) {
    let agent = Agent::new(client);
    agent.world.write("~/vault/card.md", "You are Quince.");
    agent.world.write("~/vault/note.md", "Tea is at four.");
    agent.world.sh("interlinked bootstrap use ~/vault");
    let report = agent.world.run("interlinked bootstrap --json", "").json();
    let bundle = report["bundle"].as_str().unwrap();
    let [told] = agent.told([match client {
        "gemini" => shell(&format!("cat {bundle}")),
        _ => Step::Read(bundle.into()),
    }]);
    assert_says(&told, &["Tea is at four."]);
}

scenarios! {
    the_bundle_can_be_read: claude codex gemini copilot opencode pi droid grok kimi;
}
