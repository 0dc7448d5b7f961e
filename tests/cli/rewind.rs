use insta::assert_snapshot;
use interlinked_testkit::World;

use crate::checkpoint_support::{COLLECT, checkpoint, files, git_state, json, rewind, seen};
use crate::support::{PROGRAMS, world};

/// After `setup`, a checkpoint and `damage`, a rewind gives back every byte and can be undone.
#[track_caller]
fn check_in(world: &World, setup: &str, damage: &str) {
    world.sh(setup);
    let (before, state) = (files(world), git_state(world));
    let id = checkpoint(world);
    assert_eq!((files(world), git_state(world)), (before.clone(), state));

    world.sh(damage);
    let (damaged, state) = (files(world), git_state(world));
    let undo = rewind(world, &id).expect("the damage changes a file");
    assert_eq!(files(world), before);
    rewind(world, &undo);
    assert_eq!((files(world), git_state(world)), (damaged, state));
}

#[track_caller]
fn check(setup: &str, damage: &str) {
    check_in(&world(), setup, damage);
}

const COMMIT: &str = "git add -A && git commit -qm more";

#[test]
fn conversions_change_no_byte_of_a_clean_file_or_a_changed_one() {
    let write = r"printf 'a\r\nb\r\n' > crlf.txt; printf 'a\nb\n' > lf.txt; printf 'a\r\nb\n' > mixed.txt; echo '$Id: x $ Shout' > id.txt";
    let conversions = [
        "git config core.autocrlf true",
        "git config core.autocrlf input",
        "echo '* text=auto eol=crlf' > .gitattributes",
        "echo '*.txt ident' > .git/info/attributes",
        "git config filter.low.clean 'tr A-Z a-z' && echo '*.txt filter=low' > .gitattributes",
    ];
    for conversion in conversions {
        check(&format!("{conversion}; {write}"), "rm *.txt");
        check(&format!("{conversion}; {write}; {COMMIT}"), "rm *.txt");
        let seen_before = format!("{conversion}; {write}; interlinked checkpoint; {COMMIT}");
        check(&seen_before, "rm *.txt && git checkout -q . && echo more >> lf.txt");
    }
}

#[test]
fn what_a_filter_keeps_out_of_git_stays_out() {
    for name in ["lfs", "git-crypt"] {
        let world = world();
        world.sh(&format!(
            "for way in clean smudge; do git config filter.{name}.$way 'tr A-Z N-ZA-M'; done \
             && echo '*.bin filter={name}' > .gitattributes && mkdir .git/{name} \
             && echo MARKER > a.bin && {COMMIT} && interlinked checkpoint"
        ));
        world.sh("rm a.bin && interlinked rewind --force");
        assert_eq!(world.read("a.bin"), "MARKER\n");
        let has = |text| world.sh("git cat-file --batch --batch-all-objects").contains(text);
        assert!(!has("MARKER"));
        world.sh("echo EDITED > a.bin && interlinked checkpoint");
        assert_eq!(has("EDITED"), name == "lfs");
    }
}

#[test]
fn edits_that_git_status_hides_are_held() {
    for index in ["true", "git update-index --split-index", "git update-index --index-version 4"] {
        let setup = "git update-index --assume-unchanged README.md src/util.ts \
            && git update-index --skip-worktree package.json && echo mine | tee README.md package.json";
        check(
            &format!("{setup} && {index}"),
            "echo theirs | tee README.md package.json; rm src/util.ts",
        );
    }
}

#[test]
fn kinds_modes_and_names_come_back() {
    check(
        "true",
        "rm -r src README.md && echo file > src && mkdir -p README.md/a/empty && echo 1 > README.md/a/b",
    );
    check("chmod +x README.md", "chmod -x README.md && chmod +x package.json");
    check("echo 1 | tee a b && chmod 600 a b", "rm a && chmod 644 b");
    check(
        "ln -s nowhere link && ln -s src folder",
        "rm link folder README.md && echo 1 > link && ln -s link README.md",
    );
    check(
        r#"touch -- "$(printf 'a\377\n"b')" -rf '*' ':(top)x' 'back\slash' ' '"#,
        "git clean -qfd",
    );
}

#[test]
fn nothing_is_written_through_a_symlinked_folder() {
    let world = world();
    world.write("~/elsewhere/app.ts", "not ours\n");
    check_in(&world, "true", "rm -r src && ln -s ~/elsewhere src");
    assert_eq!(world.sh("cd ~/elsewhere && grep -r ."), "app.ts:not ours\n");
}

#[test]
fn it_works_in_every_state_of_a_repository() {
    let fresh = || World::empty().install(PROGRAMS);
    check_in(&fresh(), "true", "echo 1 > a");
    check_in(&fresh(), "echo 1 | tee a b && git add a", "git rm -qf a && rm b");
    check_in(&fresh(), "git commit -qm none --allow-empty && echo 1 > a", "rm a");
    for format in ["--object-format=sha256", "--ref-format=reftable"] {
        // Reftable needs git 2.45.
        let init = format!("rm -rf .git && (git init -q {format} || git init -q)");
        check(&format!("{init} && {COMMIT} && echo 1 > a"), "rm -r a src");
    }
    let conflict = format!(
        "git switch -qc other && echo other > README.md && {COMMIT} && git switch -q main \
         && echo main > README.md && {COMMIT} && ! git merge other && echo half >> README.md"
    );
    check(&conflict, "git reset -q --hard");
    check("git switch -q --detach && git sparse-checkout set src && echo 1 > src/new", "rm src/*");
}

#[test]
fn it_outlives_its_commit_and_its_worktree() {
    let branch =
        format!("git switch -qc topic && echo 1 > committed && {COMMIT} && echo 2 > draft");
    check(&branch, &format!("rm draft && git switch -q main && git branch -qD topic && {COLLECT}"));

    let mut world = world();
    let main = world.project.clone();
    world.sh("git worktree add -q ../linked");
    world.project = world.path("~/code/linked");
    check_in(&world, "echo 1 > draft", &format!("rm -r draft src && cd ../shop && {COLLECT}"));
    world.write("draft", "only here");
    let id = checkpoint(&world);
    world.project = main;
    assert_eq!(json(&world, "checkpoint list"), serde_json::json!([]));
    world.sh(&format!("git worktree remove --force ../linked && {COLLECT}"));
    world.sh(&format!("interlinked rewind {id} --force -- draft"));
    assert_eq!(world.read("draft"), "only here");
}

#[test]
fn other_repositories_are_left_alone() {
    let submodule = "git clone -q . ../library && git -c protocol.file.allow=always submodule -q add \
        ../library && git commit -qm library && echo 1 >> library/README.md && git clone -q . nested";
    check(submodule, "rm -r src");

    let world = world();
    let id = checkpoint(&world);
    world.sh("git clone -q . cloned && echo 1 > cloned/draft");
    assert_eq!(json(&world, &format!("rewind {id} --force"))["kept"][0]["path"], "cloned");
    assert_eq!(world.read("cloned/draft"), "1\n");
}

#[test]
fn files_that_were_ignored_survive_the_loss_of_gitignore() {
    check("true", "rm .gitignore");
    check("echo 1 > draft", "rm draft && echo draft >> .gitignore && echo 2 > draft");
}

#[test]
fn so_do_later_files_that_the_old_rules_ignore() {
    let world = world();
    world.sh("echo '*.db' >> .gitignore && echo 'made/' > src/.gitignore");
    let id = checkpoint(&world);
    world.sh("mkdir src/made && echo 1 | tee ':mine.db' src/made/a");
    let before = files(&world);
    world.sh("rm .gitignore src/.gitignore && echo 1 > new.txt");
    rewind(&world, &id);
    assert_eq!(files(&world), before);
}

#[test]
fn an_executable_bit_that_git_does_not_watch_stays() {
    check("git config core.fileMode false && chmod +x README.md", "echo more >> README.md");
}

#[test]
fn the_preview_says_which_checkpoint_and_that_head_has_moved() {
    let world = world();
    world.sh(&format!("interlinked checkpoint 'all green' && echo 1 > new && {COMMIT}"));
    let lines = ["interlinked rewind --dry-run", "interlinked rewind src/app.ts"];
    assert_snapshot!(lines.map(|line| seen(&world, line)).concat(), @r"
    exit 0
    --- stdout
    Checkpoint ID is from TIME (manual: all green).
    HEAD has moved since. It stays, but committed files go back too.
    The rewind to ID would change 1 file:
      delete  new
    exit 1
    --- stderr
    error: there is no checkpoint src/app.ts
    hint: to rewind a file, put `--` before its path
    ");
}

#[test]
fn a_project_below_the_top_rewinds_only_itself() {
    let world = world();
    world.sh("mkdir src/.interlinked && echo 1 >> README.md && cd src && interlinked checkpoint");
    world.sh("echo 2 > README.md && cd src && rm app.ts && interlinked rewind --force");
    assert_eq!(world.sh("git status -s && cat README.md"), " M README.md\n2\n");
}

#[test]
fn it_shows_asks_and_names_what_it_leaves() {
    let world = world().with_unsaved_work();
    world.write(".interlinked/config.local.json", r#"{"checkpoints": {"max_file_mb": 0.001}}"#);
    world.sh("seq 999 > large.csv && echo 1 > keys && interlinked checkpoint");
    world.sh(
        "rm large.csv keys README.md && seq 999 | tee notes.txt new.csv && echo 1 | tee new.ts \
        src/app.ts .interlinked/activity.jsonl && mkdir keys && echo A=1 > keys/prod.env",
    );
    let damaged = files(&world);
    assert_snapshot!(seen(&world, "interlinked rewind"), @r"
    exit 1
    --- stdout
    Checkpoint ID is from TIME (manual).
    The rewind to ID would change 3 files:
      create  README.md
      delete  new.ts
      modify  src/app.ts
    Left as they are:
      keys           a file that is kept is in its way
      keys/prod.env  a secret file
      new.csv        too large
      notes.txt      too large
    Not in the checkpoint:
      large.csv  too large
    --- stderr
    error: nothing was changed, because there is no terminal to ask on
    hint: add --yes to rewind, or --dry-run to only look
    ");
    assert_eq!(world.run("interlinked rewind --json", "y\n").code, Some(1));
    world.sh("interlinked rewind --dry-run --force");
    assert_eq!(files(&world), damaged);

    assert_snapshot!(seen(&world, "interlinked rewind --force"), @r"
    exit 0
    --- stdout
    The rewind to ID changed 3 files:
      create  README.md
      delete  new.ts
      modify  src/app.ts
    Left as they are:
      keys           a file that is kept is in its way
      keys/prod.env  a secret file
      new.csv        too large
      notes.txt      too large
    Not in the checkpoint:
      large.csv  too large
    To undo: interlinked rewind ID
    ");
    let mut left = files(&world);
    left.retain(|path, file| damaged.get(path) != Some(file));
    assert_eq!(
        Vec::from_iter(left.keys().map(|path| path.to_str().unwrap())),
        ["README.md", "src/app.ts"]
    );
    world.sh("ls new.csv keys/prod.env .interlinked/activity.jsonl");
}

#[test]
fn paths_narrow_it_and_count_from_the_current_folder() {
    let world = world();
    world.sh("interlinked checkpoint && rm -r README.md legacy src/* && echo 1 | tee new src/new");
    world.sh("cd src && interlinked rewind --force -- . ../legacy/old.ts");
    assert_eq!(world.sh("git status -s"), " D README.md\n?? new\n");
    let lines = ["interlinked rewind -- READ.me", "interlinked rewind -- ../billing-service"];
    assert_snapshot!(lines.map(|line| seen(&world, line)).concat(), @r"
    exit 1
    --- stderr
    error: checkpoint ID has nothing at READ.me, and neither has the work tree
    hint: give paths in the project, from the current folder and without wildcards
    exit 1
    --- stderr
    error: /world/home/code/shop/../billing-service is outside the work tree
    hint: give paths in the project, from the current folder and without wildcards
    ");
}

#[test]
#[ignore = "needs script, for a terminal"]
fn on_a_terminal_it_asks() {
    let world = world();
    world.sh("interlinked checkpoint && rm README.md");
    for (answer, is_restored) in [("\n", false), ("y\n", true)] {
        let run = world.run("script -qec 'interlinked rewind' /dev/null", answer);
        assert!(run.stdout.contains("create  README.md") && run.stdout.contains("[y/N]"), "{run}");
        assert_eq!(world.path("README.md").exists(), is_restored);
    }
}
