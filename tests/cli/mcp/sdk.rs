use interlinked_testkit::Run;
use serde_json::json;

use super::rows;
use crate::support::{hook, world};

#[test]
#[ignore = "needs Node and `npm ci`; run `.ci/run clients mcp`"]
fn the_official_client_uses_every_tool_directly_and_through_the_proxy() {
    let world = world();
    world.sh("mkdir .interlinked");
    hook(&world, "claude-code", "UserPromptSubmit", json!({ "prompt": "fix the login" }));

    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mcp/sdk.test.js");
    let path = std::env::var_os("PATH").unwrap();
    let node = std::env::split_paths(&path).map(|dir| dir.join("node")).find(|it| it.is_file());
    let run = Run::of(world.command(node.expect("there is no node on the PATH")).arg(script), b"");
    assert_eq!(run.code, Some(0), "{run}");

    let answers = rows(&world, "mcp_response");
    assert_eq!(answers.iter().filter(|row| row["tool"] == "mcp__ours__handoff").count(), 2);
}
