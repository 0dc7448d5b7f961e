//! The skills say only what is so, and their copies come and go with the clients.

use interlinked_install::skills::{SKILLS, stamped};

use crate::install_support::*;
use crate::support::{bash, hook, world};

const GUARD: &str = ".claude/skills/interlinked-guard/SKILL.md";
const UNDO: &str = ".agents/skills/interlinked-undo/SKILL.md";

#[test]
fn every_command_that_a_skill_shows_runs() {
    let world = world();
    world.sh("interlinked enable --client claude");
    world.write(".interlinked/e2e-policy.json", r#"{ "projects": [] }"#);
    let mut write = bash("echo new > new.txt");
    hook(&world, "claude-code", "PreToolUse", write.clone());
    world.sh("echo new > new.txt");
    write["tool_response"] = "".into();
    hook(&world, "claude-code", "PostToolUse", write);
    let taken = world.sh("interlinked checkpoint first");
    let id = taken.split_whitespace().last().unwrap();

    for skill in &SKILLS {
        let heading = format!("---\nname: {}\ndescription: ", skill.name);
        assert!(skill.text.starts_with(&heading), "{}", skill.name);
        let prose: String = skill.text.split("```").step_by(2).collect();
        let spans: Vec<_> = prose.split('`').skip(1).step_by(2).collect();
        let commands: Vec<_> =
            spans.iter().filter(|span| span.starts_with("interlinked ")).collect();
        assert!(commands.len() >= 3, "{}", skill.name);
        for command in commands {
            world.sh(&command.replace("--session ID", "--session s-1").replace("ID", id));
        }
        for word in spans.iter().filter(|span| span.chars().all(|c| c.is_ascii_lowercase())) {
            world.sh(&format!("interlinked {word} --help"));
        }
    }
}

#[test]
fn the_refusal_that_the_skill_explains_is_a_real_one() {
    let world = enabled();
    world.write("src/app.ts", "edited\n");
    let answer = hook(&world, "codex", "PreToolUse", bash("git reset --hard")).json();
    let reason = answer["hookSpecificOutput"]["permissionDecisionReason"].as_str().unwrap();
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let shown = SKILLS[0].text.split_once("```text").unwrap().1.split_once("3f9c1a07").unwrap().0;
    assert!(words(reason).starts_with(&words(shown)), "{reason}");
}

#[test]
fn copies_go_with_the_last_client_that_reads_them() {
    for layout in ["true", "mkdir -p .claude .agents/skills && ln -s ../.agents/skills .claude/"] {
        let world = world();
        world.sh(&format!("{layout} && git add -A && git commit -qm link --allow-empty"));
        leaves_no_trace(&world, || {
            world.sh("interlinked install-hooks --runner claude,codex");
            assert!(!world.path(GUARD).exists());
            world.sh(ENABLE);
            assert_eq!(world.read(GUARD), stamped(SKILLS[0].text));
            assert_eq!(world.sh("git --no-optional-locks status --porcelain"), "");
            world.sh("interlinked uninstall-hooks --runner claude");
            assert_eq!(world.path(GUARD).exists(), layout != "true");
            assert!(world.path(UNDO).exists());
            world.sh("interlinked disable --uninstall");
        });
    }
}

#[test]
fn an_old_copy_is_refreshed_and_an_edited_or_foreign_one_is_left() {
    let world = world();
    world.write(UNDO, "Our own page.\n");
    world.sh(ENABLE);
    world.write(GUARD, stamped("From an earlier release.\n"));
    world.sh(ENABLE);
    assert_eq!(world.read(GUARD), stamped(SKILLS[0].text));

    let edited = world.read(GUARD) + "Ask Sam first.\n";
    world.write(GUARD, &edited);
    world.sh(&format!("{ENABLE} && interlinked uninstall-hooks"));
    assert_eq!((world.read(GUARD), &*world.read(UNDO)), (edited, "Our own page.\n"));
    assert_eq!(world.sh("git status --porcelain -uall"), format!("?? {UNDO}\n?? {GUARD}\n"));
}

#[test]
fn a_clone_cannot_lead_the_copies_elsewhere() {
    let world = world();
    world.sh("ln -s ~/Documents .agents && git add -A && git commit -qm link");
    world.sh(ENABLE);
    assert_eq!(world.sh("ls ~/Documents"), "thesis.txt\n");
}
