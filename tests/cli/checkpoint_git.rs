//! `git context`, `git link-checkpoint` and `resume`.

use insta::assert_snapshot;

use crate::checkpoint_support::{checkpoint, files, git_state, json, seen};
use crate::support::world;

#[test]
fn linking_amends_only_the_message_and_only_with_apply() {
    let world = world().with_unsaved_work();
    world.sh("interlinked checkpoint --agent wren && git commit -qam 'Add a host' -m '#12 asks' \
        && git add notes.txt");
    let before = git_state(&world);
    assert_snapshot!(seen(&world, "interlinked git link-checkpoint"), @r"
    exit 0
    --- stdout
    With --apply, SHA would be amended with:
      Interlinked-Checkpoint: ID
      Interlinked-Agent: wren
    ");
    assert_snapshot!(seen(&world, "interlinked git link-checkpoint --commit HEAD~ --apply"), @r"
    exit 1
    --- stderr
    error: only HEAD can be amended, and SHA is not HEAD
    hint: leave out --apply, and add the trailers during `git rebase --interactive`
    ");
    assert_eq!(git_state(&world), before);

    let unchanged = "git log --format='%T %P %an %ad' && git status -s";
    let before = world.sh(unchanged);
    assert_eq!(json(&world, "git link-checkpoint --apply")["applied"], true);
    assert_eq!(json(&world, "git link-checkpoint --apply")["applied"], false);
    assert_eq!(world.sh(unchanged), before);
    assert_snapshot!(seen(&world, "git log -1 --format=%B && interlinked git context"), @r"
    exit 0
    --- stdout
    Add a host

    #12 asks

    Interlinked-Checkpoint: ID
    Interlinked-Agent: wren

    Branch   main
    Commit   SHA
    Subject  Add a host
    Trailer  Interlinked-Checkpoint: ID
    Trailer  Interlinked-Agent: wren

    ID            TAKEN                TRIGGER  AGENT  FILES  MESSAGE
    ID  TIME  manual   wren   3
    ");
}

#[test]
fn linking_leaves_alone_what_waits_for_a_commit() {
    for waiting in ["git revert -n HEAD", "git reset -q --hard HEAD~ && git merge --squash @{1}"] {
        let world = world();
        world.sh(&format!("echo 1 >> README.md && git commit -qam more && {waiting}"));
        checkpoint(&world);
        let state = || (git_state(&world), world.sh("ls .git"));
        let before = state();
        assert_eq!(world.run("interlinked git link-checkpoint --apply", "").code, Some(1));
        assert_eq!(state(), before);
    }
}

#[test]
fn context_says_when_there_is_no_such_commit() {
    let world = world();
    assert_snapshot!(seen(&world, "interlinked git context --commit nowhere"), @r"
    exit 1
    --- stderr
    error: there is no commit nowhere
    hint: give --commit one from `git log`
    ");
    world.sh("git switch -q --orphan fresh");
    assert!(json(&world, "git context")["commit"].is_null());
}

#[test]
fn resume_restores_only_over_a_clean_tree_on_the_same_commit() {
    let world = world().with_unsaved_work();
    let (id, work) = (checkpoint(&world), files(&world));
    let leaves_alone = |reason: &str| {
        let before = files(&world);
        assert_eq!(json(&world, "resume")["reason"], reason);
        assert_eq!(files(&world), before);
    };
    world.sh("git reset -q --hard && git clean -qfd && echo mine > mine.txt");
    leaves_alone("there is uncommitted work");
    world.sh("git add mine.txt && git commit -qm mine");
    leaves_alone("HEAD has moved since");

    world.sh("git reset -q --hard HEAD~");
    assert_eq!(json(&world, &format!("resume {id}"))["restored"], true);
    assert_eq!(files(&world), work);
}
