//! Agents and a person at work in one project, written as a script.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::support::{bash, hook, without_checks, world};

/// An enabled project that holds a person's unsaved work.
pub fn project() -> World {
    let world = world().with_unsaved_work();
    world.sh("interlinked enable --client claude");
    // These agents take turns at one file faster than a reservation would let them.
    world.sh("interlinked rules disable team.reserved team.shared team.stale-read team.sweep");
    without_checks(world)
}

/// Plays one line after another. Each is `who[how] what`.
///
/// `you` is the person, whose commands no hook sees. Any other name is a session, and `a/sub` a
/// subagent. `what` is a command, `Read FILE`, `Write FILE TEXT`, `Edit FILE OLD NEW` or `Stop`.
///
/// | `how` | The call |
/// |---|---|
/// | | passes, runs and ends |
/// | `?` | is asked about, and refused |
/// | `!` | is asked about, agreed to, runs and ends |
/// | `<` | passes, and no more happens yet |
/// | `~` | passes and runs, and its end is not reported |
/// | `>` | has begun earlier, and now runs and ends |
#[track_caller]
pub fn play(world: &World, script: &str) {
    for line in script.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (actor, what) = line.split_once(' ').unwrap();
        let who = actor.trim_end_matches(['?', '!', '<', '~', '>']);
        let how = &actor[who.len()..];
        if who == "you" {
            world.sh(what);
            continue;
        }
        let send = |event: &str, fields: Value| send(world, who, event, fields);
        if what == "Stop" {
            send("Stop", json!({}));
            continue;
        }
        let mut call = call(world, what);
        if how != ">" {
            let answer = send("PreToolUse", call.clone());
            let verdict = answer["permissionDecision"].as_str().unwrap_or("pass");
            let expected = if matches!(how, "?" | "!") { "ask" } else { "pass" };
            assert_eq!(verdict, expected, "at `{line}`: {answer}\n{script}");
        }
        if matches!(how, "?" | "<") {
            continue;
        }
        let (event, field, output) = match perform(world, &call) {
            Ok(output) => ("PostToolUse", "tool_response", output),
            Err(error) => ("PostToolUseFailure", "error", error.into()),
        };
        call[field] = output;
        if how != "~" {
            send(event, call);
        }
    }
}

/// Sends one event of `who`, and returns the inner part of the answer.
#[track_caller]
pub fn send(world: &World, who: &str, event: &str, mut fields: Value) -> Value {
    let (session, subagent) = who.split_once('/').map_or((who, None), |(a, b)| (a, Some(b)));
    fields["session_id"] = session.into();
    if let Some(subagent) = subagent {
        fields["agent_id"] = subagent.into();
    }
    let run = hook(world, "claude-code", event, fields);
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
    if run.stdout.is_empty() { Value::Null } else { run.json()["hookSpecificOutput"].take() }
}

fn call(world: &World, what: &str) -> Value {
    let words: Vec<_> = what.split(' ').map(|word| word.replace(r"\n", "\n")).collect();
    let tool = |input: Value| json!({ "tool_name": words[0], "tool_input": input });
    let mut call = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["Read", file] => tool(json!({ "file_path": world.path(file) })),
        ["Write", file, text] => tool(json!({ "file_path": world.path(file), "content": text })),
        ["Edit", file, old, new] => {
            tool(json!({ "file_path": world.path(file), "old_string": old, "new_string": new }))
        }
        _ => bash(what),
    };
    call["tool_use_id"] = what.into();
    call
}

fn perform(world: &World, call: &Value) -> Result<Value, String> {
    let input = |key: &str| call["tool_input"][key].as_str().unwrap();
    let read = || fs::read_to_string(input("file_path")).unwrap();
    match call["tool_name"].as_str().unwrap() {
        "Read" => return Ok(json!({ "file": { "content": read() } })),
        "Write" => world.write(input("file_path"), input("content")),
        "Edit" => {
            let edited = read().replacen(input("old_string"), input("new_string"), 1);
            world.write(input("file_path"), edited);
        }
        _ => {
            let run = world.run(input("command"), "");
            let output = json!({ "stdout": run.stdout.trim_end() });
            return if run.code == Some(0) { Ok(output) } else { Err(run.stderr) };
        }
    }
    Ok(json!({}))
}

/// Every file, folder and symlink of the project, with its mode and content, but for those of tools.
pub fn tree(world: &World) -> Vec<String> {
    let (mut listed, mut pending) = (Vec::new(), vec![world.project.clone()]);
    while let Some(path) = pending.pop() {
        let metadata = path.symlink_metadata().unwrap();
        let content = if metadata.is_dir() {
            let is_ours = |path: &PathBuf| {
                let clients = interlinked_clients::CLIENTS.iter().map(|client| client.folder);
                clients.chain([".git", ".interlinked"]).any(|it| path.ends_with(it))
            };
            let children = fs::read_dir(&path).unwrap().map(|child| child.unwrap().path());
            pending.extend(children.filter(|child| !is_ours(child)));
            Vec::new()
        } else {
            path.read_link().map_or_else(
                |_| fs::read(&path).unwrap(),
                |to| to.into_os_string().into_encoded_bytes(),
            )
        };
        let name = path.strip_prefix(&world.project).unwrap();
        listed.push(format!("{name:?} {:o} {}", metadata.mode(), content.escape_ascii()));
    }
    listed.sort();
    listed
}
