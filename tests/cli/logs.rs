use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::{fs, thread};

use insta::assert_snapshot;
use interlinked_evidence::{GENESIS, Row};
use interlinked_testkit::World;
use serde_json::{Value, json};

use crate::support::{bash, hook, payload, world};

pub const LOG: &str = ".interlinked/activity.jsonl";

/// As a teammate's clone is: it has our folder, and `enable` never ran in it.
fn cloned() -> World {
    let world = world();
    fs::create_dir(world.path(".interlinked")).unwrap();
    world
}

/// Two sessions, the second in the TypeScript tool's rows.
pub fn history() -> String {
    let ours = json!({ "agent": "claude-code", "client": "claude-code", "session": "3f9a01c2-77" });
    let theirs = json!({ "agent": "wren", "session": "s-71" });
    let bash = |command| json!({ "tool": "Bash", "summary": command, "tool_use_id": command });
    let reset = bash("git reset --hard");
    let asked = json!({
        "guard_decision": "ask", "guard_rule_id": "git.discard", "guard_code": "k3f9",
        "guard_reason": "interlinked [git.discard] This would discard src/app.ts.\nStash it first.",
    });
    let granted = json!({ "guard_rule_id": "git.discard", "guard_code": "k3f9" });
    let blocked = json!({ "guard_rule_id": "shop-no-seed", "guard_reason": "BLOCKED: not here" });
    let rows: [(&str, &[&Value]); 11] = [
        ("session_start", &[&ours, &json!({ "tool": null, "summary": "startup" })]),
        ("user_prompt", &[&ours, &json!({ "summary": "Tidy\nup \u{1b}[2J\u{202e}" })]),
        ("tool_use_start", &[&ours, &reset]),
        ("guard_block", &[&ours, &reset, &asked]),
        ("tool_use_start", &[&ours, &reset]),
        ("guard_allow", &[&ours, &reset, &granted]),
        ("tool_use", &[&ours, &reset]),
        ("tool_use_error", &[&ours, &bash("make"), &json!({ "error": "Exit code 2" })]),
        ("session_end", &[&ours]),
        ("tool_use_start", &[&theirs, &json!({ "tool": "Read", "summary": "README.md" })]),
        ("guard_block", &[&theirs, &bash("make seed"), &blocked]),
    ];
    let line = |(minute, (kind, parts)): (usize, (&str, &[&Value]))| {
        let mut row = json!({ "ts": format!("2026-03-04T09:{minute:02}:00.000Z"), "type": kind });
        for part in parts {
            row.as_object_mut().unwrap().extend(part.as_object().unwrap().clone());
        }
        format!("{row}\n")
    };
    rows.into_iter().enumerate().map(line).collect()
}

/// One field of each row that `logs` prints with these flags.
pub fn logged(world: &World, flags: &str, field: &str) -> Vec<String> {
    let rows = world.run(&format!("interlinked logs --json {flags}"), "").json();
    let text = |row: &Value| row[field].as_str().unwrap_or_default().to_owned();
    rows.as_array().unwrap().iter().map(text).collect()
}

#[test]
fn a_call_and_its_verdict_read_as_one_line() {
    let world = world();
    world.write(LOG, history());
    assert_snapshot!(world.sh("interlinked logs"), @r"
    2026-03-04 09:00:00  claude-code  start   startup
    2026-03-04 09:01:00  claude-code  prompt  Tidy\nup \u{1b}[2J\u{202e}
    2026-03-04 09:03:00  claude-code  ask     Bash  git reset --hard  [git.discard]
        This would discard src/app.ts.
        Stash it first.
    2026-03-04 09:05:00  claude-code  pass    Bash  git reset --hard  [git.discard]
        Granted once with `interlinked allow k3f9`.
    2026-03-04 09:06:00  claude-code  done    Bash  git reset --hard
    2026-03-04 09:07:00  claude-code  failed  Bash  make
        Exit code 2
    2026-03-04 09:08:00  claude-code  end
    2026-03-04 09:09:00  wren         call    Read  README.md
    2026-03-04 09:10:00  wren         deny    Bash  make seed  [shop-no-seed]
        BLOCKED: not here
    ");
    assert_snapshot!(world.sh("TZ=EST5 interlinked logs --short --limit 2"), @r"
    2026-03-04 04:09:00  wren         call    Read  README.md
    2026-03-04 04:10:00  wren         deny    Bash  make seed  [shop-no-seed]
    ");
}

#[test]
fn flags_choose_rows() {
    let world = world();
    world.write(LOG, history());
    for (flags, minutes) in [
        ("--limit 2", "09 10"),
        ("--limit 0", ""),
        ("--agent wren", "09 10"),
        ("--agent claude --tool bash --limit 3", "05 06 07"),
        ("--type guard_block", "03 10"),
        ("--since 2026-03-04T09:08", "08 09 10"),
        ("--since 90m", ""),
    ] {
        let times = logged(&world, flags, "ts");
        let found: Vec<_> = times.iter().map(|time| &time[14..16]).collect();
        assert_eq!(found.join(" "), minutes, "{flags}");
    }
    let raw = world.sh("interlinked logs --raw");
    assert_eq!(raw, history().replace('\u{202e}', r"\u202e"));
}

#[test]
fn trouble_is_named() {
    let world = world();
    assert_snapshot!(world.run("interlinked logs; interlinked logs --since soon", ""), @r#"
    exit 1
    --- stdout
    Nothing is recorded here. To start, run: interlinked enable
    --- stderr
    error: "soon" is neither a duration nor a date
    hint: give --since something like 90m, 1.5h, 2d or 2026-03-04
    "#);
    world.write(LOG, history().replace(r#""type":"tool_use_error""#, "\0"));
    assert_snapshot!(world.run("interlinked logs --short --limit 4", ""), @r"
    exit 0
    --- stdout
    2026-03-04 09:06:00  claude-code  done    Bash  git reset --hard
    2026-03-04 09:08:00  claude-code  end
    2026-03-04 09:09:00  wren         call    Read  README.md
    2026-03-04 09:10:00  wren         deny    Bash  make seed  [shop-no-seed]
    --- stderr
    warning: in .interlinked/activity.jsonl, the row at byte 1533 is not a JSON object and was skipped
    ");
}

#[test]
fn the_hook_records_redacted_rows_that_git_ignores() {
    let world = cloned();
    hook(&world, "codex", "UserPromptSubmit", json!({ "prompt": "use password=hush" }));
    hook(&world, "claude-code", "PreToolUse", bash("DB_PASSWORD=hush make"));
    assert_eq!(logged(&world, "", "type"), ["user_prompt", "tool_use_start", "guard_allow"]);
    assert_eq!(logged(&world, "--agent claude", "summary"), ["DB_PASSWORD=[REDACTED] make"; 2]);
    assert!(!world.read(LOG).contains("hush"));
    assert_eq!(world.sh("git status --porcelain"), "");
}

#[test]
fn self_tests_and_projects_that_are_not_set_up_leave_no_trace() {
    let world = world();
    hook(&world, "codex", "PreToolUse", bash("ls"));
    assert!(!world.path(".interlinked").exists());

    let world = cloned();
    let line = "INTERLINKED_SELF_TEST=1 interlinked-hook --runner codex --event PreToolUse";
    assert_eq!(world.run(line, payload(&world, "PreToolUse", bash("ls"))).code, Some(0));
    assert_eq!(world.sh("ls -A .interlinked"), "");
}

#[test]
fn a_log_that_takes_no_rows_changes_no_answer_and_is_reported() {
    let world = cloned();
    let answer = |before: &str| {
        let line = format!("{before} interlinked-hook --runner codex --event PreToolUse");
        world.run(&line, payload(&world, "PreToolUse", bash(&"true; ".repeat(1000)))).to_string()
    };
    let healthy = answer("");
    let warning = || world.run("interlinked logs", "").stderr;
    assert_eq!(warning(), "");
    assert_eq!(answer("ulimit -f 8;"), healthy);
    assert!(warning().contains("new rows are not reaching"), "{}", warning());
    for obstacle in ["mkdir", "mkfifo", "ln -s /dev/null"] {
        assert_eq!(answer(&format!("rm -r {LOG}; {obstacle} {LOG};")), healthy, "{obstacle}");
        assert!(warning().contains("not a regular file"), "{obstacle}: {}", warning());
    }
    answer(&format!("rm {LOG};"));
    assert!(world.sh("interlinked status").contains("4 events could not be recorded, the last at"));
}

#[test]
fn many_hooks_at_once_make_one_chain() {
    const WRITERS: usize = 32;
    const CALLS: usize = 8;
    let world = cloned();
    thread::scope(|scope| {
        for writer in 0..WRITERS {
            let world = &world;
            scope.spawn(move || {
                for call in 0..CALLS {
                    let command = format!("echo {writer} {call} {}", "x".repeat(call * 2000));
                    hook(world, ["codex", "claude-code"][writer % 2], "PreToolUse", bash(&command));
                }
            });
        }
    });
    let rows: Vec<Row> =
        world.read(LOG).lines().map(|l| serde_json::from_str(l).unwrap()).collect();
    assert_eq!(rows.len(), WRITERS * CALLS * 2);
    assert!(rows.chunks(2).all(|pair| pair[1].judges(&pair[0])));
    let mut previous = GENESIS;
    for row in &rows {
        assert_eq!(row.text("previousHash"), Some(previous));
        previous = row.text("hash").unwrap();
        assert_eq!(previous, row.computed_hash());
    }
}

#[test]
fn follow_prints_the_latest_and_then_what_comes() {
    let world = cloned();
    hook(&world, "codex", "PreToolUse", bash("echo first"));
    let mut command = world.command("interlinked");
    let mut child =
        command.args(["logs", "-f", "--agent", "codex"]).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let first = lines.next();
    hook(&world, "claude-code", "PreToolUse", bash("echo other"));
    hook(&world, "codex", "PreToolUse", bash("echo second"));
    let second = lines.next();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first.unwrap().unwrap().ends_with("pass    Bash  echo first"));
    assert!(second.unwrap().unwrap().ends_with("pass    Bash  echo second"));
}

#[test]
fn follow_ends_when_its_reader_does() {
    let world = world();
    world.write(LOG, history());
    assert_eq!(world.sh("interlinked logs -f --limit 1 --raw | head -n 1").lines().count(), 1);
}

#[test]
fn rows_bear_the_configured_names() {
    let world = cloned();
    hook(&world, "codex", "Stop", json!({}));
    world.write(".interlinked/config.json", r#"{"agent_name": "wren", "default_project": "shop"}"#);
    hook(&world, "codex", "Stop", json!({}));
    let line = "INTERLINKED_AGENT_NAME=lark interlinked-hook --runner codex --event Stop";
    world.run(line, payload(&world, "Stop", json!({})));
    assert_eq!(logged(&world, "--agent codex", "agent"), ["codex", "wren", "lark"]);
    assert_eq!(logged(&world, "", "project_key"), ["main", "shop", "shop"]);
    assert_eq!(logged(&world, "", "workspace_key"), ["main"; 3]);
}

#[test]
fn a_row_that_javascript_cut_within_a_character_is_read_and_chained_to() {
    let world = world();
    let hash = "a".repeat(64);
    world.write(
        LOG,
        format!("{}\n", json!({ "hash": hash, "type": "session_end", "summary": "@" }))
            .replace('@', r"\ud83d"),
    );
    hook(&world, "codex", "Stop", json!({}));
    assert_eq!(logged(&world, "", "summary")[0], "\u{fffd}");
    assert_eq!(logged(&world, "", "previousHash")[1], hash);
}

#[test]
fn a_log_that_git_tracks_takes_no_rows_and_any_other_becomes_private() {
    let world = world();
    world.write(LOG, history());
    world.sh(&format!("chmod 644 {LOG} && git add {LOG}"));
    hook(&world, "codex", "Stop", json!({}));
    assert_eq!(world.read(LOG), history());
    assert!(world.run("interlinked logs", "").stderr.contains("git tracks it"));
    world.sh(&format!("git rm -q --cached {LOG}"));
    hook(&world, "codex", "Stop", json!({}));
    assert_eq!(logged(&world, "--limit 1", "type"), ["agent_stop"]);
    assert!(world.sh(&format!("ls -l {LOG}")).starts_with("-rw-------"));
}

#[test]
fn a_data_folder_among_a_persons_files_hides_none_of_them() {
    let world = cloned();
    world.write(".interlinked/config.local.json", r#"{"data_dir": "src"}"#);
    world.write("src/new.rs", "");
    hook(&world, "codex", "Stop", json!({}));
    assert_eq!(world.sh("git status --porcelain"), "?? src/activity.jsonl\n?? src/new.rs\n");
    assert!(world.run("interlinked doctor", "").stdout.contains("git does not ignore src/"));
}

#[test]
fn personal_data_is_redacted_from_content_alone() {
    let world = cloned();
    let config = r#"{"pii_patterns":[{"pattern":"\\d{4,}"}],"pii_opt_in":["email"]}"#;
    world.write(".interlinked/config.json", config);
    let long = format!("{} ann@example.org", "-".repeat(190));
    hook(&world, "codex", "UserPromptSubmit", json!({ "prompt": long }));
    let output = json!({ "ann@example.org": [771_771, "no. 771771"] });
    let mut call = bash("mail ann@example.org");
    call["tool_response"] = output;
    hook(&world, "codex", "PostToolUse", call);
    let log = world.read(LOG);
    assert!(!log.contains("ann@") && !log.contains("771771"), "{log}");
    assert_eq!(logged(&world, "--since 1h", "summary")[1], "mail [REDACTED]");
}

#[test]
fn every_kind_of_row_keeps_to_the_columns_and_names_files_from_the_root() {
    let world = cloned();
    let read =
        json!({ "tool_name": "Read", "tool_input": { "file_path": world.path("src/app.ts") } });
    hook(&world, "claude-code", "PreToolUse", read);
    hook(&world, "claude-code", "Notification", json!({ "message": "Waiting" }));
    let shown = world.sh("interlinked logs | cut -c22-");
    assert_eq!(
        shown,
        "claude-code  pass    Read  src/app.ts\nclaude-code  note    notification  Waiting\n"
    );
}

#[test]
fn a_stop_that_follows_a_hooks_objection_is_marked() {
    let world = cloned();
    for is_again in [false, true] {
        hook(&world, "claude-code", "Stop", json!({ "stop_hook_active": is_again }));
    }
    let rows = world.run("interlinked logs --json", "").json();
    assert_eq!([&rows[0]["reentry"], &rows[1]["reentry"]], [&Value::Null, &json!(true)]);
}
