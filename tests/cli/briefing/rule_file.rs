use interlinked_clients::{CLAUDE, GROK};
use interlinked_model::EventKind::*;

use super::*;

const RULE: &str = ".grok/rules/interlinked-identity.md";

#[test]
fn it_is_primed_rewritten_and_removed() {
    let world = with_vault(&[&CLAUDE]);
    assert!(!world.path(".grok").exists());
    enable(&world, &[&GROK]);
    assert!(world.read(RULE).contains(CARD));
    assert_eq!(world.sh("git status --porcelain"), "");

    world.sh("mv ~/vault ~/away");
    assert_eq!(fire(&world, &GROK, Prompt).code, Some(2));
    assert!(world.read(RULE).starts_with(GONE) && !world.read(RULE).contains(CARD));

    world.sh("mv ~/away ~/vault");
    let fix = "interlinked bootstrap --client grok";
    assert!(world.run("interlinked doctor", "").stdout.contains(fix));
    // This session began with the refusal.
    assert_eq!(events_with(&world, &GROK, CARD, TURN), ["PreToolUse"]);
    assert!(!world.run("interlinked doctor", "").stdout.contains(fix));

    world.sh("interlinked disable");
    assert!(!world.path(RULE).exists());
    world.sh("interlinked enable && interlinked uninstall-hooks");
    assert!(!world.path(".grok").exists());
}

#[test]
fn another_clients_load_keeps_it_in_step() {
    let world = with_vault(&[&CLAUDE, &GROK]);
    world.sh("mv ~/vault ~/away");
    fire(&world, &CLAUDE, Prompt);
    assert!(world.read(RULE).starts_with(GONE));
    world.sh("mv ~/away ~/vault");
    fire(&world, &CLAUDE, Prompt);
    assert!(world.read(RULE).contains(CARD));

    world.sh("interlinked disable && interlinked bootstrap && interlinked bootstrap use ~/vault");
    assert!(!world.path(RULE).exists(), "no hook would keep it fresh");
    world.sh("interlinked enable && interlinked reset --force");
    assert_eq!(world.sh("grep -rl Quince . || true"), "");
}

#[test]
fn it_goes_to_the_home_where_the_project_will_not_do() {
    for obstacle in [
        "echo .grok/ >> .gitignore",
        "mkdir .grok/rules && echo theirs > .grok/rules/.gitignore",
        "ln -s ~/Documents .grok/rules",
    ] {
        let world = enabled(&[&GROK]);
        world.sh(&format!("{obstacle} && interlinked bootstrap init"));
        let rule = world.sh("cat ~/.grok/rules/*");
        assert!(world.scrub(&rule).starts_with("Ignore this file unless you work in /world/home/"));
        assert!(!world.path(RULE).exists(), "{obstacle}");
        assert!(events_with(&world, &GROK, "[identity]", TURN).is_empty());

        world.write(".interlinked/config.local.json", "{}");
        fire(&world, &GROK, SessionStart);
        assert!(!world.path("~/.grok/rules").exists());
    }
}
