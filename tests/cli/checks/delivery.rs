//! When an agent hears of a finding, and how often.

use insta::assert_snapshot;
use serde_json::json;

use super::{Session, checked_world, places, queued, results, settle};
use crate::support::{eventually, hook};

#[test]
fn an_introduced_error_is_told_once_and_holds_the_agent_once() {
    for runner in ["claude-code", "codex"] {
        let world = checked_world();
        let agent = Session::new(&world, runner, "s-1");
        assert_eq!(agent.edit("main.cfg", "one\n", "zero\none\n"), "");
        assert_eq!(
            agent.edit("main.cfg", "zero\n", "BAD new\nODD too\n"),
            "interlinked [checks] Your edits introduced 1 error and 1 warning:\n\
             main.cfg:1:1: error [cfg] new is bad\nmain.cfg:2:1: warning [cfg] too is odd\n"
        );
        assert_eq!(agent.edit("main.cfg", "BAD new", "above\nBAD new"), "");

        let reason = agent.stop(false).unwrap();
        assert!(
            reason.contains("after your edits: main.cfg:2.") && !reason.contains("is bad"),
            "{reason}"
        );
        assert_eq!(agent.stop(true), None);
        assert_eq!(agent.prompt(), "");
        assert_eq!(agent.stop(false), None);
    }
}

#[test]
fn what_is_mended_or_only_a_warning_holds_nobody() {
    let world = checked_world();
    let agent = Session::claude(&world);
    assert_eq!(places(&agent.edit("main.cfg", "one", "BAD a\nODD b")).len(), 2);
    assert_eq!(agent.edit("main.cfg", "BAD a", "a"), "");
    assert_eq!(agent.stop(false), None);

    assert_eq!(places(&agent.edit("other.cfg", "fine", "BAD c")).len(), 1);
    world.write("other.cfg", "mended by the person\n");
    assert_eq!(agent.stop(false), None);
}

#[test]
fn a_stop_never_loops_even_over_new_errors() {
    let world = checked_world();
    let agent = Session::claude(&world);
    agent.replace("main.cfg", "one", "BAD first");
    assert_snapshot!(agent.stop(false).unwrap(), @r"
    interlinked [checks] Your edits introduced 1 error:
    main.cfg:1:1: error [cfg] first is bad
    interlinked [checks] Still open after your edits: main.cfg:1. Fix that before you stop, or tell the person why it stays.
    ");
    agent.replace("main.cfg", "three", "BAD second");
    settle(&world);
    let last = agent.send("Stop", json!({ "stop_hook_active": true })).json();
    assert!(
        last["decision"].is_null() && last["systemMessage"].as_str().unwrap().contains("second")
    );
    assert_eq!(places(&agent.prompt()), ["main.cfg:3:1: error [cfg]"]);
}

#[test]
fn each_client_is_continued_in_its_own_words() {
    for (runner, after, stop, expected) in [
        ("gemini-cli", "AfterTool", "AfterAgent", r#"{"decision":"block","reason":"interlinked"#),
        ("cursor", "postToolUse", "stop", r#"{"followup_message":"interlinked"#),
        ("kimi-code", "PostToolUse", "Stop", "exit 2\n--- stderr\ninterlinked"),
    ] {
        let world = checked_world();
        world.sh(&format!("interlinked install-hooks --runner {runner}"));
        world.write("other.cfg", "BAD x\n");
        let ids = json!({ "conversation_id": "s-1", "tool_name": "anything", "tool_input": {} });
        hook(&world, runner, after, ids.clone());
        settle(&world);
        let answer = hook(&world, runner, stop, ids).to_string();
        assert!(answer.contains(expected) && answer.contains("other.cfg:1"), "{runner}: {answer}");
    }
}

#[test]
fn a_batch_is_checked_once() {
    let world = checked_world();
    let agent = Session::claude(&world);
    // With no daemon to begin early, the count does not depend on the machine's speed.
    world.sh("mv ~/../bin/interlinked ~/../bin/away");
    for number in 0..20 {
        assert_eq!(agent.replace("main.cfg", "three", &format!("line {number}\nthree")), "");
    }
    agent.replace("main.cfg", "three", "BAD last");
    world.sh("mv ~/../bin/away ~/../bin/interlinked");
    assert_eq!(places(&agent.catch_up()), ["main.cfg:23:1: error [cfg]"]);
    assert_eq!(world.read("~/runs").lines().count(), 2);
    let [row] = &results(&world, "cfg")[..] else { panic!() };
    assert_eq!((&row["calls"], &row["executions"]), (&json!(21), &json!(2)));
}

#[test]
fn a_late_result_comes_with_the_next_event_and_outlasts_a_kill() {
    let world = checked_world();
    let agent = Session::claude(&world);
    world.write("~/pause", "600");
    world.write("~/../bin/sleep", "#!/bin/sh\necho $$ > ~/sleeper\nexec /bin/sleep \"$@\"\n");
    world.sh("chmod +x ~/../bin/sleep");
    assert_eq!(agent.replace("main.cfg", "one", "BAD late") + &agent.end_batch(), "");
    eventually("the checker sleeps", || world.run("cat ~/sleeper", "").stdout.ends_with('\n'));

    let daemon = world.run("interlinked harness status --json", "").json()["pid"].take();
    world.sh(&format!("rm ~/pause; kill -s KILL -- -{daemon}; kill $(cat ~/sleeper)"));
    assert_ne!(queued(&world), 0);
    let mut heard = String::new();
    eventually("the result is heard", || {
        heard += &agent.read();
        !heard.is_empty()
    });
    assert_eq!(places(&heard), ["main.cfg:1:1: error [cfg]"]);
    assert_eq!(agent.read(), "");
}

#[test]
fn a_finding_that_may_be_mended_already_is_held_back() {
    let world = checked_world();
    let agent = Session::claude(&world);
    agent.replace("main.cfg", "one", "BAD brief");
    settle(&world);
    world.write("main.cfg", "one\nBAD old\nthree\n");
    assert_eq!(agent.read(), "");
    assert_eq!(agent.stop(false), None);
}

#[test]
fn many_findings_are_cut_short_and_hostile_text_stays_text() {
    let world = checked_world();
    let agent = Session::claude(&world);
    let key = concat!("ghp_", "0123456789abcdefghijABCDEFGHIJ012345");
    world.write("~/lines", format!("BAD \x1b[2J\nBAD {key}\n") + &"BAD more\n".repeat(30));
    world.write("~/copy.sh", "cat ~/lines > './-a b.cfg'");
    let heard = agent.shell("sh ~/copy.sh");
    assert_eq!(places(&heard).len(), 10);
    assert!(
        heard.contains(r"-a b.cfg:1:1: error [cfg] \u{1b}[2J") && heard.contains("And 22 more")
    );
    assert_eq!(
        world.run(&format!("grep -rl {key} .interlinked .git/interlinked/feedback-v1"), "").stdout,
        ""
    );
    assert!(!heard.contains(key));
}

#[test]
fn built_in_findings_obey_suppressions_and_skip_paths() {
    let world = checked_world();
    world.write("a.test.js", "it.only('old', () => { expect(1).toBe(1); });\n// end\n");
    world.write("gen/b.test.js", "// end\n");
    world.write(".interlinked/config.json", r#"{"skip_paths": ["gen/**"]}"#);
    let agent = Session::claude(&world);
    let test = |name| format!("it.only('{name}', () => {{ expect(2).toBe(2); }});\n// end");
    let heard = agent.edit("a.test.js", "// end", &test("new"));
    assert_eq!(places(&heard), ["a.test.js:2:1: warning [focused_tests]"]);
    let excused =
        format!("// interlinked-ignore: focused_tests -- on purpose\n{}", test("excused"));
    assert_eq!(agent.edit("a.test.js", "// end", &excused), "");
    let exempt = json!({ "other.cfg": { "cfg": { "reason": "frozen" } } });
    world.write(".interlinked/verify-suppressions.json", exempt.to_string());
    assert_eq!(agent.edit("other.cfg", "fine", "BAD x"), "");
    assert_eq!(agent.edit("gen/b.test.js", "// end", &test("generated")), "");
}

#[test]
fn reading_starts_nothing_and_the_checks_can_be_switched_off() {
    let world = checked_world();
    let agent = Session::claude(&world);
    agent.shell("git status | grep -c x; ls src && sed -n 1p main.cfg");
    world.write(".interlinked/config.local.json", r#"{"check_edits": false}"#);
    assert_eq!(agent.edit("main.cfg", "one", "BAD x"), "");
    assert_eq!(agent.stop(false), None);
    assert!(!world.path(".interlinked/daemon-events.jsonl").exists());
}

#[test]
fn the_record_shows_the_results() {
    let world = checked_world();
    let agent = Session::claude(&world);
    agent.edit("main.cfg", "one", "BAD a\nBAD b");
    agent.edit("main.cfg", "BAD a", "a");
    let report = |view: &str| world.run(&format!("interlinked {view} --json"), "").json();

    let rows = report("data checks --check cfg")["rows"].take();
    let statuses: Vec<_> = rows.as_array().unwrap().iter().map(|row| &row["status"]).collect();
    assert_eq!(statuses, ["introduced", "nothing_new"]);
    let story = world.sh("interlinked data investigate --file main.cfg");
    assert!(story.contains("cfg: introduced: main.cfg:1:1: error [cfg] a is bad"), "{story}");
    let impact = report("impact")["evidence"]["observed"]["checks"].take();
    assert_eq!([&impact["runs"], &impact["introduced"], &impact["resolved"]], [2, 2, 1]);
    let gates = report("metrics gates")["gates"].take();
    let gate = gates.as_array().unwrap().iter().find(|gate| gate["id"] == "cfg").unwrap();
    assert_eq!([&gate["runs"], &gate["not_checked"]], [2, 0]);
}
