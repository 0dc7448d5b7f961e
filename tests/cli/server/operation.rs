//! What whoever runs the server sees.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{Site, each};
use crate::support::eventually;

on_both! {
    a_request_in_hand_is_finished_before_it_stops
    a_backup_restores_what_was_there
    what_has_expired_is_deleted
}

fn a_request_in_hand_is_finished_before_it_stops(site: Site) {
    let mut server = site.serve("");
    let body = json!({ "tool": "create_task", "args": { "title": "Last" } }).to_string();
    let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
    write!(
        stream,
        "POST /api/ui/call HTTP/1.1\r\nhost: localhost\r\ncontent-length: {}\r\n\r\n",
        body.len()
    )
    .unwrap();
    eventually("it is in hand", || server.stranger().get("/metrics").text.contains("in_hand 2"));
    server.signal(Signal::TERM);
    eventually("it takes no more", || server.stranger().send("GET", "/health", "").is_err());

    let mut answer = String::new();
    stream.write_all(body.as_bytes()).and_then(|()| stream.read_to_string(&mut answer)).unwrap();
    assert!(answer.starts_with("HTTP/1.1 200") && server.wait().success(), "{answer}");
    assert_eq!(site.serve("").stranger().call("count_tasks", json!({}))["open"], 1);
}

fn a_backup_restores_what_was_there(mut site: Site) {
    let (_server, ada, _) = site.team();
    ada.call("create_task", json!({ "title": "Before" }));
    let backup = site.world.root.join("backup").display().to_string();
    site.database = match &site.postgres {
        Some(postgres) => {
            let restored = format!("{}/restored", site.database.rsplit_once('/').unwrap().0);
            let run = |program, arguments: &[&str]| {
                assert!(postgres.command(program).args(arguments).status().unwrap().success())
            };
            run("pg_dump", &["--format=custom", "--file", &backup, &site.database]);
            site.sql("CREATE DATABASE restored");
            run("pg_restore", &["--dbname", &restored, &backup]);
            restored
        }
        None => {
            site.sql(&format!("VACUUM INTO '{backup}'"));
            backup
        }
    };
    ada.call("create_task", json!({ "title": "After" }));
    let restored = site.serve("--auth");
    assert_eq!(
        each(&ada.at(&restored.url).call("list_tasks", json!({}))["tasks"], "title"),
        json!(["Before"])
    );
}

fn what_has_expired_is_deleted(site: Site) {
    let (_server, ada, _) = site.team();
    ada.call("file_reservation_paths", json!({ "paths": ["old", "just-ended"] }));
    site.sql("UPDATE leases SET expires_at = expires_at - CASE path WHEN 'old' THEN 9000000 ELSE 300000 END");
    let _sweeping = site.serve("--auth");
    let remembered =
        || each(&ada.poll(json!({ "cursor": 0 }))["leases"]["changed"], "path_pattern");
    eventually("only the old lease is gone", || remembered() == json!(["just-ended"]));
}

#[test]
fn the_log_and_the_metrics_count_requests_and_quote_none() {
    let site = Site::sqlite();
    let (server, ada, _) = site.team();
    ada.with(json!({ "machine": "hush" }))
        .ingest(json!([{ "event_id": "hush" }, { "event_id": "hush" }]));
    assert_eq!(
        [ada.get("/hush").status, ada.get("/admin/recent?workspace=hush").status],
        [404, 404]
    );
    let metrics = server.client(&site.token("ada --metrics")).get("/metrics").text;
    for line in [
        r#"interlinked_requests_total{route="/admin/recent",status="404"} 1"#,
        r#"interlinked_request_seconds_count{route="other"} 1"#,
        "interlinked_events_stored_total 1",
        "interlinked_events_repeated_total 1",
    ] {
        assert!(metrics.lines().any(|it| it == line), "{line} is not in {metrics}");
    }
    let log: Value =
        server.log().lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect();
    assert_eq!([&log[1]["route"], &log[1]["user"]], ["/api/hooks/activity/batch", "ada"]);
    assert!(!(server.log() + &metrics).contains("hush"));
}

#[test]
fn accounts_are_kept_in_a_private_file_and_mistakes_name_the_next_step() {
    let world = Site::sqlite().world;
    let added = world.run("interlinked serve user add ada --json", "").json();
    assert_eq!(added["password"].as_str().unwrap().len(), 24);
    let file = world.path("~/.local/state/interlinked/server/team.sqlite");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);

    let commands = "user add ci --no-password --workspace shop --workspace lab; user list; user add ada; \
        user add 'Ada L'; user password ada --password-stdin; user join bo shop; user leave ada lab; \
        token create ada --workspace shop; token revoke 0; --database mysql://db/x; \
        --database README.md user list; --database postgres://u:hush@127.0.0.1:x/db";
    let said = |line| {
        let run = world.run(&format!("interlinked serve {line}"), "short");
        format!("$ {line}\n{}{}", run.stdout, run.stderr)
    };
    insta::assert_snapshot!(
        "mistakes",
        world.scrub(&commands.split("; ").map(said).collect::<String>())
    );
    assert_eq!(world.read("README.md"), "# shop\n");
}
