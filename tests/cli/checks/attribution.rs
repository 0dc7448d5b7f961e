//! Whose a finding is.

use serde_json::json;

use super::{Session, checked_world, places, settle};

#[test]
fn a_script_is_an_edit_like_any_other() {
    let world = checked_world();
    world.write("main.cfg", "BAD uncommitted\nBAD old\n");
    world.write("~/break.sh", "echo BAD a >> main.cfg; echo BAD b > 'né w.cfg'");
    let agent = Session::claude(&world);
    let heard = agent.shell("sh ~/break.sh");
    assert_eq!(places(&heard), ["main.cfg:3:1: error [cfg]", "né w.cfg:1:1: error [cfg]"]);
    assert_eq!(agent.shell("sed -i 1d main.cfg && git add -A && git commit -qm all"), "");
    assert_eq!(agent.shell("git mv main.cfg moved.cfg"), "");
    assert_eq!(places(&agent.shell("echo ODD c >> moved.cfg")), ["moved.cfg:3:1: warning [cfg]"]);
}

#[test]
fn what_the_person_breaks_in_mid_turn_is_not_the_agents() {
    let world = checked_world();
    let agent = Session::claude(&world);
    assert_eq!(agent.edit("main.cfg", "one", "two"), "");
    world.sh("echo BAD person >> main.cfg; echo BAD person >> other.cfg; sleep 0.05");
    assert_eq!(agent.edit("main.cfg", "two", "one"), "");
    world.sh("echo BAD again >> other.cfg; sleep 0.05");
    assert_eq!(agent.shell("sh -c 'exit 0' && id"), "");
    assert_eq!(
        places(&agent.edit("other.cfg", "fine", "BAD mine")),
        ["other.cfg:1:1: error [cfg]"]
    );
}

#[test]
fn what_git_brings_back_is_not_the_agents() {
    let world = checked_world();
    world.sh("git switch -qc topic && echo BAD theirs >> other.cfg && git commit -qam x && git switch -q -");
    let agent = Session::claude(&world);
    assert_eq!(agent.shell("git merge -q topic && id"), "");
    assert_eq!(agent.edit("other.cfg", "fine", "good"), "");
    assert_eq!(agent.stop(false), None);
}

#[test]
fn a_script_that_shares_its_line_with_git_answers_for_its_own_part() {
    let world = checked_world();
    world.sh("git switch -qc topic && echo BAD theirs | tee -a other.cfg >> main.cfg");
    world.sh("git commit -qam x && git switch -q -");
    world.write("~/break.sh", "echo BAD $1 >> $2");
    let agent = Session::claude(&world);
    let heard = agent.shell("git checkout -qb work && sh ~/break.sh a a.cfg && git add -A");
    assert_eq!(places(&heard), ["a.cfg:1:1: error [cfg]"]);
    let heard =
        agent.shell("git commit -qm a && git merge -q --no-edit topic && sh ~/break.sh b main.cfg");
    assert_eq!(places(&heard), ["main.cfg:5:1: error [cfg]"]);

    world.sh("echo BAD person >> other.cfg && git stash -q && sleep 0.05");
    assert_eq!(agent.shell("git stash pop -q && id").matches("person").count(), 0);
}

#[test]
fn a_conflict_is_not_an_edit() {
    let world = checked_world();
    world.sh("git switch -qc topic && echo BAD theirs > other.cfg && git commit -qam x");
    world.sh("git switch -q - && echo ours > other.cfg && git commit -qam y");
    assert_eq!(Session::claude(&world).shell("git merge -q topic; id"), "");
}

#[test]
fn a_call_that_outlasts_another_agents_check_still_answers_for_its_work() {
    let world = checked_world();
    let (slow, quick) = (Session::claude(&world), Session::new(&world, "codex", "s-2"));
    let heard = slow.call("Bash", json!({ "command": "make" }), || {
        world.sh("echo BAD slow >> other.cfg");
        let heard = quick.edit("main.cfg", "one", "BAD quick");
        assert_eq!(places(&heard), ["main.cfg:1:1: error [cfg]"]);
    });
    assert_eq!(places(&(heard + &slow.catch_up())), ["other.cfg:2:1: error [cfg]"]);
    assert_eq!(quick.read(), "");
    assert!(slow.stop(false).unwrap().contains("other.cfg:2."));
}

#[test]
fn a_subagent_hears_of_its_own_and_its_parent_of_what_it_leaves() {
    let world = checked_world();
    let parent = Session::claude(&world);
    let child = Session { subagent: Some("child"), ..Session::claude(&world) };
    child.replace("other.cfg", "fine", "BAD child");
    settle(&world);
    assert_eq!(parent.read(), "");
    assert_eq!(places(&child.read()), ["other.cfg:1:1: error [cfg]"]);
    assert!(child.stop(false).is_some());

    child.replace("other.cfg", "BAD child", "BAD child\nBAD left");
    settle(&world);
    assert_eq!(child.stop(true), None);
    assert_eq!(places(&parent.stop(false).unwrap()), ["other.cfg:2:1: error [cfg]"]);
}

#[test]
fn line_ends_and_a_project_below_the_top_change_nothing() {
    let world = checked_world();
    world.write("app/main.cfg", "\u{feff}one\r\nBAD old\r\n");
    world.sh("git add -A && git commit -qm app && mv .interlinked app/");
    let project = world.path("app");
    let mut world = world;
    world.project = project;
    world.write("README.md", "");
    let agent = Session::claude(&world);
    assert_eq!(agent.edit("main.cfg", "one\r\nBAD old\r\n", "zero\none\nBAD old\n"), "");
    agent.replace("main.cfg", "zero", "BAD new");
    assert_eq!(places(&agent.stop(false).unwrap()), ["main.cfg:1:1: error [cfg]"]);
}
