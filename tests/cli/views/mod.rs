//! The views over the record. Our rows come through the hook; the TypeScript tool's are written.

mod dashboard;
mod history;
mod impact;
mod recurrence;
mod sources;
mod trace;

use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Stdio};

use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::authorship_support::{play, project, send};
use crate::support::bash;

/// Session `a` edits, is asked, is denied and fails. Session `b` changes one of the same files.
fn busy() -> World {
    let world = project();
    send(&world, "a", "UserPromptSubmit", json!({ "prompt": "Move the port" }));
    play(
        &world,
        "a Edit src/app.ts 3000 4000
         a sed -i s/double/twice/ src/util.ts
         a? git reset --hard
         a ls missing-1",
    );
    send(&world, "a", "PreToolUse", bash("cat .env"));
    play(&world, "a Stop\nb echo more >> src/util.ts");
    world
}

#[track_caller]
fn report(world: &World, arguments: &str) -> Value {
    serde_json::from_str(&world.sh(&format!("interlinked --json {arguments}"))).unwrap()
}

/// What a command that must fail says.
#[track_caller]
fn refusal(world: &World, arguments: &str) -> String {
    let run = world.run(&format!("interlinked {arguments}"), "");
    assert!(run.code != Some(0) && run.stdout.is_empty(), "{run}");
    run.stderr
}

/// Some fields of each member of a list, which are named with spaces between.
#[track_caller]
fn pick(list: &Value, fields: &str) -> Value {
    let chosen = |item: &Value| fields.split(' ').map(|name| item[name].clone()).collect::<Value>();
    list.as_array().unwrap().iter().map(chosen).collect()
}

fn write_rows(world: &World, source: &str, rows: Value) {
    let lines = rows.as_array().unwrap().iter().map(|row| format!("{row}\n"));
    world.write(&format!(".interlinked/{source}.jsonl"), lines.collect::<String>());
}

/// A command that runs until it is dropped.
struct Running(Child, Lines<BufReader<ChildStdout>>);

impl Running {
    fn start(world: &World, arguments: &str) -> Self {
        let mut command = world.command("interlinked");
        let mut child = command.args(arguments.split(' ')).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Self(child, lines)
    }

    fn line(&mut self) -> String {
        self.1.next().unwrap().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
