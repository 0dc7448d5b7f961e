use interlinked_testkit::World;
use serde_json::json;

use crate::support::{bash, dismiss_agents, hook, world};

fn told(world: &World, session: &str, command: &str) -> String {
    let mut fields = bash(command);
    fields["session_id"] = session.into();
    let run = hook(world, "claude-code", "PreToolUse", fields);
    if run.stdout.is_empty() {
        return String::new();
    }
    run.json()["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default().into()
}

#[test]
fn each_session_is_told_once_when_it_changes_a_matching_file() {
    let world = world();
    world.sh("interlinked reminder add --glob 'src/**' --id api --message 'Regenerate the client'");
    assert_eq!(told(&world, "a", "cat src/app.ts; echo >> README.md"), "");
    assert_eq!(told(&world, "a", "echo >> src/app.ts; rm -rf ~"), "");
    let note = "interlinked [api] A note about src/app.ts: Regenerate the client";
    assert_eq!(told(&world, "a", "sed -i s/a/b/ src/app.ts"), note);
    assert_eq!(told(&world, "a", "echo >> src/app.ts"), "");
    dismiss_agents(&world);
    assert_eq!(told(&world, "b", "rm src/app.ts").lines().last(), Some(note));
}

#[test]
fn operations_and_repeats_can_be_chosen() {
    let world = world();
    world.sh("interlinked reminder add --glob '*.md' --ops read --no-once --message Stale");
    assert_eq!(told(&world, "a", "echo >> README.md"), "");
    for _ in 0..2 {
        assert!(told(&world, "a", "head README.md").ends_with("Stale"));
    }
}

#[test]
fn they_are_replaced_and_removed_and_the_file_keeps_its_comments() {
    let world = world();
    let original = "{\n  // ours\n  \"file_reminders\": [\n    { \"glob\": \"a\", \"message\": \"A\" }\n  ]\n}\n";
    world.write(".interlinked/guard-rules.json", original);
    world.sh("interlinked reminder add --team --glob b --message old");
    let report =
        world.run("interlinked reminder add --team --glob b --message new --json", "").json();
    let messages: Vec<_> =
        report["reminders"].as_array().unwrap().iter().map(|it| &it["message"]).collect();
    assert_eq!(json!(messages), json!(["A", "new"]));

    let run = world.run("interlinked reminder remove b", "");
    assert!(run.code == Some(1) && run.stderr.contains("--team"), "{run:?}");
    world.sh("interlinked reminder remove b --team");
    assert_eq!(world.read(".interlinked/guard-rules.json"), original);
    assert!(world.sh("interlinked reminder remove --all --team").contains("no reminders"));
}
