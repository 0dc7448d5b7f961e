//! `harness conformance` on the pinned clients: it passes as built, and fails on a broken adapter.

use interlinked_testkit::{Run, World};
use serde_json::Value;

use super::env_with_clients;
use crate::support::{pinned_clients, world};

fn harness(world: &World, arguments: &[&str]) -> Run {
    let mut command = world.command(world.bin.join("interlinked"));
    Run::of(command.args(["--json", "harness"]).args(arguments).envs(env_with_clients(world)), b"")
}

/// The ids of the probes with this status.
fn probes<'a>(result: &'a Value, status: &str) -> Vec<&'a str> {
    let probes = result["probes"].as_array().unwrap().iter();
    probes
        .filter(|probe| probe["status"] == status)
        .flat_map(|probe| probe["id"].as_str())
        .collect()
}

/// What the client `cannot` do is spelled out, so that no adapter can excuse itself.
fn conforms(client: &str, cannot: &[&str]) {
    let run = harness(&world(), &["conformance", "--client", client]);
    assert_eq!(run.code, Some(0), "{run}");
    let result = &run.json()["clients"][0]["result"];
    assert_eq!(probes(result, "unsupported"), cannot);
    let (_, version) = pinned_clients().find(|(program, _)| *program == client).unwrap();
    assert_eq!(result["client_version"], version);
}

macro_rules! conforming {
    ($($client:ident cannot $probes:expr),* $(,)?) => {$(
        #[test]
        #[ignore = "needs the real client"]
        fn $client() {
            conforms(stringify!($client), &$probes);
        }
    )*};
}

conforming!(
    claude cannot [],
    codex cannot ["deleted-hook-reads"],
    gemini cannot [],
    copilot cannot [],
    opencode cannot [],
    pi cannot [],
    droid cannot [],
    grok cannot [],
    kimi cannot [],
);

/// Breaks an adapter from outside, with one `sed` script for the payload and one for the answer,
/// and requires that just the probes in `failing` fail.
fn fails(client: &str, payload: &str, answer: &str, failing: &[&str]) -> World {
    let world = world();
    let broken = format!(
        "#!/bin/sh\nanswer=$(sed '{payload}' | '{}/real-hook' \"$@\"); status=$?\n\
         printf %s \"$answer\" | sed '{answer}'; exit $status\n",
        world.bin.display()
    );
    let swap = "cd ~/../bin && mv interlinked-hook real-hook && cat >interlinked-hook \
        && chmod +x interlinked-hook";
    assert_eq!(world.run(swap, broken).code, Some(0));
    let run = harness(&world, &["conformance", "--client", client]);
    assert_eq!(run.code, Some(1), "{run}");
    assert_eq!(probes(&run.json()["clients"][0]["result"], "fail"), failing, "{run}");
    world
}

#[test]
#[ignore = "needs the real client"]
fn it_fails_when_codex_is_sent_an_ask() {
    let failing = ["denied-shell", "denied-write", "denied-edit", "reason", "ask"];
    let world = fails("codex", "", r#"s/"deny"/"ask"/"#, &failing);
    let report = harness(&world, &["capabilities"]).json();
    assert_eq!(report["clients"][1]["conformance"]["state"], "failed", "{report}");
}

#[test]
#[ignore = "needs the real client"]
fn it_fails_when_a_tool_is_not_mapped() {
    fails("claude", r#"s/"tool_name":"Write"/"tool_name":"Unheard"/"#, "", &["denied-write"]);
}

#[test]
#[ignore = "needs the real client"]
fn it_fails_when_the_words_are_in_the_wrong_fields() {
    let answer = "s/permissionDecisionReason/why/; s/additionalContext/note/";
    fails("claude", "", answer, &["identity", "reason", "context"]);
}

#[test]
#[ignore = "needs the real client"]
fn it_fails_when_a_bridge_is_told_nothing() {
    let guard = ["denied-shell", "denied-write", "denied-edit", "reason", "context", "ask"];
    fails("pi", "", "/^{/d", &[&["identity"], &guard[..], &["identity-refused"]].concat());
}
