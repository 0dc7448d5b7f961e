use std::fs;

use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::rotation::{COMPACT, append, with_rows};
use crate::support::world;

const ARCHIVE: &str = ".interlinked/archive/activity-0001.jsonl.gz";

fn data(world: &World, arguments: &str) -> Value {
    world.run(&format!("interlinked data {arguments} --json"), "").json()
}

#[test]
fn a_bad_byte_is_reported_and_hides_no_later_member() {
    let world = world();
    // 63 rows to a member, and five members.
    append(&world, 0..300, 8000);
    world.sh(COMPACT);
    let intact = fs::read(world.path(ARCHIVE)).unwrap();
    let second = (1..).find(|&at| intact[at..].starts_with(&intact[..10])).unwrap();
    let place = |world| data(world, "search --kind notification --offset 200 --limit 1");
    let before = place(&world)["records"].take();

    // In a header, the text, a checksum, and across two members.
    for bad in
        [0..1, 500..501, second - 8..second - 7, second - 1..second, second - 50..second + 50]
    {
        let mut bytes = intact.clone();
        bytes[bad.clone()].iter_mut().for_each(|byte| *byte ^= 0x55);
        world.write(ARCHIVE, bytes);
        for command in ["scan --all", "search"] {
            let found = data(&world, &format!("{command} --kind notification --limit 1000"));
            let records = found["records"].as_array().unwrap();
            let count = |n: usize| {
                let summary = n.to_string();
                records.iter().filter(|it| it["summary"] == summary).count()
            };
            assert!((140..300).all(|number| count(number) == 1), "{bad:?} {command}");
            assert_eq!(found["coverage"]["complete"], false, "{bad:?} {command}");
        }
        if bad.end < second {
            assert_eq!(place(&world)["records"], before, "{bad:?}");
        }
        let logs = world.run("interlinked logs --limit 1000", "");
        assert!(logs.stdout.contains("  140\n") && logs.stderr.contains("damaged"), "{bad:?}");
        assert_eq!(world.run("interlinked audit verify", "").code, Some(1));
        world.run("interlinked data index", "");
        assert!(world.sh("interlinked data status").contains("cannot be decompressed"), "{bad:?}");
    }
}

#[test]
fn an_archive_that_is_gone_is_missed_by_every_answer_that_needs_it() {
    let world = with_rows(5);
    world.sh(COMPACT);
    let rows = world.run(&format!("interlinked query --json --file {ARCHIVE}"), "").json();
    assert_eq!(rows["rows"].as_array().unwrap().len(), 4);

    world.sh(&format!("rm {ARCHIVE}"));
    let complete = |arguments| data(&world, arguments)["coverage"]["complete"].take();
    assert_eq!(
        ["search", "sessions", "search --no-archives", "search --source timeline"].map(complete),
        [false, false, true, true].map(|it| json!(it))
    );
    assert_eq!(data(&world, "health")["healthy"], false);
    let says = |command| world.sh(&format!("interlinked {command} 2>&1")).contains("it is gone");
    assert_eq!(["data status", "logs", "logs --limit 1"].map(says), [true, true, false]);
    world.sh("rm .interlinked/archive/manifest.json");
    assert_eq!(complete("search"), true);
}

#[test]
fn health_tells_of_events_that_were_lost() {
    let world = with_rows(1);
    world.write(".interlinked/activity-losses-v1", "\0\0");
    assert!(world.sh("interlinked data health").contains("it lacks 2 events"));
}
