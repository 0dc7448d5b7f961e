//! `mode` and `harness mode`.

use insta::assert_snapshot;
use interlinked_testkit::World;

use crate::support::world;

fn mode(world: &World) -> String {
    world.run("interlinked mode --json", "").json()["mode"].as_str().unwrap().into()
}

fn files(world: &World) -> String {
    world.sh("cd .interlinked && grep -rn '' *.json | sort")
}

#[test]
fn a_switch_writes_the_teams_pair_or_the_personal_one() {
    let world = world();
    assert_snapshot!(world.sh("interlinked mode"), @"
    The mode is balanced (default).

       lenient   lets a call lose unsaved work once a checkpoint holds all of it
    *  balanced  asks before a call loses work that is not the session's own
       strict    also asks about the session's own work, and commands it cannot read

    A test for a new file     advised
    Coverage of new lines     advised
    Required scenarios        advised
    A test run before a stop  advised
    Commits along the way     advised
    ");
    assert_snapshot!(world.run("interlinked mode strict", ""), @"
    exit 0
    --- stdout
    Wrote .interlinked/guard-rules.json and .interlinked/check-policy.json.
    The mode is strict (guard-rules.json).
    ");
    world.sh("git add -A && git commit -qm strict");
    assert_snapshot!(world.run("interlinked mode Lenient --local", ""), @"
    exit 0
    --- stdout
    Wrote .interlinked/guard-rules.local.json and .interlinked/check-policy.local.json.
    The mode is lenient (guard-rules.local.json).
    ");
    assert_eq!(world.sh("git status --porcelain"), "");
    assert_snapshot!(world.run("interlinked mode balanced", ""), @"
    exit 0
    --- stdout
    Wrote .interlinked/guard-rules.json and .interlinked/check-policy.json.
    The mode is lenient (guard-rules.local.json).
    --- stderr
    warning: your guard-rules.local.json wins; to change it too, run: interlinked mode balanced --local
    ");
}

#[test]
fn a_switch_keeps_every_other_byte() {
    let world = world();
    let text =
        "\u{feff}{\r\n\t// ours\r\n\t\"mode\": \"lenient\", /* for now */\r\n\t\"rules\": [],\r\n}";
    world.write("team.json", text);
    world.write(".interlinked/check-policy.json", "{\r\n    \"checks\": {} // none\r\n}\r\n");
    world.sh("ln -s ../team.json .interlinked/guard-rules.json && interlinked mode strict");
    assert_eq!(world.read("team.json"), text.replace("lenient", "strict"));
    assert_eq!(
        world.read(".interlinked/check-policy.json"),
        "{\r\n    \"checks\": {}, // none\r\n    \"mode\": \"strict\"\r\n}\r\n"
    );
}

#[test]
fn diff_shows_the_change_and_makes_none() {
    let world = world();
    world.write(".interlinked/check-policy.json", "{\n  \"mode\": \"balanced\"\n}\n");
    assert_snapshot!(world.sh("interlinked mode strict --diff"), @r#"
    --- .interlinked/guard-rules.json
    +++ .interlinked/guard-rules.json
    @@ -0,0 +1,4 @@
    +{
    +  "version": 1,
    +  "mode": "strict"
    +}
    --- .interlinked/check-policy.json
    +++ .interlinked/check-policy.json
    @@ -1,3 +1,3 @@
     {
    -  "mode": "balanced"
    +  "mode": "strict"
     }
    "#);
    assert_eq!(mode(&world), "balanced");
}

#[test]
fn a_file_that_cannot_be_edited_keeps_the_other_from_being_written() {
    let mut said = String::new();
    for (name, text) in [("guard-rules", "{\n  \"rules\": [\n}"), ("check-policy", "[]")] {
        let world = world();
        world.write(&format!(".interlinked/{name}.json"), text);
        let before = files(&world);
        said += &world.run("interlinked mode strict", "").to_string();
        assert_eq!(files(&world), before);
    }
    assert_snapshot!(said, @"
    exit 1
    --- stderr
    error: cannot parse .interlinked/guard-rules.json: Unexpected close brace at line 3, column 1
    hint: nothing was changed; mend that and run this again
    exit 1
    --- stderr
    error: cannot change .interlinked/check-policy.json: it is not an object
    hint: nothing was changed; mend that and run this again
    ");
}

#[test]
fn a_failed_write_takes_back_the_one_before_it() {
    for guard_rules in [Some("{ /* mine */ }"), None] {
        let world = world();
        // It reads as absent, and its folder cannot be made, not even by root.
        world.sh("mkdir .interlinked && ln -s gone hole && ln -s ../hole/x .interlinked/check-policy.json");
        if let Some(text) = guard_rules {
            world.write(".interlinked/guard-rules.json", text);
        }
        let run = world.run("interlinked mode strict", "");
        assert!(
            run.stderr.starts_with("error: cannot write .interlinked/check-policy.json"),
            "{run}"
        );
        let after = std::fs::read_to_string(world.path(".interlinked/guard-rules.json"));
        assert_eq!(after.ok().as_deref(), guard_rules);
    }
}

#[test]
fn ones_own_switch_outlasts_its_commit_but_not_a_clone() {
    let world = world();
    world.sh("interlinked mode lenient && git add -A && git commit -qm lenient");
    assert_eq!(mode(&world), "lenient");
    let clone = world.run("git clone -q . ../clone && interlinked -C ../clone mode --json", "");
    assert_eq!(clone.json()["mode"], "balanced");
    assert!(clone.stderr.contains("interlinked trust"), "{clone}");
}

#[test]
fn a_switch_keeps_trust_and_never_grants_it_to_the_rest_of_a_file() {
    let world = world();
    world.write(".interlinked/guard-rules.json", r#"{"enabled": false}"#);
    let enabled = || {
        world.run("interlinked context --json", "").json()["settings"]["guard.enabled"]["value"]
            .take()
    };
    world.sh("git add -A && interlinked mode strict");
    assert_eq!(enabled(), true);
    world.sh("interlinked trust && interlinked mode balanced");
    assert_eq!(enabled(), false);
}

#[test]
fn harness_mode_is_another_setting() {
    let world = world();
    assert_snapshot!(world.sh("interlinked harness mode && interlinked harness mode ci"), @"
    The harness mode is quality (default).
    Wrote .interlinked/config.json.
    The harness mode is ci (config.json).
    ");
    assert_eq!(
        world.read(".interlinked/config.json"),
        "{\n  \"version\": 1,\n  \"mode\": \"ci\"\n}\n"
    );
    assert_eq!(mode(&world), "balanced");
    for mixed_up in ["harness mode strict", "mode ci"] {
        let run = world.run(&format!("interlinked {mixed_up}"), "");
        assert!(run.code == Some(2) && run.stderr.contains("possible values"), "{run}");
    }
}

#[test]
fn the_home_folder_is_never_made_a_project() {
    let world = world();
    let run = world.run("cd && interlinked mode strict", "");
    assert!(run.stderr.contains("would be your home folder"), "{run}");
    assert!(!world.path("~/.interlinked").exists());
}
