//! The guard as a person and an agent meet it: refusals, grants, explanations and worktrees.

use insta::assert_snapshot;
use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::support::{bash, hook, world};

fn enabled() -> World {
    let world = world().with_unsaved_work();
    world.sh("interlinked enable --client claude,codex");
    world
}

/// The decision, or `pass`, and the reason.
fn before(world: &World, runner: &str, fields: Value) -> (String, String) {
    let run = hook(world, runner, "PreToolUse", fields);
    assert_eq!(run.code, Some(0), "{run}");
    if run.stdout.is_empty() {
        return ("pass".into(), String::new());
    }
    let text = |name: &str| run.json()["hookSpecificOutput"][name].as_str().unwrap().to_owned();
    (text("permissionDecision"), text("permissionDecisionReason"))
}

fn code_in(reason: &str) -> &str {
    &reason.split_once("interlinked allow ").unwrap().1[..8]
}

#[test]
fn an_ask_is_the_clients_own_only_where_that_stops_the_call() {
    let world = enabled();
    let (decision, reason) = before(&world, "claude-code", bash("git reset --hard"));
    assert_eq!(decision, "ask");
    assert!(reason.starts_with(
        "interlinked [git.discard] This would discard uncommitted changes in src/app.ts."
    ));
    assert_eq!(before(&world, "codex", bash("git reset --hard")).0, "deny");
}

#[test]
fn a_grant_is_good_for_that_call_once() {
    let world = enabled();
    let (_, reason) = before(&world, "codex", bash("rm -r docs"));
    let code = code_in(&reason);
    assert_snapshot!(world.sh(&format!("interlinked allow {code}")), @r"
    Allowed once: Bash rm -r docs
    [files.delete] This would delete work that git does not hold: docs/guides/setup.md.
    Tell the agent to try the same call again.
    ");
    assert_eq!(before(&world, "codex", bash("rm -r docs notes.txt")).0, "deny");
    let elsewhere = json!({ "cwd": world.home, "tool_name": "Bash", "tool_input": { "command": "rm -r docs" } });
    assert_eq!(before(&world, "codex", elsewhere).0, "deny");

    let passes = std::thread::scope(|scope| {
        let racers: Vec<_> =
            (0..8).map(|_| scope.spawn(|| before(&world, "codex", bash("rm -r docs")).0)).collect();
        racers
            .into_iter()
            .map(|racer| racer.join().unwrap())
            .filter(|decision| decision == "pass")
            .count()
    });
    assert_eq!(passes, 1);
}

#[test]
fn an_agent_cannot_grant_and_a_deny_has_no_code() {
    let world = enabled();
    let (_, reason) = before(&world, "claude-code", bash("rm notes.txt"));
    let (decision, reason) = before(
        &world,
        "claude-code",
        bash(&format!("sh -c 'interlinked allow {}'", code_in(&reason))),
    );
    assert_eq!(decision, "deny");
    assert!(!reason.contains("the person can run"), "{reason}");
    assert_snapshot!(world.run("interlinked allow ../x", ""), @r"
    exit 1
    --- stderr
    error: no call is waiting with the code ../x
    hint: run this in the agent's project, with the code of its latest refusal in `interlinked logs`
    ");
}

#[test]
fn the_guard_stays_with_the_project_when_the_agent_leaves_it() {
    let world = enabled();
    let call = json!({ "cwd": world.path("~/Documents"), "tool_name": "Bash", "tool_input": { "command": "rm thesis.txt" } });
    assert!(before(&world, "codex", call).1.contains("[files.outside]"));
}

#[test]
fn harness_test_explains_and_leaves_no_trace() {
    let world = enabled();
    assert_snapshot!(world.run("interlinked harness test 'cat .env; rm -rf dist docs'", ""), @r"
    exit 1
    --- stdout
    deny

    [secret.reveal] This would reveal the secrets in .env.
    Use it unseen. Of an env file, `cut -d= -f1` lists the names.

    [files.delete] This would delete work that git does not hold: docs/guides/setup.md.
    Commit it first, or keep it with `git stash -u`.

    Effects:
      delete dist and all below it
      delete docs and all below it
      show .env
    ");
    for (arguments, verdict) in [
        ("ls", "pass"),
        ("--tool Read .env", "deny"),
        ("--tool mcp__db__query '{\"sql\": \"DROP TABLE a\"}'", "ask"),
        ("--write notes.txt --from-file README.md", "ask"),
        ("--write new.txt --stdin", "pass"),
        ("--edit .claude/settings.local.json --old a --new b", "ask"),
    ] {
        assert_eq!(
            world.run(&format!("interlinked harness test --json {arguments}"), "").json()["verdict"],
            verdict
        );
    }
    assert!(world.path("docs").exists() && !world.path(".interlinked/activity.jsonl").exists());
}

#[test]
fn one_switch_lifts_both_worktree_stops() {
    let world = enabled();
    let create = || hook(&world, "claude-code", "WorktreeCreate", json!({ "name": "demo" }));
    let refused = create();
    assert_eq!((refused.code, refused.stdout.as_str()), (Some(2), ""));
    assert!(refused.stderr.contains("[git.worktree]"), "{refused}");

    world.sh("interlinked rules disable git.worktree");
    assert_eq!(before(&world, "claude-code", bash("git worktree add ../topic")).0, "pass");
    assert_eq!(world.read(&format!("{}/README.md", create().stdout.trim())), "# shop\n");
}

#[test]
fn a_refusal_says_what_the_call_would_do() {
    let world = world();
    let rule = json!({ "id": "no-seed", "action": "block", "tool_match": ["Bash"], "reason": "wipes",
        "patterns": [{ "field": "command", "regex": "make seed" }] });
    world.write(".interlinked/guard-rules.json", json!({ "rules": [rule] }).to_string());
    for (command, said) in [
        ("make seed", "[no-seed] This would break a rule of this project: wipes."),
        ("interlinked rewind --force", "[guard.rewind] This would take files back"),
    ] {
        let run = world.run(&format!("interlinked harness test '{command}'"), "");
        assert!(run.stdout.contains(said), "{run}");
    }
}
