use std::fs;
use std::path::Path;

use rustix::process::Signal;
use serde_json::{Map, Value, json};

use super::{assert_answers, releases};
use crate::server::{Site, on_both};

on_both!(a_stored_database_gives_the_same_answers_and_takes_writes);

/// Each is a tool, and its arguments.
const QUESTIONS: [&str; 4] = [
    "list_tasks {}",
    "list_file_reservations {}",
    "query_activity_feed {}",
    r#"peek_inbox {"agent_name": "ada"}"#,
];
/// In 2100, so that the token and the lease outlive the test.
const LATE: &str = "4102444800000";

fn store(site: &Site, release: &Path) -> Value {
    let token = site.add("ada", "shop");
    let (mut server, bo) = (site.serve("--auth"), site.add("bo", "shop"));
    let (ada, bo) = (server.client(&token), server.client(&bo));
    ada.call("create_task", json!({ "title": "Round the tax", "priority": "high" }));
    bo.call("claim_task", json!({ "task_id": 1 }));
    bo.call("file_reservation_paths", json!({ "paths": ["src/tax.ts"] }));
    bo.call("send_message", json!({ "to": ["ada"], "body_md": "Prices are in € now." }));
    bo.ingest(
        json!([{ "event_id": "1", "type": "tool_use", "tool": "Bash", "summary": "npm test" }]),
    );
    for table in ["leases", "logins", "tokens"] {
        site.sql(&format!("UPDATE {table} SET expires_at = {LATE}"));
    }
    let answers = QUESTIONS.map(|question| (question.into(), ask(&ada, question)));
    server.signal(Signal::TERM);
    assert!(server.wait().success());

    if site.postgres.is_some() {
        // Newer dumps have commands that an older `psql` does not know.
        let dump = site.dump();
        let lines =
            dump.lines().filter(|line| !line.contains("restrict ") && !line.starts_with("--"));
        let lines: String = lines.flat_map(|line| [line, "\n"]).collect();
        fs::write(release.join("postgres.sql"), lines).unwrap();
    } else {
        site.world.sh(&format!("gzip -n <{} >{:?}", site.database, release.join("sqlite.db.gz")));
    }
    json!({ "token": token, "answers": Map::from_iter(answers) })
}

fn restore(site: &Site, release: &Path) {
    let Some(postgres) = &site.postgres else {
        let (file, stored) = (&site.database, release.join("sqlite.db.gz"));
        site.world.sh(&format!("rm -f {file}* && gzip -d <{stored:?} >{file}"));
        return;
    };
    site.sql("SET client_min_messages = warning; DROP SCHEMA public CASCADE; CREATE SCHEMA public");
    let mut psql = postgres.command("psql");
    psql.args([&site.database, "--set=ON_ERROR_STOP=1"]);
    let dump = fs::File::open(release.join("postgres.sql")).unwrap();
    assert!(psql.stdin(dump).status().unwrap().success());
}

fn ask(client: &crate::server::Client, question: &str) -> Value {
    let (tool, arguments) = question.split_once(' ').unwrap();
    client.call(tool, serde_json::from_str(arguments).unwrap())
}

fn a_stored_database_gives_the_same_answers_and_takes_writes(site: Site) {
    let name = if site.postgres.is_some() { "postgres.json" } else { "sqlite.json" };
    for (release, stored) in releases(name, |release| store(&site, release)) {
        restore(&site, &release);
        let server = site.serve("--auth");
        let ada = server.client(stored["token"].as_str().unwrap());
        assert_answers(&release, &stored["answers"], |question| ask(&ada, question));

        assert_eq!(ada.call("create_task", json!({ "title": "Go on" }))["task"]["id"], 2);
        assert_eq!(ada.call("file_reservation_paths", json!({ "paths": ["src"] }))["ok"], false);
    }
}
