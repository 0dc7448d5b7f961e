//! What an agent is told of its edits. Here the checker is a few lines of sh in the person's own
//! settings; `real_checkers` has those of the table.

mod attribution;
mod baselines;
mod delivery;
pub mod real_checkers;
mod shortfalls;

use std::cell::Cell;

use interlinked_testkit::{Run, World};
use serde_json::{Value, json};

use crate::support::{eventually, hook, world};

/// Calls each line with `BAD` an error and each with `ODD` a warning, after any pause that is
/// asked for in `~/pause`.
const CHECKER: &str = r#"#!/bin/sh
echo run >> ~/runs
[ -f ~/pause ] && sleep "$(cat ~/pause)"
awk '/BAD/ { print FILENAME ":" FNR ": error: " $NF " is bad" }
     /ODD/ { print FILENAME ":" FNR ": warning: " $NF " is odd" }' "$@"
"#;

/// A project in which `main.cfg` already has an error.
pub fn checked_world() -> World {
    let world = world();
    world.write("main.cfg", "one\nBAD old\nthree\n");
    world.write("other.cfg", "fine\n");
    world.write("~/../bin/cfg-check", CHECKER);
    world.sh("chmod +x ~/../bin/cfg-check && git add -A && git commit -qm cfg");
    world.sh("interlinked enable --client claude");
    configure(&world, json!({ "cfg": { "command": "cfg-check", "file_types": [".cfg"] } }));
    world
}

pub fn configure(world: &World, checks: Value) {
    let settings = json!({ "quality_checks": checks });
    world.write(".interlinked/guard-rules.local.json", settings.to_string());
}

/// Plays a client's part. Each method returns all that the model would have been told.
pub struct Session<'w> {
    pub world: &'w World,
    runner: &'static str,
    pub id: &'static str,
    pub subagent: Option<&'static str>,
    calls: Cell<u32>,
}

impl<'w> Session<'w> {
    pub fn new(world: &'w World, runner: &'static str, id: &'static str) -> Self {
        let session = Self { world, runner, id, subagent: None, calls: Cell::new(0) };
        session.prompt();
        session
    }

    pub fn claude(world: &'w World) -> Self {
        Self::new(world, "claude-code", "s-1")
    }

    pub fn send(&self, event: &str, mut fields: Value) -> Run {
        fields["session_id"] = self.id.into();
        if let Some(subagent) = self.subagent {
            fields["agent_id"] = subagent.into();
        }
        let run = hook(self.world, self.runner, event, fields);
        assert_eq!(run.code, Some(0), "{run}");
        run
    }

    fn heard_at(&self, event: &str, fields: Value) -> String {
        let run = self.send(event, fields);
        let context = || run.json()["hookSpecificOutput"]["additionalContext"].take();
        let context = (!run.stdout.is_empty()).then(context).unwrap_or_default();
        let is_ours = |line: &&str| {
            !line.starts_with("interlinked [team") && !line.starts_with("interlinked:")
        };
        context
            .as_str()
            .unwrap_or_default()
            .lines()
            .filter(is_ours)
            .map(|line| format!("{line}\n"))
            .collect()
    }

    pub fn prompt(&self) -> String {
        self.heard_at("UserPromptSubmit", json!({ "prompt": "go on" }))
    }

    /// One call, which does its work between its two events.
    pub fn call(&self, tool: &str, input: Value, work: impl FnOnce()) -> String {
        self.calls.set(self.calls.get() + 1);
        let id = format!("{}-call-{}", self.id, self.calls.get());
        let mut fields = json!({ "tool_name": tool, "tool_input": input, "tool_use_id": id });
        let before = self.heard_at("PreToolUse", fields.clone());
        work();
        fields["tool_response"] = "done".into();
        before + &self.heard_at("PostToolUse", fields)
    }

    pub fn end_batch(&self) -> String {
        match self.runner {
            "claude-code" => self.heard_at("PostToolBatch", json!({ "tool_calls": [] })),
            _ => String::new(),
        }
    }

    /// Replaces the first `old`, and does not end the batch.
    pub fn replace(&self, file: &str, old: &str, new: &str) -> String {
        let (world, text) = (self.world, self.world.read(file));
        assert!(text.contains(old), "{old:?} is not in {text:?}");
        let input = json!({ "file_path": world.path(file), "old_string": old, "new_string": new });
        self.call("Edit", input, || world.write(file, text.replacen(old, new, 1)))
    }

    pub fn edit(&self, file: &str, old: &str, new: &str) -> String {
        self.replace(file, old, new) + &self.catch_up()
    }

    pub fn shell(&self, command: &str) -> String {
        let heard =
            self.call("Bash", json!({ "command": command }), || drop(self.world.sh(command)));
        heard + &self.catch_up()
    }

    /// Ends the batch, and hears with a later call what was not ready then.
    pub fn catch_up(&self) -> String {
        let heard = self.end_batch();
        settle(self.world);
        heard + &self.read()
    }

    pub fn read(&self) -> String {
        self.call("Read", json!({ "file_path": self.world.path("README.md") }), || ())
    }

    /// Why the agent is to go on, if it is.
    pub fn stop(&self, is_reentry: bool) -> Option<String> {
        let event = if self.subagent.is_some() { "SubagentStop" } else { "Stop" };
        let run = self.send(event, json!({ "stop_hook_active": is_reentry }));
        let answer = (!run.stdout.is_empty()).then(|| run.json())?;
        let said = [&answer["hookSpecificOutput"]["additionalContext"], &answer["reason"]];
        let said: Vec<_> = said.into_iter().filter_map(Value::as_str).collect();
        (answer["decision"] == "block").then(|| {
            said.join(
                "
",
            )
        })
    }
}

pub fn queued(world: &World) -> usize {
    world.path(".git/interlinked/feedback-v1/queue").read_dir().map_or(0, Iterator::count)
}

pub fn settle(world: &World) {
    eventually("the queue is empty", || queued(world) == 0);
}

/// The rows of one check.
pub fn results(world: &World, check: &str) -> Vec<Value> {
    let rows = world.run("cat .interlinked/check-results.jsonl", "").stdout;
    let rows = rows.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    rows.filter(|row| row["checks"][0]["id"] == check).collect()
}

/// The lines that tell of findings, up to their messages.
pub fn places(heard: &str) -> Vec<&str> {
    let findings =
        heard.lines().filter(|line| line.contains(": error [") || line.contains(": warning ["));
    findings.map(|line| &line[..=line.find(']').unwrap()]).collect()
}
