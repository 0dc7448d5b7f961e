use std::fs;

use insta::assert_snapshot;
use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::logs::{LOG, history};
use crate::support::{bash, hook, world};

fn enabled(clients: &str) -> World {
    let world = world();
    world.sh(&format!("interlinked enable --client {clients}"));
    world
}

fn status(world: &World) -> Value {
    world.run("interlinked status --json", "").json()
}

#[test]
fn shows_the_guard_the_clients_and_what_happened_lately() {
    let world = enabled("claude,codex");
    world.write(LOG, history());
    assert_snapshot!(world.run("interlinked status", ""), @r"
    exit 0
    --- stdout
    Guard        in force for some clients only (balanced)
    Claude Code  installed (local), not yet seen firing
    Codex        installed (local), not yet seen firing
                 Codex ignores .codex/ until you trust this project; fix: start `codex` here and trust the folder
                 Codex skips 12 of our 12 hooks until you approve them; fix: open /hooks in Codex and approve them
    Log          .interlinked/activity.jsonl, 2.2 kB

    Recent sessions
      2026-03-04 09:10:00  wren         s-71       1 call, 1 stopped
      2026-03-04 09:08:00  claude-code  3f9a01c2…  2 calls, 1 stopped, ended

    Recent stops
      2026-03-04 09:10:00  wren         deny    Bash  make seed  [shop-no-seed]
      2026-03-04 09:03:00  claude-code  ask     Bash  git reset --hard  [git.discard]
    ");
}

#[test]
fn says_in_force_only_while_it_is() {
    let marker = r#"{"disabled":true,"reason":"a demo","expires_at":"2999-01-01T00:00:00Z"}"#;
    let stand_down = format!("echo '{marker}' > .interlinked/guard-disabled.local.json");
    let cases = [
        ("true", "in_force"),
        ("rm ~/../bin/interlinked-hook", "not_in_force"),
        ("echo {} > .claude/settings.local.json", "not_in_force"),
        (r#"echo '{"disableAllHooks":true}' > .claude/settings.json"#, "not_in_force"),
        ("echo [ > .interlinked/installer-manifest.json", "not_in_force"),
        (r#"echo '{"enabled":false}' > .interlinked/guard-rules.json"#, "switched_off"),
        (&stand_down, "stood_down"),
        ("rm -r .interlinked .claude", "not_enabled"),
    ];
    let mut lines = String::new();
    for (change, expected) in cases {
        let world = enabled("claude");
        world.sh(change);
        assert_eq!(status(&world)["guard"], expected, "{change}");
        lines += &world.sh("interlinked status --short");
    }
    assert_snapshot!(lines, @r"
    in force (balanced)
    NOT in force; run: interlinked doctor
    NOT in force; run: interlinked doctor
    NOT in force; run: interlinked doctor
    NOT in force; run: interlinked doctor
    switched off by `enabled` in guard-rules.json
    stood down until 2999-01-01 00:00:00 (a demo); to resume, run: interlinked enable
    not enabled; to start, run: interlinked enable
    ");
}

#[test]
fn only_a_real_call_counts_as_seen_firing() {
    let world = enabled("claude,codex");
    let seen = || [0, 1].map(|client| status(&world)["clients"][client]["last_seen"].is_string());
    assert_eq!(seen(), [false, false]);
    hook(&world, "codex", "PreToolUse", bash("ls"));
    assert_eq!(seen(), [false, true]);
    assert_eq!(status(&world)["sessions"][0]["calls"], 1);
}

#[test]
fn reports_a_log_that_takes_no_rows() {
    let world = enabled("claude");
    fs::create_dir(world.path(LOG)).unwrap();
    assert_eq!(status(&world)["log"]["fault"]["cause"], "it is not a regular file");
    assert!(world.sh("interlinked status").contains("NOT recording"));
}

#[test]
fn status_and_logs_read_only_the_end_of_a_long_log() {
    let world = world();
    let filler = format!("{}\n", json!({ "type": "notification", "message": "x".repeat(4000) }));
    world.write(LOG, format!("damaged\n{}{}", filler.repeat(300), history()));
    assert_eq!(world.run("interlinked status; interlinked logs", "").stderr, "");
    let status = status(&world);
    assert_eq!(
        (&status["whole_log_read"], &status["sessions"][0]["id"]),
        (&json!(false), &json!("s-71"))
    );
}
