//! Tasks and messages, from one clone to the other.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use super::relay::Fate;
use super::{Office, health, json, refusal};
use crate::server::{Site, each, on_both};
use crate::support::eventually;
use crate::team::{Actor, board, claude};

on_both! {
    two_clones_share_tasks_and_messages
}

fn two_clones_share_tasks_and_messages(site: Site) {
    let office = Office::on(site);
    let (ada, bo) = (&office.member("ada", "").world, &office.member("bo", "").world);
    ada.sh("interlinked tasks create 'Fix the login' && interlinked send bo 'Añade 日本語'");
    assert_eq!(json(bo, "tasks claim 1")["task"]["assignee_name"], "bo");
    assert!(refusal(ada, "interlinked tasks claim 1").contains("already claimed by bo"));
    assert!(bo.sh("interlinked inbox --short").contains("Añade"));
    refusal(bo, "interlinked inbox > /dev/full");
    assert_eq!(each(&json(bo, "inbox")["messages"], "from"), json!(["ada"]));
    assert_eq!(json(bo, "inbox")["messages"], json!([]));
    assert!(refusal(ada, "interlinked inbox --agent bo").contains("another person's agent"));

    bo.sh("interlinked handoff bo ada");
    assert!(ada.sh("interlinked inbox").contains("Fix the login"));
    ada.sh("interlinked tasks complete 1");
    assert_eq!(json(bo, "tasks show 1")["task"]["status"], "completed");
}

#[test]
fn a_secret_in_a_task_or_a_message_does_not_leave_the_machine() {
    let office = Office::new();
    let ada = office.member("ada", "--sync-mode local");
    let text = "'use Authorization: Bearer made0up1secret2value3'";
    ada.world.sh(&format!("git commit -q --allow-empty -m {text}"));
    json(&ada.world, &format!("tasks create {text} --description {text}"));
    json(&ada.world, "handoff ada bo");
    let warnings = json(&ada.world, &format!("send ada {text}"))["warnings"].to_string();
    assert_eq!(warnings.matches("was redacted").count(), 1, "{warnings}");
    let heard = ada.relay.wire().heard.clone();
    assert_eq!([heard.matches("use Auth").count(), heard.matches("made0up").count()], [4, 0]);
}

#[test]
fn the_daemon_brings_a_teammates_message_to_the_hook_once() {
    let office = Office::new();
    let (ada, bo) = (&office.member("ada", "").world, &office.member("bo", "").world);
    let agent = claude(bo, "b");
    agent.says("UserPromptSubmit");
    let name = agent.name();
    eventually("ada sees it", || each(&json(ada, "agents")["teammates"], "name") == json!([name]));

    ada.sh(&format!("interlinked send {name} 'Pull first.'"));
    eventually("it is in the spool", || !board(bo).waiting(&name).is_empty());
    agent.begins("ls").is("warn", &["from ada", "> Pull first."]);
    let inbox = format!("inbox --agent {name}");
    assert_eq!(json(bo, &inbox)["messages"], json!([]));
    bo.sh("interlinked sync --board");
    agent.does("ls");
}

#[test]
fn watch_waits_out_an_outage_and_misses_nothing() {
    let office = Office::new();
    let (ada, bo) = (office.member("ada", ""), office.member("bo", ""));
    let mut watch = ada.world.command("/bin/sh");
    watch.args(["-c", "exec interlinked watch --interval 1s 2>&1"]);
    let mut watch = watch.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watch.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("ada"));
    ada.relay.wire().is_down = true;
    assert!(lines.any(|line| line.contains("still trying")));
    bo.world.sh("interlinked tasks create Meanwhile");
    ada.relay.wire().is_down = false;
    assert!(lines.any(|line| line.contains("Meanwhile")));
    watch.kill().and_then(|()| watch.wait()).unwrap();
}

#[test]
fn a_write_whose_answer_is_lost_happens_once_and_an_outage_names_the_way_out() {
    let office = Office::new();
    let ada = office.member("ada", "--agent wren");
    ada.relay.wire().fates.extend([Fate::IsLost; 2]);
    ada.world.sh("interlinked tasks create Once");
    assert_eq!(each(&json(&ada.world, "tasks")["tasks"], "title"), json!(["Once"]));

    ada.relay.wire().is_down = true;
    let said = refusal(&ada.world, "interlinked tasks create Twice");
    assert!(said.contains("cannot reach") && said.contains("attach --off"), "{said}");
    assert_eq!(health(&ada.world), "server warn");
    ada.world.sh("interlinked attach --off && interlinked tasks create Here");
    assert_eq!(each(&json(&ada.world, "tasks")["tasks"], "title"), json!(["Here"]));
}

#[test]
fn a_session_with_another_persons_name_gets_none_of_their_mail_and_still_holds_files() {
    let office = Office::new();
    let (ada, bo) = (&office.member("ada", "").world, &office.member("bo", "").world);
    ada.sh("interlinked send ada Private");
    let namesake = Actor { env: "INTERLINKED_AGENT_NAME=ada", ..claude(bo, "b") };
    namesake.begins("touch new.ts").is_silence();
    bo.sh("interlinked sync --board");
    assert_eq!(board(bo).waiting("ada"), []);
    assert_eq!(each(&json(ada, "reservations")["reservations"], "agent"), json!(["bo"]));
    assert_eq!(health(bo), "server pass, token pass, workspace pass, team warn");
}

#[test]
fn checkpoints_meet_the_teams_tasks_and_links_and_do_without_them() {
    let office = Office::new();
    let (ada, bo) = (office.member("ada", ""), office.member("bo", ""));
    let world = &ada.world;
    world.sh("interlinked tasks create 'Round the tax' && interlinked tasks claim 1");
    world.sh("echo more >> README.md && interlinked checkpoint && git commit -qam tax");
    assert!(world.sh("interlinked resume").contains("1 (in_progress, ada): Round the tax"));
    let link = || json(&bo.world, "git context")["server"]["latest_checkpoint"].take();

    ada.relay.wire().is_down = true;
    for command in ["resume", "git context", "git link-checkpoint --apply"] {
        let run = world.run(&format!("interlinked {command}"), "");
        assert!(run.code == Some(0) && run.stderr.contains("cannot reach"), "{run}");
    }
    ada.relay.wire().is_down = false;
    world.sh("interlinked git link-checkpoint");
    assert!(link().is_null());
    world.sh("interlinked git link-checkpoint --apply");
    assert_eq!(link()["commit_sha"], world.sh("git rev-parse HEAD").trim());
}
