use insta::assert_snapshot;
use interlinked_testkit::World;
use serde_json::{Value, json};

use super::shop;
use crate::checks::Session;
use crate::support::eventually;

const STATUS: &str = "interlinked harness coverage status";
const VERIFY: &str = "interlinked harness coverage verify";

fn watched_world() -> World {
    let world = shop("balanced");
    world.sh(STATUS);
    world
}

fn pending(world: &World) -> Value {
    let status = world.run(&format!("{STATUS} --json"), "").json();
    status["pending"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| json!([it["file"], it["state"]]))
        .collect()
}

fn last_count(world: &World) -> Value {
    world.run(&format!("{STATUS} --progress --json"), "").json()["pending"].take()
}

#[test]
fn a_version_that_no_hook_saw_is_pending_until_it_is_checked() {
    let world = watched_world();
    assert_eq!(pending(&world), json!([]));
    world.write("package.json", "{ \"name\": }\n");
    world.write("api/uv.lock", "\u{feff}version = 1\r\n");
    world.write("README.md", "not watched\n");
    assert_eq!(last_count(&world), 0);
    assert_eq!(pending(&world), json!([["api/uv.lock", "pending"], ["package.json", "pending"]]));

    let run = world.run(VERIFY, "");
    assert!(run.code == Some(1) && run.stdout.contains("cannot parse package.json"), "{run}");
    assert_eq!(pending(&world), json!([["package.json", "failed"]]));
    world.write("package.json", "{}\n");
    world.sh(VERIFY);
    assert_eq!(pending(&world), json!([]));
}

#[test]
fn what_nothing_can_check_is_acknowledged_for_its_bytes_alone() {
    let world = watched_world();
    world.write("yarn.lock", "one\n");
    assert_snapshot!(world.run(VERIFY, ""), @"
    exit 1
    --- stdout
    Changed where no hook saw it:

    yarn.lock (unavailable)
      no check reads this kind of file; review it yourself
      interlinked harness coverage acknowledge yarn.lock 1 2c8b08da5ce6 'why'

    Check them with `interlinked harness coverage verify`, or acknowledge each.
    ");
    let acknowledge = "interlinked harness coverage acknowledge yarn.lock 1 2c8b08da5ce6 read";
    let verdict = world.run(&format!("interlinked harness test '{acknowledge}'"), "").stdout;
    assert!(verdict.contains("ask"), "{verdict}");
    world.sh(acknowledge);
    assert_eq!(pending(&world), json!([]));

    world.write("yarn.lock", "two\n");
    assert!(world.run(acknowledge, "").stderr.contains("is another than that"));
    assert_eq!(pending(&world), json!([["yarn.lock", "pending"]]));
}

#[test]
fn a_version_that_an_agents_call_wrote_is_not_outside() {
    let world = watched_world();
    let session = Session::claude(&world);
    let input =
        json!({ "file_path": world.path("package.json"), "old_string": "shop", "new_string": "x" });
    session.call("Edit", input, || {
        world.write("package.json", "{\"name\": \"x\"}\n");
        assert_eq!(pending(&world), json!([["package.json", "pending"]]));
    });
    session.catch_up();
    assert_eq!(pending(&world), json!([]));
}

#[test]
fn a_reserved_file_is_watched() {
    let world = watched_world();
    let session = Session::claude(&world);
    session.edit("shop/cart.py", "n\n", "n + 1\n");
    assert_eq!(pending(&world), json!([]));
    world.write("shop/cart.py", "# Someone else's.\n");
    assert_eq!(pending(&world), json!([["shop/cart.py", "pending"]]));
}

#[test]
fn the_daemon_notices_by_itself() {
    let world = watched_world();
    world.sh("interlinked harness start");
    world.write(".claude/settings.json", "{}\n");
    eventually("the change is pending", || last_count(&world) == 1);
    world.sh("interlinked harness stop");
}

#[test]
fn changes_to_watched_files_do_not_keep_the_daemon_alive() {
    let world = watched_world();
    world.sh("interlinked harness start --idle-timeout 6");
    let mut changes = 0;
    eventually("it has left", || {
        let seen = world.run(&format!("{STATUS} --progress --json"), "").json();
        if seen["generation"] == changes {
            changes += 1;
            world.write("package.json", changes.to_string());
        }
        world.sh("interlinked harness status").contains("Last exit: idle")
    });
}

#[test]
fn claude_is_given_the_whole_list_and_a_session_start_takes_the_first_versions() {
    let world = shop("balanced");
    let session = Session::claude(&world);
    for event in ["SessionStart", "CwdChanged"] {
        let answer = session.send(event, json!({})).json()["hookSpecificOutput"].take();
        assert_eq!(answer["hookEventName"], event);
        let paths = answer["watchPaths"].as_array().unwrap();
        for file in ["package.json", ".claude/settings.local.json", ".interlinked/guard-rules.json"]
        {
            assert!(paths.contains(&json!(world.path(file))), "{file} is not in {paths:?}");
        }
    }
    world.write("package.json", "{}\n");
    assert_eq!(pending(&world), json!([["package.json", "pending"]]));
}

#[test]
fn our_own_commands_make_nothing_pending_and_clear_nothing() {
    let world = watched_world();
    world.sh("interlinked mode strict && interlinked rules disable git.worktree");
    world.sh("interlinked enable --client codex --agent wren");
    assert_eq!(pending(&world), json!([]));
    world.write(".interlinked/config.local.json", r#"{ "warm_up": false }"#);
    world.sh("interlinked enable --agent lark");
    assert_eq!(pending(&world), json!([[".interlinked/config.local.json", "pending"]]));
}
