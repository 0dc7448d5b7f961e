//! Two servers on one database, raced and killed.

use std::collections::BTreeSet;
use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{Client, Reply, Server, Site, each};
use crate::support::eventually;

on_both! {
    every_race_has_one_winner
    killing_a_replica_loses_and_repeats_nothing
}

const RACERS: usize = 8;
const WRITERS: usize = 6;
const WRITES_EACH: usize = 50;

/// Both start at once on an empty database, so they race to migrate it too.
fn two_replicas(site: &Site) -> [Server; 2] {
    thread::scope(|scope| {
        [0, 1]
            .map(|_| scope.spawn(|| site.serve("--auth --rate 100000")))
            .map(|it| it.join().unwrap())
    })
}

fn every_race_has_one_winner(site: Site) {
    let servers = two_replicas(&site);
    let tokens = [site.add("ada", "shop"), site.add("bo", "shop")];
    let racer = |at: usize| servers[at % 2].client(&tokens[at / 2 % 2]);
    let race = |run: &(dyn Fn(Client, usize) -> Reply + Sync)| -> Vec<Reply> {
        let (line, racer) = (&Barrier::new(RACERS), &racer);
        thread::scope(|scope| {
            let start = |at| scope.spawn(move || (line.wait(), run(racer(at), at)).1);
            (0..RACERS)
                .map(start)
                .collect::<Vec<_>>()
                .into_iter()
                .map(|it| it.join().unwrap())
                .collect()
        })
    };
    let count = |replies: &[Reply], status| replies.iter().filter(|it| it.status == status).count();

    for round in 1..=20 {
        let create = json!({ "tool": "create_task", "args": { "title": "Work" }, "request_id": round.to_string() });
        let created = race(&|_, at| racer(at % 2).post("/api/ui/call", create.clone()));
        assert!(created.iter().all(|reply| reply.ok()["task"]["id"] == round));

        let claims = race(&|client, at| {
            client
                .try_call("claim_task", json!({ "task_id": round, "agent_name": format!("a{at}") }))
        });
        assert_eq!([count(&claims, 200), count(&claims, 409)], [1, RACERS - 1]);

        // Each path holds the next, so no unique key could decide this.
        let leases = race(&|client, at| {
            let path = format!("{round}{}", "/in".repeat(at));
            client.try_call(
                "file_reservation_paths",
                json!({ "paths": [path], "agent_name": format!("a{at}") }),
            )
        });
        assert_eq!(leases.iter().filter(|reply| reply.ok()["ok"] == true).count(), 1);

        let name = json!({ "name": format!("new-{round}") });
        let names = race(&|client, _| client.try_call("get_started", name.clone()));
        assert_eq!([count(&names, 200), count(&names, 403)], [RACERS / 2; 2]);

        racer(0).call("send_message", json!({ "to": ["ada"], "body_md": "once" }));
        let inboxes = race(&|client, _| client.try_call("fetch_inbox", json!({})));
        assert_eq!(
            inboxes.iter().map(|it| it.ok()["messages"].as_array().unwrap().len()).sum::<usize>(),
            1
        );

        let batch = json!({ "events": [{ "event_id": round }] });
        let batches = race(&|client, _| client.post("/api/hooks/activity/batch", batch.clone()));
        assert_eq!(
            batches.iter().filter(|reply| reply.ok()["accepted"] == 1).count(),
            tokens.len()
        );
    }
}

fn killing_a_replica_loses_and_repeats_nothing(site: Site) {
    let servers = two_replicas(&site);
    let token = site.add("ada", "shop");
    under_load(&servers, &token, || servers[0].signal(Signal::KILL));
}

#[test]
#[ignore = "needs PostgreSQL; run `.ci/run clients postgres`"]
fn killing_postgres_loses_and_repeats_nothing() {
    let mut site = Site::postgres();
    let servers = two_replicas(&site);
    let token = site.add("ada", "shop");
    let poll = || servers[0].client(&token).post("/api/poll", json!({})).status;
    assert_eq!(poll(), 200);
    under_load(&servers, &token, || {
        let postgres = site.postgres.as_mut().unwrap();
        postgres.kill();
        assert_eq!(servers[0].stranger().get("/health").status, 503);
        postgres.resume();
    });
    eventually("polls leave their dead connection", || poll() == 200);
}

/// Writes of each kind go to both replicas, and each is repeated until it is acknowledged, but never
/// afterwards. A third of the way through comes the `blow`. Then each must be there exactly once.
fn under_load(servers: &[Server; 2], token: &str, blow: impl FnOnce()) {
    let (done, failed) = (&AtomicUsize::new(0), &AtomicUsize::new(0));
    let insist = |first: usize, path: &str, body: Value| {
        for attempt in first..first + 2000 {
            match servers[attempt % 2].client(token).send("POST", path, &body.to_string()) {
                Ok(reply) if reply.status != 503 => return drop(reply.ok()),
                _ => failed.fetch_add(1, Ordering::Relaxed),
            };
            thread::sleep(Duration::from_millis(25));
        }
        panic!("never acknowledged: {body}");
    };
    let write = |number: usize| {
        let text = number.to_string();
        let args = json!({ "title": text, "to": ["ada"], "body_md": text, "paths": [text], "ttl_seconds": 3600 });
        for tool in ["create_task", "send_message", "file_reservation_paths"] {
            insist(
                number,
                "/api/ui/call",
                json!({ "tool": tool, "args": args, "request_id": text }),
            );
        }
        insist(
            number,
            "/api/hooks/activity/batch",
            json!({ "events": [{ "event_id": text, "summary": text }] }),
        );
        done.fetch_add(1, Ordering::Relaxed);
    };
    let all = WRITERS * WRITES_EACH;
    thread::scope(|scope| {
        for writer in 0..WRITERS {
            scope.spawn(move || (writer * WRITES_EACH..(writer + 1) * WRITES_EACH).for_each(write));
        }
        eventually("a third is written", || done.load(Ordering::Relaxed) >= all / 3);
        blow();
    });
    assert!(failed.load(Ordering::Relaxed) > 0, "the blow met no request");

    let survivor = servers[1].client(token);
    for (tool, list, field) in [
        ("list_tasks", "tasks", "title"),
        ("fetch_inbox", "messages", "body_md"),
        ("list_file_reservations", "reservations", "path_pattern"),
        ("query_activity_feed", "events", "tool_input_summary"),
    ] {
        let found = each(&survivor.call(tool, json!({ "limit": 1000 }))[list], field);
        let found: Vec<usize> = found
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.as_str().unwrap().parse().unwrap())
            .collect();
        assert_eq!((found.len(), BTreeSet::from_iter(found)), (all, (0..all).collect()), "{list}");
    }
}
