use std::fs;
use std::path::Path;

use interlinked_testkit::World;
use serde_json::{Map, Value, json};

use super::{FIXTURES, assert_answers, releases};
use crate::install_support::read_json;
use crate::support::{PROGRAMS, bash, payload};

fn store(release: &Path) -> Value {
    let world = World::empty().install(PROGRAMS);
    world.sh(&format!("sh '{FIXTURES}/story.sh'"));
    let tarball = release.join("home.tar.gz");
    let without = "--exclude '*.sample' --exclude billing-service";
    world.sh(&format!("tar -czf {tarball:?} --numeric-owner {without} -C ~ code"));

    let moved = unpack(release);
    let questions = fs::read_to_string(format!("{FIXTURES}/questions.txt")).unwrap();
    let answers = questions.lines().map(|question| (question.into(), ask(&moved, question)));
    json!({ "root": world.root, "answers": answers.collect::<Map<_, _>>() })
}

fn unpack(release: &Path) -> World {
    let world = World::empty().install(PROGRAMS);
    world.sh(&format!("tar -xzf {:?} --no-same-owner -C ~", release.join("home.tar.gz")));
    world
}

fn ask(world: &World, question: &str) -> Value {
    let answer = world.scrub(&world.sh(&format!("{question} --json")));
    let mut answer: Value = serde_json::from_str(&answer).unwrap();
    // These say when and how it looked, and not what it found.
    if let Some(fields) = answer.as_object_mut() {
        fields.retain(|name, _| !["coverage", "observed_at", "watched"].contains(&name.as_str()));
    }
    answer
}

#[test]
fn a_stored_home_gives_the_same_answers_and_goes_on_working() {
    for (release, stored) in releases("home.json", store) {
        let world = unpack(&release);
        assert_answers(&release, &stored["answers"], |question| ask(&world, question));

        let settings = read_json(&world, ".claude/settings.local.json");
        let line = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
        let line = line.replace(stored["root"].as_str().unwrap(), world.root.to_str().unwrap());
        let line = format!("export CLAUDE_PROJECT_DIR=$PWD; {line}");
        let answer = world.run(&line, payload(&world, "PreToolUse", bash("git reset --hard")));
        assert!(answer.stdout.contains("[git.discard]"), "{answer}");
        assert_eq!(ask(&world, "interlinked audit verify")["valid"], true);

        let checkpoints = stored["answers"]["interlinked checkpoint list"].as_array().unwrap();
        let first = checkpoints.last().unwrap()["id"].as_str().unwrap();
        world.sh(&format!("git checkout -q src && rm notes.txt && interlinked rewind -f {first}"));
        assert_eq!(world.read("notes.txt"), "Notes of a morning.\n");
        assert!(world.read("src/app.ts").contains("café") && !world.path("src/tax.ts").exists());

        world.sh("interlinked uninstall-hooks");
        assert!(!world.path(".codex/hooks.json").exists());
    }
}
