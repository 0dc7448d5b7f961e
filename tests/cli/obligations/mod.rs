//! The ledger of obligations, and all that keeps it.

mod debts;
mod nudges;
mod scenarios;
mod test_first;
mod watched;

use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::checks::{Session, settle};
use crate::support::{bash, world};

const CART: &str = "def price(n):\n    return n\n";

/// A committed Python project with one test.
fn shop(mode: &str) -> World {
    let world = world();
    world.write("shop/cart.py", CART);
    world.write("tests/test_cart.py", "from shop.cart import price\n");
    world.sh("echo lcov.info >> .gitignore && interlinked enable --client claude");
    world.sh(&format!("interlinked mode {mode} && git add -A && git commit -qm shop"));
    world
}

/// Why the hook refuses a call, if it does. The call is not made.
fn refusal(session: &Session, fields: Value) -> Option<String> {
    let run = session.send("PreToolUse", fields);
    let answer = (!run.stdout.is_empty()).then(|| run.json()["hookSpecificOutput"].take())?;
    let reason = answer["permissionDecisionReason"].as_str()?;
    (answer["permissionDecision"] == "deny").then(|| reason.into())
}

fn shell_refusal(session: &Session, command: &str) -> Option<String> {
    refusal(session, bash(command))
}

/// Whether a stop makes the agent go on, and the lines that it says under `rule`.
fn stop(session: &Session, rule: &str) -> (bool, String) {
    settle(session.world);
    let run = session.send("Stop", json!({ "stop_hook_active": false }));
    let answer = if run.stdout.is_empty() { Value::Null } else { run.json() };
    let said = answer["hookSpecificOutput"]["additionalContext"]
        .as_str()
        .or(answer["systemMessage"].as_str());
    (answer["decision"] == "block", under(rule, said.unwrap_or_default()))
}

fn under(rule: &str, said: &str) -> String {
    let tag = format!("[{rule}] ");
    said.lines().filter_map(|line| Some(line.split_once(&tag)?.1)).collect()
}
