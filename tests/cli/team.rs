//! Several agents in one checkout, through the hook program.

mod mail;
mod presence;
mod remote;
mod reservations;
mod sweeps;

use interlinked_coordination::Board;
use interlinked_project::Project;
use interlinked_testkit::World;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::support::{payload, world};

const BOARD: &str = ".git/interlinked/coordination/v1";

/// A session or subagent of some client, which sends its events in Claude Code's shape.
#[derive(Clone, Copy)]
struct Actor<'a> {
    world: &'a World,
    runner: &'a str,
    /// A session, and after a slash a subagent.
    id: &'a str,
    /// Assignments for the hook's environment.
    env: &'a str,
}

/// A verdict, and the words that come with it.
#[derive(Debug)]
struct Answer(String, String);

fn project() -> World {
    let world = world();
    world.sh("interlinked enable --client claude");
    world
}

fn claude<'a>(world: &'a World, id: &'a str) -> Actor<'a> {
    Actor { world, runner: "claude-code", id, env: "" }
}

fn codex<'a>(world: &'a World, id: &'a str) -> Actor<'a> {
    Actor { runner: "codex", ..claude(world, id) }
}

impl Actor<'_> {
    fn line(&self, event: &str) -> String {
        format!("{} interlinked-hook --runner {} --event {event}", self.env, self.runner)
    }

    fn payload(&self, event: &str, mut fields: Value) -> String {
        let mut ids = self.id.split('/');
        (fields["session_id"], fields["agent_id"]) = (ids.next().into(), ids.next().into());
        payload(self.world, event, fields)
    }

    #[track_caller]
    fn send(&self, event: &str, fields: Value) -> Answer {
        let run = self.world.run(&self.line(event), self.payload(event, fields));
        assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
        Answer::of(&run.stdout)
    }

    #[track_caller]
    fn says(&self, event: &str) -> Answer {
        self.send(event, json!({}))
    }

    #[track_caller]
    fn begins(&self, command: &str) -> Answer {
        self.send("PreToolUse", call(command))
    }

    /// Runs the command, and reports its end with its output.
    #[track_caller]
    fn finishes(&self, command: &str) -> Answer {
        let mut fields = call(command);
        fields["tool_response"] = json!({ "stdout": self.world.sh(command) });
        self.send("PostToolUse", fields)
    }

    /// A whole call, about which the hook must say nothing.
    #[track_caller]
    fn does(&self, command: &str) {
        self.begins(command).is_silence();
        self.finishes(command).is_silence();
    }

    #[track_caller]
    fn row(&self) -> Value {
        let mut ids = self.id.split('/');
        let (session, subagent) = (json!(ids.next()), json!(ids.next()));
        let report = self.world.run("interlinked agents --all --json", "").json();
        let is_it = |row: &&Value| row["session"] == session && row["subagent"] == subagent;
        report["agents"].as_array().unwrap().iter().find(is_it).expect("not listed").clone()
    }

    #[track_caller]
    fn name(&self) -> String {
        self.row()["name"].as_str().unwrap().into()
    }
}

impl Answer {
    fn of(stdout: &str) -> Self {
        if stdout.is_empty() {
            return Self("pass".into(), String::new());
        }
        let answer: Value = serde_json::from_str(stdout).unwrap();
        let text = |key: &str| answer["hookSpecificOutput"][key].as_str().map(String::from);
        let words = text("permissionDecisionReason").or(text("additionalContext")).expect(stdout);
        Self(text("permissionDecision").unwrap_or("warn".into()), words)
    }

    #[track_caller]
    fn is(&self, verdict: &str, phrases: &[&str]) {
        assert_eq!(self.0, verdict, "{self:?}");
        for phrase in phrases {
            assert!(self.1.contains(phrase), "{phrase:?} is not in {self:?}");
        }
    }

    #[track_caller]
    fn is_silence(&self) {
        self.is("pass", &[]);
    }
}

fn call(command: &str) -> Value {
    json!({ "tool_name": "Bash", "tool_input": { "command": command }, "tool_use_id": command })
}

fn board(world: &World) -> Board {
    Board::of(&Project::discover(&world.project, world.env().into_iter().collect())).unwrap()
}

/// The reserved paths, separated by spaces.
#[track_caller]
fn reserved(world: &World) -> String {
    let report = world.run("interlinked reservations --json", "").json();
    let rows = report["reservations"].as_array().unwrap().iter();
    rows.map(|row| row["path"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// Makes all that is on the board older.
fn let_pass(world: &World, seconds: i64) {
    fn shift(value: &mut Value, by: SignedDuration) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| shift(item, by)),
            Value::Object(fields) => fields.values_mut().for_each(|field| shift(field, by)),
            Value::String(text) => {
                text.parse::<Timestamp>().into_iter().for_each(|at| *text = (at - by).to_string())
            }
            _ => {}
        }
    }
    let file = format!("{BOARD}/board.json");
    let mut state = serde_json::from_str(&world.read(&file)).unwrap();
    shift(&mut state, SignedDuration::from_secs(seconds));
    world.write(&file, state.to_string());
    world.sh(&format!("rm -rf {BOARD}/calm"));
}
