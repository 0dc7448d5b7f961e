use interlinked_clients::{CRUSH, WINDSURF};
use interlinked_testkit::World;
use serde_json::json;

use crate::clients_support::{enable, shell_refusal};
use crate::support::{eventually, hook, spoken, world};

fn start_session(world: &World) {
    assert_eq!(spoken(&hook(world, "claude-code", "SessionStart", json!({})).stdout), "");
}

fn wait_for_the_end(world: &World) {
    std::fs::File::open(world.path(".interlinked/warm-up.lock")).unwrap().lock().unwrap();
}

#[test]
fn commands_run_in_turn_and_failures_are_logged_without_secrets() {
    let world = world();
    world.sh("interlinked warm-up on 'echo a >> ../ran; echo DB_PASSWORD=hush >&2; exit 3' 'echo b >> ../ran'");
    start_session(&world);
    eventually("both ran", || world.run("cat ../ran", "").stdout == "a\nb\n");
    let log = world.read(".interlinked/warm-up.log");
    assert!(log.contains("exit status: 3") && !log.contains("hush"), "{log}");
}

#[test]
fn a_first_event_stands_in_for_a_start_that_is_not_announced() {
    for client in [&CRUSH, &WINDSURF] {
        let world = world();
        enable(&world, &[client]);
        world.sh("interlinked warm-up on 'touch ../ran'");
        assert_eq!(shell_refusal(&world, client, "true"), None);
        eventually("it ran", || world.path("../ran").exists());
    }
}

#[test]
fn only_one_runs_and_switching_it_off_ends_it() {
    let world = world();
    world.sh("interlinked warm-up on 'echo a >> ../ran; sleep 600' 'echo b >> ../ran'");
    start_session(&world);
    eventually("it runs", || world.path("../ran").exists());
    world.sh("interlinked warm-up run && interlinked warm-up off");
    wait_for_the_end(&world);
    world.sh("interlinked warm-up run");
    assert_eq!(world.read("../ran"), "a\n");
    assert!(!world.path(".interlinked/warm-up.log").exists());
}

#[test]
fn nothing_runs_from_a_clone_or_outside_git() {
    let world = world();
    world.write(".interlinked/config.local.json", r#"{"warm_up_commands": ["touch ../ran"]}"#);
    world.sh("git add -f .interlinked && interlinked warm-up run");
    world.sh("rm -rf .git && interlinked warm-up run");
    assert!(!world.path("../ran").exists());
    world.sh("git init -q && interlinked warm-up run && test -e ../ran");
}

#[test]
fn what_outlasts_its_shell_is_ended_too() {
    let world = world();
    assert_eq!(world.run("interlinked warm-up on ' '", "").code, Some(1));
    let stubborn = r#"(trap "" TERM; for i in $(seq 600); do : > ../alive; sleep .1; done) & wait"#;
    world.sh(&format!("interlinked warm-up on '{stubborn}'"));
    start_session(&world);
    eventually("it runs", || world.path("../alive").exists());
    world.sh("interlinked warm-up off");
    wait_for_the_end(&world);
    world.sh("rm ../alive && sleep .5 && test ! -e ../alive");
}
