use interlinked_coordination::{Board, Holder, LIFETIME};
use interlinked_project::Project;
use interlinked_testkit::World;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::{bash, hook, world};

const LOCAL: &str = ".claude/settings.local.json";

/// Runs the installed command from elsewhere, as Claude Code does after a `cd`.
fn line(world: &World) -> String {
    let settings: Value = serde_json::from_str(&world.read(LOCAL)).unwrap();
    let input = json!({ "session_id": "s-1", "workspace": { "project_dir": world.project } });
    let command = format!("cd /; {}", settings["statusLine"]["command"].as_str().unwrap());
    world.run(&command, input.to_string()).stdout
}

#[test]
fn it_shows_the_guard_and_what_concerns_the_session() {
    let world = world();
    world.sh("interlinked enable --client claude && interlinked statusline install");
    assert_eq!(line(&world), "interlinked: guarding\n");

    hook(&world, "claude-code", "PreToolUse", bash("cat .env"));
    let board = Board::of(&Project::discover(&world.project, world.env().into_iter().collect()));
    board
        .unwrap()
        .reserve(&Holder::named("ada"), &["a".into()], LIFETIME, Timestamp::now())
        .unwrap();
    assert!(line(&world).ends_with(" · 1 stopped · 1 held by others\n"), "{}", line(&world));

    world.sh("rm \"$(command -v interlinked-hook)\"");
    assert!(line(&world).starts_with("interlinked: NOT IN FORCE"));
    world.sh("interlinked disable");
    assert!(line(&world).starts_with("interlinked: STOOD DOWN"));
}

#[test]
fn a_persons_own_line_is_never_replaced_or_hidden() {
    let own = r#"{"statusLine": {"type": "command", "command": "date; interlinked statusline"}}"#;
    for file in [LOCAL, ".claude/settings.json", "../../.claude/settings.json"] {
        let world = world();
        world.write(file, own);
        let run = world.run("interlinked statusline install", "");
        assert!(run.code == Some(1) && run.stderr.contains("already have"), "{run:?}");
        world.sh("interlinked statusline uninstall");
        assert_eq!(world.read(file), own);
    }
}

#[test]
fn the_settings_come_back_in_any_order() {
    let original = "{\r\n\t\"model\": \"opus\"\r\n}";
    for steps in [
        "statusline install; statusline uninstall",
        "enable --client claude; statusline install; uninstall-hooks",
        "statusline install; enable --client claude; statusline uninstall; uninstall-hooks",
    ] {
        let world = world();
        world.write(LOCAL, original);
        steps.split(';').for_each(|step| drop(world.sh(&format!("interlinked {step}"))));
        assert_eq!(world.read(LOCAL), original, "{steps}");
    }
}
