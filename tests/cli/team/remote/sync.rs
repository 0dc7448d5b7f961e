//! The record on its way to the server.

use std::ops::Range;
use std::process::Stdio;

use interlinked_testkit::World;
use serde_json::{Value, json};

use super::relay::Fate::{Arrives, IsHeld, IsLost};
use super::{Office, health, json, refusal};
use crate::logs::LOG;
use crate::server::each;
use crate::support::eventually;
use crate::team::claude;

const MANUAL: &str = "--sync-mode manual";
const COMPACT: &str = "interlinked compact --keep-recent-mb 0";

/// Rows as the TypeScript tool writes them, which differ only in their numbers.
fn append(world: &World, numbers: Range<usize>) {
    let row = |number| {
        let row = json!({ "ts": "2026-03-04T09:15:02.120Z", "type": "tool_use", "seq": number });
        format!("{row}\n")
    };
    assert_eq!(
        world.run(&format!("cat >> {LOG}"), numbers.map(row).collect::<String>()).code,
        Some(0)
    );
}

/// The rows that the server has, in the order of their arrival.
fn stored(office: &Office) -> Value {
    let database = rusqlite::Connection::open(&office.site.database).unwrap();
    let mut query = database.prepare("SELECT line FROM events ORDER BY id").unwrap();
    let lines = query.query_map([], |row| row.get::<_, String>(0)).unwrap();
    lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap()).collect()
}

#[track_caller]
fn assert_has_each_once(office: &Office, count: usize) {
    assert_eq!(each(&stored(office), "seq"), (0..count).collect::<Value>());
}

/// How many events were sent, and how many of them the server had.
#[track_caller]
fn sync(world: &World, flags: &str) -> Value {
    let report = json(world, &format!("sync {flags}"));
    json!([report["events"], report["skipped"]])
}

#[test]
fn an_outage_a_retry_and_a_kill_lose_and_repeat_nothing() {
    let office = Office::new();
    let ada = office.member("ada", MANUAL);
    let world = &ada.world;
    append(world, 0..3500);
    assert_eq!(sync(world, "--dry-run"), json!([3500, 0]));

    ada.relay.wire().is_down = true;
    assert!(refusal(world, "interlinked sync").contains("cannot reach"));
    ada.relay.wire().is_down = false;
    assert!(health(world).ends_with("sync warn"));

    ada.relay.wire().fates.extend([IsLost, IsLost]);
    assert_eq!(sync(world, "--limit 100"), json!([100, 100]));
    assert!(!health(world).contains("sync"));

    ada.relay.wire().fates.extend([Arrives, IsHeld]);
    let mut victim =
        world.command("interlinked").arg("sync").stdout(Stdio::null()).spawn().unwrap();
    eventually("the second batch is stored", || ada.relay.wire().fates.is_empty());
    victim.kill().and_then(|()| victim.wait()).unwrap();
    assert_has_each_once(&office, 2100);

    assert_eq!(sync(world, ""), json!([2400, 1000]));
    assert_eq!(sync(world, ""), json!([0, 0]));
    world.sh("rm .interlinked/sync-state.json");
    assert_eq!(sync(world, ""), json!([3500, 3500]));
    assert_has_each_once(&office, 3500);
}

#[test]
fn the_cursor_follows_rows_into_archives_and_notices_another_log() {
    let office = Office::new();
    let world = &office.member("ada", MANUAL).world;
    append(world, 0..30);
    assert_eq!(sync(world, "--limit 10"), json!([10, 0]));
    world.sh(COMPACT);
    assert_eq!(world.read(LOG).lines().count(), 20);
    assert_eq!(sync(world, "--limit 5"), json!([5, 0]));
    for more in [30..40, 40..50] {
        append(world, more);
        world.sh(&format!("{COMPACT} --all"));
    }
    append(world, 50..60);
    assert_eq!(sync(world, ""), json!([45, 0]));

    world.sh(&format!("rm {LOG}"));
    append(world, 60..100);
    world.sh(&format!(r#"printf 'damaged\n{{"seq":' >> {LOG}"#));
    assert_eq!(json(world, "sync")["unreadable"], 1);
    world.sh(&format!("echo '100}}' >> {LOG} && interlinked sync"));
    assert_has_each_once(&office, 101);
}

#[test]
fn what_leaves_the_machine_is_redacted_and_is_the_log() {
    let office = Office::new();
    let ada = office.member("ada", MANUAL);
    let patterns = json!({ "pii_patterns": [{ "name": "customer", "pattern": r"CUST-\d+" }] });
    ada.world.write(".interlinked/config.json", patterns.to_string());
    let command = "curl -H 'Authorization: Bearer made0up1secret2value3' /orders/CUST-4711";
    let row = json!({ "type": "tool_use", "tool": "Bash", "tool_input": { "command": command } });
    ada.world.write(LOG, format!("{row}\n"));
    assert_eq!(sync(&ada.world, ""), json!([1, 0]));
    let heard = ada.relay.wire().heard.clone();
    assert!(heard.contains("/orders/"), "{heard}");
    assert!(!heard.contains("made0up") && !heard.contains("4711"), "{heard}");

    ada.world.sh(&format!("echo '{{}}' > ~/private.json && ln -sf ~/private.json {LOG}"));
    assert!(refusal(&ada.world, "interlinked sync").contains("not a regular file"));
}

#[test]
fn each_mode_sends_what_it_says() {
    let office = Office::new();
    let ada = office.member("ada", "--sync-mode local");
    let (world, agent) = (&ada.world, claude(&ada.world, "a"));
    let has_heard = |route| ada.relay.wire().heard.contains(route);
    agent.says("UserPromptSubmit");
    agent.begins("touch new.ts").is_silence();
    world.sh("interlinked harness start && interlinked reservations");
    assert!(refusal(world, "interlinked sync").contains("sync_mode is local"));
    assert!(!has_heard("POST "));

    world.sh(&format!("interlinked attach {MANUAL}"));
    eventually("the lease goes", || has_heard("new.ts"));
    assert!(!has_heard("/batch"));

    world.sh("interlinked attach --sync-mode realtime");
    agent.does("echo the last call");
    eventually("the record goes", || sync(world, "--dry-run") == json!([0, 0]));
    assert_eq!(stored(&office).as_array().unwrap().len(), world.read(LOG).lines().count());
    let bo = office.member("bo", "");
    let recent = bo.world.sh("interlinked cloud recent --limit 1");
    assert!(recent.contains("ada") && recent.contains("echo the last call"), "{recent}");
}

#[test]
fn activity_has_the_teams_steps_once_and_either_side_will_do() {
    let office = Office::new();
    let (ada, bo) = (office.member("ada", MANUAL), office.member("bo", MANUAL));
    for (member, session, command) in [(&ada, "a", "ls src"), (&bo, "b", "pwd"), (&ada, "a", "ls")]
    {
        claude(&member.world, session).does(command);
        member.world.sh("interlinked sync");
    }
    let world = &ada.world;
    let shown =
        |flags: &str, field| each(&json(world, &format!("activity {flags}"))["steps"], field);
    assert_eq!(shown("", "summary"), json!(["ls src", "pwd", "ls"]));
    assert_eq!(shown("--limit 2", "agent"), json!(["bo/claude-code", "claude-code"]));
    assert_eq!(shown("--limit 2", "outcome"), json!(["done", "done"]));
    assert_eq!(shown("--agent codex", "agent"), json!([]));

    ada.relay.wire().is_down = true;
    let alone = world.run("interlinked activity", "");
    assert!(alone.stdout.lines().count() == 2 && alone.stderr.contains("left out"), "{alone}");
    world.sh(&format!("rm {LOG} && echo damaged > {LOG}.1.gz"));
    assert!(refusal(world, "interlinked activity").contains("cannot read all of"));
    ada.relay.wire().is_down = false;
    assert_eq!(shown("", "summary"), json!(["ls src", "pwd", "ls"]));
}
