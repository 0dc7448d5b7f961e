//! The checkpoints that the hook takes, and what they do to its verdicts.

use interlinked_hook::SELF_TEST;
use interlinked_testkit::World;
use serde_json::json;

use crate::authorship_support::{play, project, send};
use crate::logs::logged;
use crate::support::{bash, payload, world};

fn checkpoints(world: &World) -> Vec<String> {
    let ids =
        world.sh("git for-each-ref --format='%(refname:lstrip=3)' refs/interlinked/checkpoints");
    ids.lines().map(Into::into).collect()
}

#[track_caller]
fn only_checkpoint(world: &World) -> String {
    let [id] = checkpoints(world).try_into().unwrap();
    id
}

fn held(world: &World, id: &str, file: &str) -> String {
    world.sh(&format!("git show refs/interlinked/checkpoints/{id}:files/{file}"))
}

#[test]
fn a_turn_gets_one_at_each_end_if_something_changed() {
    let world = project();
    let prompt = || send(&world, "a", "UserPromptSubmit", json!({ "prompt": "Tidy up" }));
    prompt();
    play(&world, "a ls \n a Stop");
    prompt();
    assert_eq!(held(&world, &only_checkpoint(&world), "notes.txt"), "Untracked notes.\n");

    play(&world, "a Edit src/util.ts double twice");
    assert_eq!(checkpoints(&world).len(), 1);
    play(&world, "a Stop");
    assert_eq!(checkpoints(&world).len(), 2);
    world.write("notes.txt", "More notes.\n");
    prompt();
    assert_eq!(checkpoints(&world).len(), 3);
}

#[test]
fn an_ask_names_the_one_that_holds_even_ignored_files() {
    let world = project();
    let answer = send(&world, "a", "PreToolUse", bash("rm -r data"));
    let id = only_checkpoint(&world);
    assert_eq!(answer["permissionDecision"], "ask");
    let reason = answer["permissionDecisionReason"].as_str().unwrap();
    assert!(reason.ends_with(&format!("\nSaved first in checkpoint {id}.")), "{reason}");
    assert_eq!(held(&world, &id, "data/dev.sqlite"), world.read("data/dev.sqlite"));
    assert_eq!(logged(&world, "--type guard_block", "checkpoint_id"), [id]);
}

#[test]
fn own_work_passes_in_silence_also_at_the_permission_request() {
    let world = project();
    play(&world, "a Write one.txt text");
    for event in ["PreToolUse", "PermissionRequest"] {
        assert!(send(&world, "a", event, bash("rm one.txt")).is_null());
    }
    let id = only_checkpoint(&world);
    assert_eq!(held(&world, &id, "one.txt"), "text");
    assert_eq!(logged(&world, "--type guard_allow --limit 2", "checkpoint_id"), [&*id, &*id]);
}

#[test]
fn a_granted_call_gets_one_of_what_is_there_by_then() {
    let world = project();
    play(&world, "a? rm notes.txt");
    world.sh(&format!(
        "interlinked allow {}",
        logged(&world, "--type guard_block", "guard_code")[0]
    ));
    world.write("notes.txt", "Written since.\n");
    play(&world, "a rm notes.txt");
    let id = &logged(&world, "--type guard_allow", "checkpoint_id")[0];
    assert_eq!(held(&world, id, "notes.txt"), "Written since.\n");
}

#[test]
fn lenient_mode_warns_once_the_work_is_saved() {
    let world = project();
    world.sh("interlinked mode lenient");
    let answer = send(&world, "a", "PreToolUse", bash("git reset --hard"));
    assert!(answer["permissionDecision"].is_null(), "{answer}");
    assert!(answer["additionalContext"].as_str().unwrap().contains(&only_checkpoint(&world)));
}

#[test]
fn one_that_is_incomplete_or_fails_leaves_the_ask() {
    let too_large = "a head -c 40000000 /dev/zero > one.txt \n you cp one.txt notes.txt";
    let broken = "a Write one.txt text \n you touch .git/refs/interlinked";
    for fault in [too_large, broken] {
        let world = project();
        play(&world, fault);
        play(&world, "a? rm one.txt \n you interlinked mode lenient \n a? rm notes.txt \n a Stop");
        for reason in logged(&world, "--type guard_block", "guard_reason") {
            assert!(!reason.contains("checkpoint"), "{reason}");
        }
    }
}

#[test]
fn none_is_taken_for_a_harmless_call_a_denied_one_or_a_self_test() {
    let world = project();
    play(&world, "a rm -r dist legacy");
    let denied = send(&world, "a", "PreToolUse", bash("rm notes.txt; cat .env"));
    assert_eq!(denied["permissionDecision"], "deny");
    for (event, fields) in [("PreToolUse", bash("rm notes.txt")), ("Stop", json!({}))] {
        let hook = format!("interlinked-hook --runner claude-code --event {event}");
        let run = world.run(&format!("{SELF_TEST}=1 {hook}"), payload(&world, event, fields));
        assert_eq!(run.code, Some(0));
    }
    assert_eq!(checkpoints(&world), [""; 0]);
}

#[test]
fn a_project_that_is_not_set_up_gets_none_and_no_record() {
    let world = world().with_unsaved_work();
    play(&world, "a Write one.txt text \n a? rm one.txt \n a Stop");
    assert_eq!(checkpoints(&world), [""; 0]);
    assert!(!world.path(".git/interlinked/authorship").exists());
}

#[test]
fn old_ones_expire_when_a_session_starts() {
    let world = project();
    play(&world, "a Stop");
    assert_eq!(checkpoints(&world).len(), 1);
    world.write(".interlinked/config.local.json", r#"{"checkpoints": {"max_age_days": 1e-9}}"#);
    send(&world, "b", "SessionStart", json!({ "source": "startup" }));
    assert_eq!(checkpoints(&world), [""; 0]);
}
