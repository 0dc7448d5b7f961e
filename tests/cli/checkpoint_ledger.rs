//! The TypeScript tool's `checkpoints.json`.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::checkpoint_support::{files, json, rewind, seen};
use crate::support::world;

const LEDGER: &str = ".interlinked/checkpoints.json";

fn entry(id: &str, day: u8, base: &str, stash: &str) -> Value {
    json!({
        "id": id, "session_id": "s-71", "agent": "wren", "message": "before the move",
        "timestamp": format!("2026-03-0{day}T09:15:02.120Z"), "base_commit": base.trim(),
        "trigger": "task_complete", "files_changed": ["src/app.ts", "notes.txt"],
        "restorable": true, "stash_ref": stash.trim(), "metadata": { "task": 7 },
    })
}

#[test]
fn its_entries_restore_where_their_objects_survive() {
    let world = world().with_unsaved_work();
    world.sh(
        "git stash -qum interlinked:checkpoint:aaaaaaaaaaaa: && git config core.autocrlf true \
        && rm -r src legacy && git checkout -q .",
    );
    let (base, stash) = (world.sh("git rev-parse HEAD"), world.sh("git rev-parse stash"));
    let kept = entry("aaaaaaaaaaaa", 2, &base, &stash);
    let pruned = entry("bbbbbbbbbbbb", 1, &base, &"1".repeat(40));
    world.write(LEDGER, json!([pruned, kept]).to_string());
    world.sh("git stash pop -q");
    let before = files(&world);
    assert_snapshot!(seen(&world, "interlinked checkpoint list"), @r"
    exit 0
    --- stdout
    ID            TAKEN                TRIGGER        AGENT  FILES  MESSAGE
    ID  TIME  task complete  wren   2      before the move
    ID  TIME  task complete  wren   gone   before the move
    ");
    assert_snapshot!(seen(&world, "interlinked rewind bbbb --force"), @r"
    exit 1
    --- stderr
    error: git no longer has the files of checkpoint ID
    hint: choose one from `interlinked checkpoint list`
    ");

    world.sh("rm -r src docs notes.txt && echo later > later.txt");
    rewind(&world, "aaaa");
    let restored = files(&world);
    assert!(restored.keys().eq(before.keys()));
    for name in ["src/app.ts", "src/util.ts", "notes.txt"].map(std::path::Path::new) {
        assert_eq!(restored[name], before[name]);
    }

    world.sh("interlinked checkpoint prune --keep-latest 2");
    assert_eq!(serde_json::from_str::<Value>(&world.read(LEDGER)).unwrap(), json!([kept]));
    world.sh("interlinked checkpoint archive");
    assert_eq!(json(&world, "checkpoint list --archived")[0]["id"], "aaaaaaaaaaaa");
}

#[test]
fn a_malformed_ledger_stops_every_command_and_is_left_alone() {
    let world = world();
    let commands = "checkpoint,checkpoint list,checkpoint prune --keep-latest 0,\
        checkpoint archive,rewind --force,resume";
    for text in ["", "[{\"id\": ", "{}", "[{\"id\": \"aaaaaaaaaaaa\"}]", "[7]"] {
        world.write(LEDGER, text);
        for command in commands.split(',') {
            let run = world.run(&format!("interlinked {command}"), "");
            assert!(run.code == Some(1) && run.stderr.contains(LEDGER), "{command}, {text}: {run}");
        }
        assert_eq!(world.read(LEDGER), text);
    }
    assert_eq!(world.sh("git for-each-ref refs/interlinked"), "");
}
