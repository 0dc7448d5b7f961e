//! Taking, listing and removing checkpoints.

use insta::assert_snapshot;
use serde_json::json;

use crate::checkpoint_support::{COLLECT, checkpoint, files, git_state, json, rewind, seen};
use crate::support::world;

#[test]
fn a_person_takes_lists_shows_and_compares() {
    let world = world().with_unsaved_work();
    world.sh("git add notes.txt && echo A=1 > prod.env");
    assert_snapshot!(seen(&world, "interlinked checkpoint 'before the refactor' --agent wren"), @r"
    exit 0
    --- stdout
    Took checkpoint ID, with 4 changed files.
    Not in it:
      prod.env  a secret file
    To come back: interlinked rewind ID
    ");
    let first = json(&world, "checkpoint list")[0]["id"].as_str().unwrap().to_owned();
    world.sh("rm README.md && echo 1 > new.ts && echo 2 >> notes.txt");
    let second = checkpoint(&world);
    assert_snapshot!(seen(&world, "interlinked checkpoint list"), @r"
    exit 0
    --- stdout
    ID            TAKEN                TRIGGER  AGENT  FILES  MESSAGE
    ID  TIME  manual          6
    ID  TIME  manual   wren   4      before the refactor
    ");
    assert_snapshot!(seen(&world, &format!("interlinked checkpoint show {}", &first[..8])), @r"
    exit 0
    --- stdout
    Checkpoint  ID
    Message     before the refactor
    Taken       TIME (manual)
    Agent       wren
    Branch      main
    Commit      SHA
    Ref         refs/interlinked/checkpoints/ID
    Changed:
      docs/guides/setup.md
      notes.txt
      prod.env
      src/app.ts
    Not in it:
      prod.env  a secret file
    A rewind restores only files. Git can also bring back:
      what was staged  git read-tree --reset refs/interlinked/checkpoints/ID:index
    ");
    assert_snapshot!(seen(&world, &format!("interlinked checkpoint compare {first} {second}")), @r"
    exit 0
    --- stdout
    From ID to ID:
      delete  README.md
      create  new.ts
      modify  notes.txt
    To see the lines: git diff SHA SHA
    ");

    let count = |line: &str| json(&world, line).as_array().unwrap().len();
    assert_eq!(count("checkpoint list --agent wren"), 1);
    assert_eq!(count("checkpoint list --limit 1"), 1);
    assert_eq!(count("checkpoint list --since 1h"), 2);
    assert_eq!(count("checkpoint list --since 2999-01-01"), 0);
    assert_eq!(count("rewind --list"), 2);
}

#[test]
fn taking_one_needs_no_identity_runs_no_hook_and_changes_nothing() {
    let world = world().with_unsaved_work();
    world.sh("git add notes.txt && touch README.md && rm ~/.gitconfig \
        && git config user.useConfigOnly true && git config core.logAllRefUpdates always \
        && git config core.splitIndex true && cd .git/hooks \
        && for hook in reference-transaction post-index-change pre-commit post-checkout; \
           do printf '#!/bin/sh\\ntouch ~/hook-ran\\n' > $hook; chmod +x $hook; done");
    let before = (files(&world), git_state(&world));
    let id = checkpoint(&world);
    world.sh("rm -r src");
    rewind(&world, &id);
    assert_eq!((files(&world), git_state(&world)), before);
    assert!(!world.path("~/hook-ran").exists());
    world.sh("git fsck --strict");
}

#[test]
fn secrets_and_our_own_files_never_become_objects() {
    let world = world();
    let token = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6");
    world.write("deploy/.env.production", "MARKER=1\n");
    world.write(".npmrc", format!("# MARKER\n//registry.example.com/:_authToken={token}\n"));
    world.write("tools/.npmrc", "save-exact=true\n");
    world.write(".interlinked/activity.jsonl", "MARKER\n");
    world.write(".interlinked/config.json", "{}\n");
    let taken = json(&world, &format!("checkpoint 'use {token}'"));
    assert_eq!(taken["message"], "use [REDACTED]");
    let secret = |path: &str| json!({ "path": path, "reason": "secret" });
    assert_eq!(taken["skipped"], json!([secret(".npmrc"), secret("deploy/.env.production")]));

    world.sh("interlinked rewind --dry-run");
    let objects = world.sh("git cat-file --batch --batch-all-objects");
    assert!(!objects.contains("MARKER") && !objects.contains(&token));
    assert!(objects.contains("save-exact") && objects.contains("config.json"));
}

#[test]
fn what_was_staged_comes_back_by_the_command_shown() {
    let world = world();
    world.sh("echo staged > src/app.ts && echo new > new.ts && git add -A && git rm -q README.md \
        && echo unstaged > src/app.ts && rm new.ts");
    let (id, before) = (checkpoint(&world), world.sh("git status -s && git diff --cached"));
    world.sh(&format!("git reset -q --hard && {COLLECT}"));
    let rewound = json(&world, &format!("rewind {id} --force"));
    world.sh(rewound["recover"][0]["command"].as_str().unwrap());
    assert_eq!(world.sh("git status -s && git diff --cached"), before);
}

#[test]
fn archived_ones_still_restore_and_pruned_ones_are_gone() {
    let world = world();
    let take = |text| {
        world.write("draft.txt", text);
        checkpoint(&world)
    };
    let [first, second, _] = ["one", "two", "three"].map(take);
    assert_eq!(json(&world, "checkpoint archive"), json!({ "archived": 0 }));
    assert_eq!(json(&world, "checkpoint archive --keep-latest 1"), json!({ "archived": 2 }));
    assert_eq!(json(&world, "checkpoint list --archived")[0]["id"], *second);
    assert_eq!(json(&world, "checkpoint list").as_array().unwrap().len(), 1);
    rewind(&world, &first);
    assert_eq!(world.read("draft.txt"), "one");

    let prune = |flags: &str| json(&world, &format!("checkpoint prune {flags}"))["removed"].clone();
    assert_eq!([prune(""), prune("--older-than 1"), prune("--keep-latest 1")], [0, 0, 3]);
    assert_eq!(prune("--older-than 0"), 1);
    assert_eq!(world.sh("git for-each-ref refs/interlinked"), "");
}

#[test]
fn refusals_name_the_next_step() {
    let world = world();
    let lines = [
        "interlinked rewind",
        "interlinked checkpoint show 'f*'",
        "interlinked checkpoint prune --older-than soon",
        "interlinked -C ~/Documents checkpoint",
        "cd && git init -q && interlinked checkpoint",
    ];
    assert_snapshot!(lines.map(|line| seen(&world, line)).concat(), @r#"
    exit 1
    --- stderr
    error: there is no checkpoint yet
    hint: take one with `interlinked checkpoint`
    exit 1
    --- stderr
    error: there is no checkpoint f*
    hint: choose one from `interlinked checkpoint list`
    exit 1
    --- stderr
    error: "soon" is neither a duration nor a date
    hint: give --older-than something like 30, 12h, 2w or 2026-03-04
    exit 1
    --- stderr
    error: checkpoints are kept in git, and /world/home/Documents is in no git repository
    hint: run `git init` first
    exit 1
    --- stderr
    error: the home folder is too much to take checkpoints of
    hint: run this in a project's folder
    "#);
}

#[test]
fn nothing_before_a_subcommand_is_ignored() {
    let world = world();
    for line in ["--agent wren list", "before prune"] {
        assert_eq!(world.run(&format!("interlinked checkpoint {line}"), "").code, Some(1));
    }
}
