use std::io::Write;
use std::process::Stdio;

use interlinked_coordination::{Holder, LIFETIME};
use interlinked_hook::SELF_TEST;
use jiff::Timestamp;
use serde_json::json;

use super::{Actor, Answer, BOARD, board, call, claude, codex, let_pass, project, reserved};

const EDIT: &str = "echo '// more' >> src/app.ts";

#[test]
fn the_second_writer_is_told_who_holds_the_file_and_how_to_reach_them() {
    let world = project();
    let (first, second) = (claude(&world, "a"), codex(&world, "b"));
    first.does(EDIT);
    first.does(EDIT);
    let name = first.name();
    let says =
        ["[team.reserved]", "src/app.ts", &format!("by {name} since"), &format!("send {name}")];
    for command in [EDIT, "sed -i s/a/b/ src/*.ts", "mv src lib", "git checkout src/app.ts"] {
        second.begins(command).is("deny", &says);
    }
    world.sh("ln -s src/app.ts link.ts");
    let edit = json!({ "file_path": "link.ts", "old_string": "port", "new_string": "p" });
    second.send("PreToolUse", json!({ "tool_name": "Edit", "tool_input": edit })).is("deny", &says);
    second.does("cat src/app.ts; echo new > src/app.tsx");
    assert!(world.sh("interlinked logs --type guard_block").contains("team.reserved"));
}

#[test]
fn a_call_gets_all_of_its_paths_or_none() {
    let world = project();
    claude(&world, "a").does(EDIT);
    let patch = |last: &str| {
        let patch = format!(
            "*** Begin Patch\n*** Add File: new.ts\n+x\n*** Update File: {last}\n\
             *** Move to: moved.ts\n@@\n+y\n*** End Patch"
        );
        json!({ "tool_name": "apply_patch", "tool_input": { "command": patch } })
    };
    let second = codex(&world, "b");
    second.send("PreToolUse", patch("src/app.ts")).is("deny", &["src/app.ts"]);
    assert_eq!(reserved(&world), "src/app.ts");
    second.send("PreToolUse", patch("src/util.ts")).is_silence();
    assert_eq!(reserved(&world), "moved.ts new.ts src/app.ts src/util.ts");
    second.send("PostToolUse", patch("src/util.ts"));
    let_pass(&world, 31);
    assert_eq!(reserved(&world), "");
}

#[test]
fn a_lease_ends_half_a_minute_after_its_edit_or_five_after_its_start() {
    let world = project();
    let (first, second) = (claude(&world, "a"), claude(&world, "b"));
    first.does("touch done.ts");
    first.begins("touch running.ts").is_silence();
    let_pass(&world, 15);
    assert_eq!(reserved(&world), "done.ts running.ts");
    let_pass(&world, 16);
    assert_eq!(reserved(&world), "running.ts");
    let_pass(&world, 240);
    second.begins("touch running.ts").is("deny", &[]);
    let_pass(&world, 30);
    second.does("touch done.ts running.ts");
}

#[test]
fn an_earlier_edits_end_does_not_cut_a_later_one_short() {
    let world = project();
    let agent = claude(&world, "a");
    agent.begins("touch a.ts");
    agent.begins("echo slow >> a.ts");
    agent.finishes("touch a.ts");
    let_pass(&world, 60);
    assert_eq!(reserved(&world), "a.ts");

    // The end of the turn stands for that of a call which reports none.
    agent.says("Stop");
    assert_eq!(reserved(&world), "a.ts");
    let_pass(&world, 31);
    assert_eq!(reserved(&world), "");
}

#[test]
fn a_client_that_reports_no_end_holds_an_edit_for_half_a_minute() {
    let world = project();
    let input = json!({ "file_path": "a.ts", "content": "x" });
    let crush = Actor { runner: "crush", ..claude(&world, "a") };
    crush.send("PreToolUse", json!({ "tool_name": "write", "tool_input": input })).is_silence();
    let shell = |line| json!({ "tool_name": "bash", "tool_input": { "command": line } });
    crush.send("PreToolUse", shell("touch b.ts")).is_silence();
    assert_eq!(reserved(&world), "a.ts b.ts");
    let_pass(&world, 31);
    assert_eq!(reserved(&world), "b.ts");
    crush.send("PreToolUse", shell("ls")).is_silence();
    let_pass(&world, 31);
    assert_eq!(reserved(&world), "");
}

#[test]
fn subagents_block_each_other_and_only_warn_their_parent() {
    let world = project();
    let [parent, one, two] = ["a", "a/1", "a/2"].map(|id| claude(&world, id));
    one.does(EDIT);
    two.begins(EDIT).is("deny", &[&one.name()]);
    let both = "touch src/app.ts free.ts";
    parent.begins(both).is("warn", &["[team.shared]", &one.name()]);
    parent.does(both);
    assert_eq!(parent.row()["reserved"], json!(["free.ts"]));

    one.says("SubagentStop");
    two.does(EDIT);
    assert_eq!(reserved(&world), "free.ts src/app.ts");
    parent.says("SessionEnd");
    assert_eq!(reserved(&world), "");
}

#[test]
fn an_agent_that_cannot_be_identified_warns_and_is_warned() {
    let world = project();
    let (known, unknown) = (claude(&world, "a"), codex(&world, ""));
    known.does(EDIT);
    unknown.begins(EDIT).is("warn", &["[team.shared]"]);
    unknown.does("touch b.ts");
    known.begins("touch b.ts").is("warn", &["[team.shared]"]);
}

#[test]
fn the_block_can_be_lifted() {
    let world = project();
    claude(&world, "a").does(EDIT);
    let env = "INTERLINKED_DISABLE_LOCAL_LEASE_BLOCK=1";
    Actor { env, ..claude(&world, "b") }.begins(EDIT).is("warn", &["[team.shared]"]);
    world.sh("interlinked rules disable team.reserved");
    claude(&world, "c").does("touch src/app.ts c.ts");
    assert_eq!(claude(&world, "c").row()["reserved"], json!(["c.ts"]));
}

#[test]
fn a_call_that_does_not_run_takes_no_lease() {
    let world = project();
    world.write("notes.txt", "The person's.\n");
    let agent = claude(&world, "a");
    Actor { env: &format!("{SELF_TEST}=1"), ..agent }.begins(EDIT).is_silence();
    assert!(!world.path(BOARD).exists());
    agent.begins("touch a.ts; cat .env").is("deny", &[]);
    codex(&world, "b").begins("rm notes.txt").is("deny", &[]);
    agent.begins("rm notes.txt").is("ask", &[]);
    assert_eq!(reserved(&world), "");

    // The person agreed.
    agent.finishes("rm notes.txt");
    assert_eq!(reserved(&world), "notes.txt");
}

#[test]
fn of_32_processes_that_race_for_a_file_one_wins() {
    let world = project();
    let ids: Vec<_> = (0..32).map(|racer| format!("racer-{racer}")).collect();
    for round in 0..5 {
        // Each also wants a file of its own, which only the winner may get.
        let start = |id| {
            let actor = claude(&world, id);
            let mut command = world.command("/bin/sh");
            command.args(["-c", &actor.line("PreToolUse")]);
            let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            let fields = call(&format!("touch {round}-{id} {round}-shared"));
            let payload = actor.payload("PreToolUse", fields);
            child.stdin.as_mut().unwrap().write_all(payload.as_bytes()).unwrap();
            child
        };
        let mut racers: Vec<_> = ids.iter().map(String::as_str).map(start).collect();
        racers.iter_mut().for_each(|racer| drop(racer.stdin.take()));

        let mut winners = Vec::new();
        for (id, racer) in ids.iter().zip(racers) {
            let output = racer.wait_with_output().unwrap();
            match Answer::of(str::from_utf8(&output.stdout).unwrap()) {
                answer if answer.0 == "pass" => winners.push(format!("{round}-{id}")),
                answer => answer.is("deny", &["[team.reserved]"]),
            }
        }
        assert_eq!(winners.len(), 1, "{winners:?}");
        assert_eq!(reserved(&world), format!("{} {round}-shared", winners[0]));
        world.sh("interlinked reservations release --all --force");
    }
}

#[test]
fn a_term_that_was_asked_for_outlasts_an_edit() {
    let world = project();
    let agent = Actor { env: "INTERLINKED_AGENT_NAME=ada", ..claude(&world, "a") };
    let paths = ["src".to_owned()];
    board(&world).reserve(&Holder::named("ada"), &paths, LIFETIME, Timestamp::now()).unwrap();
    agent.does(EDIT);
    let_pass(&world, 60);
    claude(&world, "b").begins("touch src/new.ts").is("deny", &["ada"]);
}

#[test]
fn a_call_with_very_many_paths_holds_their_folders() {
    let world = project();
    (0..1001).for_each(|file| world.write(&format!("made/{file}.ts"), ""));
    claude(&world, "a").begins("sed -i s/a/b/ made/*.ts README.md").is_silence();
    assert_eq!(reserved(&world), "README.md made");
}

#[test]
fn a_board_that_is_damaged_or_unusable_stops_nobody() {
    let world = project();
    claude(&world, "a").does(EDIT);
    world.write(&format!("{BOARD}/board.json"), "{\"agents\": [{");
    claude(&world, "b").does(EDIT);
    assert_eq!(reserved(&world), "src/app.ts");

    world.sh(&format!("rm {BOARD}/board.json && mkdir {BOARD}/board.json"));
    claude(&world, "c").does(EDIT);
    let run = world.run("interlinked reservations", "");
    assert!(run.code == Some(1) && run.stderr.contains("board.json"), "{run}");
}

#[test]
fn the_command_lists_and_releases_them() {
    let world = project();
    let (first, second) = (claude(&world, "a"), claude(&world, "b"));
    first.does("touch src/a.ts src/é.ts");
    second.does("touch b.ts");
    let listed = world.sh(&format!("interlinked reservations --agent {}", second.name()));
    assert!(listed.contains("b.ts") && !listed.contains("a.ts"), "{listed}");
    assert_eq!(world.sh("cd src && interlinked reservations list .").lines().count(), 3);

    let refusals = [
        ("release", "no agent started this command"),
        ("release b.ts", "add --force"),
        ("-C . release b.ts", "add --force"),
        ("--agent ada release", "after the subcommand"),
        ("release ../elsewhere", "outside the project"),
    ];
    for (words, says) in refusals {
        let run = world.run(&format!("interlinked reservations {words}"), "");
        assert!(run.code == Some(1) && run.stderr.contains(says), "{run}");
    }
    second.begins("interlinked reservations release src --force").is("ask", &["guard.weaken"]);
    world.sh("CLAUDE_CODE_SESSION_ID=b interlinked reservations release");
    assert_eq!(reserved(&world), "src/a.ts src/é.ts");
    assert!(world.sh("interlinked reservations release src/é.ts --force").contains("Released"));
    assert_eq!(reserved(&world), "src/a.ts");
}
