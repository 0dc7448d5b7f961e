//! Other people's clients: the official MCP SDK, and Chromium.

use std::env;
use std::path::PathBuf;

use interlinked_testkit::Run;
use serde_json::json;

use super::{PASSWORD, Site};

/// A world's own `PATH` does not lead to it.
pub fn node() -> PathBuf {
    let path = env::var_os("PATH").unwrap();
    let node = env::split_paths(&path).map(|dir| dir.join("node")).find(|it| it.is_file());
    node.expect("there is no node on the PATH")
}

#[test]
#[ignore = "needs PostgreSQL, Chromium, Node and `npm ci`; run `.ci/run clients server`"]
fn the_official_client_logs_in_through_chromium_and_uses_every_tool_across_replicas() {
    let site = Site::postgres();
    let (server, _, bo) = site.team();
    let replica = site.serve("--auth");
    let prompt = "fix the login <img src=x onerror=alert(1)>";
    bo.ingest(
        json!([{ "agent": "codex", "type": "user_prompt", "session": "s", "prompt": prompt }]),
    );

    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mcp/server.test.js");
    let mut node = site.world.command(node());
    node.envs([
        ("SERVER", &*server.url),
        ("REPLICA", &replica.url),
        ("PASSWORD", PASSWORD),
        ("PROMPT", prompt),
    ]);
    let run = Run::of(node.arg(script), b"");
    assert_eq!(run.code, Some(0), "{run}");
    assert!(replica.log().contains(r#""route":"/mcp","status":200"#));
}
