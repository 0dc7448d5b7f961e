use insta::assert_snapshot;
use interlinked_testkit::World;
use serde_json::json;

use crate::support::world;

fn cloned() -> World {
    let world = world();
    world.write(".interlinked/config.json", r#"{"data_dir": "../logs", "agent_name": "wren"}"#);
    world.write(".interlinked/guard-rules.local.json", r#"{"enabled": false}"#);
    world.write(".interlinked/guard-disabled.json", r#"{"disabled": true}"#);
    world.sh("git add -A && git commit -qm config");
    world
}

/// Whether each of the three files has its way.
fn in_force(world: &World) -> [bool; 3] {
    let context = world.run("interlinked context --json", "").json();
    [
        context["data_dir"] == json!(world.path("~/code/logs")),
        context["settings"]["guard.enabled"]["value"] == false,
        context["stood_down_by"].is_string(),
    ]
}

#[test]
fn trust_shows_what_it_accepts_and_can_be_taken_back() {
    let world = cloned();
    assert_snapshot!(world.sh("interlinked trust --dry-run"), @r#"
    .interlinked/config.json
      moves the data folder: data_dir = "../logs"
    .interlinked/guard-rules.local.json
      switches the guard off: enabled = false
    .interlinked/guard-disabled.json
      stands the hooks down: disabled = true
    This is inert. To accept it, run: interlinked trust
    "#);
    assert_eq!(in_force(&world), [false; 3]);

    assert_snapshot!(world.sh("interlinked trust .interlinked/config.json"), @r#"
    .interlinked/config.json
      moves the data folder: data_dir = "../logs"
    Trusted, until a file changes or you run: interlinked trust --revoke
    "#);
    assert_eq!(in_force(&world), [true, false, false]);
    assert_eq!(world.run("interlinked trust --json", "").json()["accepted"], true);
    assert_eq!(in_force(&world), [true; 3]);
    assert_eq!(world.sh("git status --porcelain --ignored .interlinked"), "");

    assert_snapshot!(world.sh("interlinked trust && interlinked trust --revoke"), @"
    Nothing is waiting for your trust.
    No longer trusted: .interlinked/config.json, .interlinked/guard-rules.local.json, .interlinked/guard-disabled.json
    ");
    assert_eq!(in_force(&world), [false; 3]);
}

#[test]
fn trust_is_for_these_bytes_in_this_checkout() {
    let world = cloned();
    world.sh("interlinked trust && echo >> .interlinked/guard-rules.local.json");
    assert_eq!(in_force(&world), [true, false, true]);

    let waiting = |line: &str| {
        let line = format!("{line} && interlinked -C ../other trust --dry-run --json");
        world.run(&line, "").json()["files"].as_array().unwrap().len()
    };
    assert_eq!(waiting("git clone -q . ../other"), 3);
    assert_eq!(waiting("mv ../other ../clone && cp -a . ../other"), 1);
}

#[test]
fn without_git_a_team_file_still_needs_trust() {
    let world = cloned();
    world.sh("mv .git ../shop.git");
    assert_eq!(in_force(&world), [false, true, false]);
    world.sh("interlinked trust");
    assert_eq!(in_force(&world), [true; 3]);
}

#[test]
fn an_unknown_file_is_an_error() {
    assert_snapshot!(cloned().run("interlinked trust package.json", ""), @"
    exit 1
    --- stderr
    error: package.json is not one of our configuration files
    hint: they are config.json, check-policy.json, guard-rules.json, distilled-rules.json, distilled-rules.overrides.json, config.local.json, check-policy.local.json, guard-rules.local.json, guard-disabled.json, guard-disabled.local.json
    ");
}

#[test]
fn enable_takes_back_the_trust_in_a_team_marker_and_leaves_the_file() {
    let world = cloned();
    world.sh("interlinked trust config.json guard-disabled.json");
    world.sh("interlinked enable --client claude --dry-run");
    assert_eq!(in_force(&world), [true, false, true]);
    world.sh("interlinked enable --client claude");
    assert_eq!(in_force(&world), [true, false, false]);
    assert_eq!(world.sh("git status --porcelain"), "");
}
