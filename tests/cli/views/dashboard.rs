use std::io::{Read, Write};
use std::net::TcpStream;

use interlinked_testkit::{Run, World};
use serde_json::{Value, json};

use super::{Running, busy, pick, refusal, write_rows};
use crate::authorship_support::{play, project, send};
use crate::support::{bash, world};

struct Server {
    url: String,
    _process: Running,
}

impl Server {
    fn start(world: &World, flags: &str) -> Self {
        let mut process =
            Running::start(world, format!("viz serve --json --port 0 {flags}").trim());
        let said: Value = serde_json::from_str(&process.line()).unwrap();
        Self { url: said["url"].as_str().unwrap().into(), _process: process }
    }

    fn address(&self) -> &str {
        self.url.split('/').nth(2).unwrap()
    }

    /// The whole response. `HERE` in the request stands for the server's address.
    fn send(&self, request: &str) -> String {
        let request = format!("{request}\nConnection: close\n\n").replace("HERE", self.address());
        let (mut stream, mut response) =
            (TcpStream::connect(self.address()).unwrap(), String::new());
        stream.write_all(request.replace('\n', "\r\n").as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn status(&self, request: &str) -> u16 {
        self.send(request)[9..12].parse().unwrap()
    }

    #[track_caller]
    fn ask(&self, question: &str) -> Value {
        let response = self.send(&format!("GET /api/{question} HTTP/1.1\nHost: HERE"));
        let body = response.split_once("\r\n\r\n").unwrap().1;
        serde_json::from_str(body).unwrap_or_else(|_| panic!("{response}"))
    }
}

#[test]
fn it_answers_only_its_own_page() {
    let world = project();
    let server = Server::start(&world, "");
    assert!(server.address().starts_with("127.0.0.1:"));
    for (headers, status) in [
        ("Host: HERE", 200),
        ("Host: localhost:9000\nOrigin: http://localhost:9000", 200),
        ("Host: HERE\nSec-Fetch-Site: cross-site\nSec-Fetch-Dest: document", 200),
        ("Accept: */*", 403),
        ("Host: shop.example", 403),
        ("Host: localhost.shop.example:6403", 403),
        ("Host: localhost:1@shop.example", 403),
        ("Host: HERE\nHost: shop.example", 403),
        ("Host: HERE\nOrigin: http://shop.example", 403),
        ("Host: HERE\nOrigin: http://127.0.0.1:1", 403),
        ("Host: HERE\nOrigin: null", 403),
        ("Host: HERE\nSec-Fetch-Site: cross-site\nSec-Fetch-Dest: image", 403),
    ] {
        for path in ["/", "/api/overview"] {
            assert_eq!(
                server.status(&format!("GET {path} HTTP/1.1\n{headers}")),
                status,
                "{headers}"
            );
        }
    }
    for (line, status) in [
        ("POST /api/overview", 405),
        ("GET /../.env", 404),
        ("GET /api/overview?since=soon", 400),
        ("GET /api/checkpoint?id=--all", 404),
    ] {
        assert_eq!(server.status(&format!("{line} HTTP/1.1\nHost: HERE")), status, "{line}");
    }
    let page = server.send("GET / HTTP/1.1\nHost: HERE");
    assert!(page.contains("content-security-policy: default-src 'none'; script-src 'self';"));
    let port = server.address().split_once(':').unwrap().1;
    assert!(refusal(&world, &format!("viz serve --port {port}")).contains("choose another"));
}

#[test]
fn a_private_one_is_only_at_its_secret_address() {
    let world = project();
    let server = Server::start(&world, "--private");
    let secret = server.url.split('/').nth(3).unwrap();
    let status = |path: &str| server.status(&format!("GET {path} HTTP/1.1\nHost: HERE"));
    assert_eq!(["/", "/api/status"].map(status), [404, 404]);
    assert_eq!(["", "api/status"].map(|path| status(&format!("/{secret}/{path}"))), [200, 200]);
}

#[test]
fn it_keeps_up_with_the_log_through_a_rotation() {
    let world = busy();
    let server = Server::start(&world, "");
    let calls = || server.ask("overview")["totals"]["calls"].take();
    let revision = server.ask("status")["revision"].take();
    assert_eq!(calls(), 6);
    play(&world, "b< make");
    assert_eq!(calls(), 7);
    assert_ne!(server.ask("status")["revision"], revision);
    world.sh("interlinked compact --keep-recent-mb 0 && test -d .interlinked/archive");
    let mut call = bash("make");
    call["tool_use_id"] = "make".into();
    send(&world, "b", "PostToolUse", call);
    send(&world, "b", "PreToolUse", bash("make test"));
    let steps = server.ask("session?id=b")["steps"].take();
    assert_eq!(pick(&steps, "outcome"), json!([[null], ["done"], ["done"]]));
    let id = steps[1]["records"][0].as_str().unwrap();
    assert_eq!(server.ask(&format!("record?id={id}"))["tool_input"]["command"], "make");
}

#[test]
fn a_long_log_is_cut_and_says_so_while_search_reads_all() {
    let world = world();
    let row = |n: u32| json!({ "ts": "2026-03-04T09:00:00Z", "type": "user_prompt", "session": n.min(1).to_string(), "summary": format!("#{n}.") });
    write_rows(&world, "activity", (0..=20_000).map(row).collect());
    let server = Server::start(&world, "");
    let sessions = server.ask("sessions");
    assert_eq!(
        pick(&json!([sessions["window"]]), "rows cut_at"),
        json!([[20_000, "2026-03-04T09:00:00Z"]])
    );
    assert_eq!(sessions["total"], 1);
    assert_eq!(pick(&server.ask("search?q=%230.")["hits"], "session"), json!([["0"]]));
    assert_eq!(server.ask("session?id=0")["session"]["title"], "#0.");
}

#[test]
fn a_diff_shows_no_secret() {
    let world = World::empty().install(crate::support::PROGRAMS);
    world.write("deploy.sh", "DB_PASSWORD=hunter2hunter2 make\n");
    world.write("logo.png", "\0");
    world.write(".env", "A=b\n");
    world.sh("interlinked checkpoint");
    let server = Server::start(&world, "");
    let id = server.ask("checkpoints")["checkpoints"][0]["id"].take();
    let files = server.ask(&format!("checkpoint?id={}", id.as_str().unwrap()))["files"].take();
    let line = json!({ "old": null, "new": 1, "text": "DB_PASSWORD=[REDACTED] make" });
    let expected = json!([["deploy.sh", [[line]], null], ["logo.png", [], "It is binary."]]);
    assert_eq!(pick(&files, "path hunks omitted"), expected);
}

#[test]
#[ignore = "needs Chromium, Node and `npm ci`, which .ci/run installs"]
fn it_works_in_chromium() {
    const MARKUP: &str = "<img src=x onerror=alert(1)>";
    let world = busy();
    let write = json!({ "file_path": world.path(MARKUP), "content": MARKUP });
    let call = json!({ "tool_name": "Write", "tool_input": write, "tool_use_id": "w" });
    send(&world, "b", "PostToolUse", call);
    world.write(MARKUP, MARKUP);
    send(&world, "b", "UserPromptSubmit", json!({ "prompt": format!("{MARKUP} \u{202e}txt.exe") }));
    let usage = json!({ "input_tokens": 1000, "output_tokens": 234 });
    let response = json!({ "type": "assistant", "sessionId": "a", "uuid": "u", "timestamp": jiff::Timestamp::now(),
                           "message": { "id": "m", "content": [], "usage": usage } });
    world.write("~/transcripts/a.jsonl", format!("{response}\n{response}\n"));
    world.sh("interlinked collect --provider claude --dir ~/transcripts");

    let server = Server::start(&world, "--private");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/dashboard.test.js");
    let path = std::env::var_os("PATH").unwrap();
    let node = std::env::split_paths(&path).map(|dir| dir.join("node")).find(|it| it.is_file());
    let mut node = world.command(node.expect("there is no node on the PATH"));
    let run = Run::of(node.arg(script).env("DASHBOARD", &server.url).env("MARKUP", MARKUP), b"");
    assert_eq!(run.code, Some(0), "{run}");
}
