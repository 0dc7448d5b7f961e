//! Seeded random trees and changes, and rewinds that are killed on the way.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use fastrand::Rng;
use interlinked_testkit::World;

use crate::checkpoint_support::{Files, checkpoint, files, git_state, json, rewind};
use crate::support::PROGRAMS;

/// Few, so that a change often lands on a file or folder that is already there.
const NAMES: &[&[u8]] =
    &[b"a", b"b.txt", b"a b", b"-rf", b"new\nline", b"\"q\\", b"caf\xc3\xa9", b"\xff\xfe", b"*"];
const LINES: &[&[u8]] = &[b"one\n", b"two\r\n", b"Three\r\n", b"four", b"\r", b"\xef\xbb\xbf"];
const SETTINGS: &[&str] = &[
    "true",
    "git config core.autocrlf true",
    "git config core.autocrlf input",
    "echo '* text=auto' > .gitattributes",
    "git config filter.low.clean 'tr A-Z a-z' && echo '*.txt filter=low' > .gitattributes",
];
const GIT_STEPS: &[&str] = &[
    "true",
    "git add -A",
    "git add -A && git commit -qm more",
    "git stash -q",
    "git reset -q --hard",
    "git clean -qfd",
];

/// A checkpoint of `before`, in a tree that has since become `after`.
struct Story {
    world: World,
    id: String,
    before: Files,
    after: Files,
}

impl Story {
    fn new(seed: u64) -> Self {
        let (world, mut rng) = (World::empty().install(PROGRAMS), Rng::with_seed(seed));
        world.sh(rng.choice(SETTINGS).unwrap());
        (0..12).for_each(|_| change(&world, &mut rng));
        world.sh("git add -A && git commit -qm start --allow-empty");
        let mut work = || {
            (0..5).for_each(|_| change(&world, &mut rng));
            world.run(rng.choice(GIT_STEPS).unwrap(), "");
            (0..4).for_each(|_| change(&world, &mut rng));
            files(&world)
        };
        // What an earlier checkpoint remembers must not mislead the next.
        work();
        checkpoint(&world);
        let (before, id) = (work(), checkpoint(&world));
        Self { after: work(), before, id, world }
    }
}

fn change(world: &World, rng: &mut Rng) {
    let existing = rng.choice(files(world).into_keys()).filter(|_| rng.bool());
    let name: PathBuf = match existing {
        Some(name) if rng.u8(..4) > 0 => name,
        Some(name) if rng.bool() => name.join("inner"),
        Some(name) => name.iter().take(1).collect(),
        None => (0..rng.u8(1..4)).map(|_| OsStr::from_bytes(rng.choice(NAMES).unwrap())).collect(),
    };
    if name.starts_with(".gitattributes") {
        return;
    }
    let path = world.project.join(&name);
    for above in name.ancestors().collect::<Vec<_>>().into_iter().rev() {
        let _ = fs::remove_file(world.project.join(above));
    }
    let _ = fs::remove_dir_all(&path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    match rng.u8(..10) {
        0 | 1 => return,
        2 => return symlink(rng.choice(["a", "..", "nowhere"]).unwrap(), &path).unwrap(),
        3 | 4 => fs::write(&path, Vec::from_iter((0..rng.u16(..300)).map(|_| rng.u8(..)))),
        _ => fs::write(
            &path,
            Vec::from_iter((0..rng.u8(..5)).map(|_| *rng.choice(LINES).unwrap())).concat(),
        ),
    }
    .unwrap();
    if rng.u8(..4) == 0 {
        let executable = path.metadata().unwrap().permissions().mode() | 0o111;
        fs::set_permissions(&path, Permissions::from_mode(executable)).unwrap();
    }
}

#[test]
fn a_rewind_gives_back_every_byte_and_can_be_undone() {
    let seeds = std::env::var("REWIND_SEEDS").map_or(24, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let Story { world, id, before, after } = Story::new(seed);
        let state = git_state(&world);
        let undo = rewind(&world, &id);
        assert_eq!(files(&world), before, "seed {seed}");
        undo.map(|undo| rewind(&world, &undo));
        assert_eq!((files(&world), git_state(&world)), (after, state), "seed {seed}");
    }
}

/// Runs the rewind after `killer(1)`, `killer(2)` and so on, until it survives, and returns how
/// many deaths left the tree halfway. After each, both the old state and the new can be reached.
fn check_kills(story: &Story, killer: impl Fn(usize) -> String) -> usize {
    let Story { world, id, before, after } = story;
    let (state, mut halfway) = (git_state(world), 0);
    for point in 1.. {
        let run = world.run(&format!("{} interlinked rewind {id} --force", killer(point)), "");
        let left = files(world);
        for (path, file) in &left {
            assert!([before, after].iter().any(|whole| whole.get(path) == Some(file)), "{path:?}");
        }
        if left != *after {
            halfway += usize::from(left != *before);
            let safety = json(world, "checkpoint list --limit 1")[0].clone();
            assert_eq!(safety["trigger"], "before_rewind");
            rewind(world, id);
            assert_eq!(files(world), *before, "finishing, after point {point}");
            rewind(world, safety["id"].as_str().unwrap());
            assert_eq!(files(world), *after, "undoing, after point {point}");
        }
        match run.code {
            Some(0) => break,
            code => assert!(code.is_none_or(|code| code > 128), "point {point}: {run}"),
        }
    }
    assert_eq!(git_state(world), state);
    world.sh("git fsck");
    halfway
}

/// Stands in for git, and kills its caller at a given start of a process or read of an object.
/// A rewind reads an object before it writes each file.
const FATAL_GIT: &str = r#"#!/bin/sh
PATH=${PATH#*:}
tick() { echo >> ~/ticks; [ "$(wc -l < ~/ticks)" -lt "$POINT" ] || { kill -9 "$VICTIM"; exit; }; }
tick
case "$*" in
*--batch) while read -r name; do tick; echo "$name"; done | git "$@" ;;
*) exec git "$@" ;;
esac
"#;

#[test]
fn a_rewind_killed_between_any_two_steps_loses_nothing() {
    let check = |seed| {
        let story = Story::new(seed);
        story.world.write("~/fatal/git", FATAL_GIT);
        story.world.sh("chmod +x ~/fatal/git");
        check_kills(&story, |point| {
            format!(": > ~/ticks; export POINT={point} VICTIM=$$ PATH=~/fatal:$PATH; exec")
        })
    };
    assert!((100..102).map(check).sum::<usize>() > 2);
}

#[test]
#[ignore = "needs strace"]
fn a_rewind_killed_at_any_system_call_that_writes_loses_nothing() {
    let calls = "write ?unlink,unlinkat ?rename,?renameat,renameat2 ?mkdir,mkdirat ?rmdir,fchmod";
    let check = |seed| {
        let story = Story::new(seed);
        let kill_at = |call: &str| {
            check_kills(&story, |point| {
                format!("exec strace -o /dev/null -e 'inject={call}:signal=KILL:when={point}'")
            })
        };
        calls.split(' ').map(kill_at).sum::<usize>()
    };
    assert!((200..202).map(check).sum::<usize>() > 10);
}
