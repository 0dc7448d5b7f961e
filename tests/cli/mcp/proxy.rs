use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdout, Stdio};

use interlinked_testkit::World;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use super::rows;
use crate::logs::LOG;
use crate::support::world;

const PROXY: &str = "interlinked mcp stdio --server shop --";

/// The proxy around a line of `sh`, with its input held open.
fn spawn(world: &World, server: &str) -> (Child, BufReader<ChildStdout>) {
    let mut command = world.command(world.bin.join("interlinked"));
    command.args(PROXY.split(' ').skip(1)).args(["sh", "-c", server]);
    let mut proxy = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let output = BufReader::new(proxy.stdout.take().unwrap());
    (proxy, output)
}

fn next_line(output: &mut impl BufRead) -> String {
    output.lines().next().unwrap().unwrap()
}

/// Has a server read all of `requests`, and then say `replies`.
fn converse(world: &World, requests: &[Value], replies: &[Value]) {
    let lines = |all: &[Value]| all.iter().map(|it| format!("{it}\n")).collect::<String>();
    world.write("~/replies", lines(replies));
    let run = world.run(&format!("{PROXY} sh -c 'cat >/dev/null; cat ~/replies'"), lines(requests));
    assert_eq!((run.code, run.stdout, run.stderr), (Some(0), lines(replies), String::new()));
}

fn tool_call(id: Value, name: &str, arguments: Value) -> Value {
    json!({ "id": id, "method": "tools/call", "params": { "name": name, "arguments": arguments } })
}

#[test]
fn any_bytes_pass_unchanged() {
    let world = world();
    let mut random = fastrand::Rng::with_seed(7);
    let mut bytes = b"\xef\xbb\xbf{ \"id\" :1.0 ,\"method\":\"a\\ud800\"}\r\n\n[]\nnull\n".to_vec();
    bytes.extend((0..20_000).map(|_| random.u8(..)));
    bytes.extend(std::iter::repeat_n(b'[', 1 << 20));
    world.write("~/in", &bytes);
    world.sh(&format!("{PROXY} tee ~/seen <~/in >~/out"));
    assert!(["~/seen", "~/out"].iter().all(|name| fs::read(world.path(name)).unwrap() == bytes));
    assert!(rows(&world, "mcp_unparsed").last().unwrap()["bytes"].as_u64().unwrap() >= 1 << 20);
}

#[test]
fn a_part_of_a_line_is_not_held_back() {
    let world = world();
    let (mut proxy, mut output) = spawn(&world, "exec cat");
    proxy.stdin.as_mut().unwrap().write_all(b"{\"id").unwrap();
    let mut echoed = [0; 4];
    output.read_exact(&mut echoed).unwrap();
    assert_eq!(&echoed, b"{\"id");
    assert!(proxy.wait().unwrap().success());
}

#[test]
fn answers_are_matched_to_their_requests() {
    let world = world();
    let batch =
        json!([tool_call(json!(1), "find", json!({ "q": "shoes" })), { "method": "hello" }]);
    converse(
        &world,
        &[batch, tool_call(json!("1"), "buy", json!({}))],
        &[
            json!({ "id": 1, "method": "roots/list" }),
            json!({ "id": "1", "error": { "message": "sold out" } }),
            json!({ "id": 1, "result": { "count": 3 } }),
        ],
    );
    let requests = rows(&world, "mcp_request");
    let asked: Vec<_> = requests.iter().map(|row| json!([row["from"], row["tool"]])).collect();
    assert_eq!(
        json!(asked),
        json!([["client", "mcp__shop__find"], ["client", "mcp__shop__buy"], ["server", null]])
    );
    assert_eq!(requests[0]["tool_input"], json!({ "q": "shoes" }));
    assert_eq!(rows(&world, "mcp_notification")[0]["method"], "hello");
    let [buy, find] = &rows(&world, "mcp_response")[..] else { panic!() };
    assert_eq!(json!([buy["tool"], buy["is_error"]]), json!(["mcp__shop__buy", true]));
    assert_eq!(
        json!([find["tool"], find["tool_response"]]),
        json!(["mcp__shop__find", { "count": 3 }])
    );
    assert!(
        world.sh("interlinked data search 'sold out' --tool mcp__shop__buy").contains("sold out")
    );
    assert_eq!(world.sh("git status --porcelain"), "");
}

#[test]
fn secrets_pass_and_are_not_recorded() {
    let world = world();
    let token = ["ghp", "_", &"aB3dE6gH9".repeat(4)].concat();
    let requests = [
        tool_call(
            json!(1),
            "login",
            json!({ "password": "plum-1", "note": format!("use {token}") }),
        ),
        tool_call(json!(2), "read_file", json!({ "path": ".env" })),
        tool_call(json!(3), "run", json!({ "command": "cat .env.local" })),
        json!({ "id": 4, "method": "resources/read", "params": { "uri": "file:///srv/.env" } }),
    ];
    let mut replies: Vec<_> = (2..=5).map(|id| json!({ "id": id, "result": "plum-2" })).collect();
    replies.extend([json!({ "id": 1, "result": { "text": token } }), json!("plum-3")]);
    converse(&world, &requests, &replies);
    world.sh(&format!("{PROXY} true plum-4"));
    let log = world.read(LOG);
    assert!(!log.contains("plum") && !log.contains(&token), "{log}");
    assert_eq!(rows(&world, "mcp_response").len(), 5);
}

#[test]
fn the_exit_status_and_stderr_are_the_servers() {
    let world = world();
    let run = world.run(&format!("{PROXY} sh -c 'echo last; echo oops >&2; exit 42' --json"), "");
    assert_eq!((run.code, &*run.stdout, &*run.stderr), (Some(42), "last\n", "oops\n"));
    assert_eq!(rows(&world, "mcp_exit")[0]["exit_code"], 42);
    for (program, code) in [("no-such-server", 127), ("./README.md", 126)] {
        let run = world.run(&format!("{PROXY} {program}"), "");
        assert!(
            run.code == Some(code) && run.stderr.contains(program) && run.stdout.is_empty(),
            "{run}"
        );
    }
}

#[test]
fn a_signal_reaches_the_server_and_its_death_is_ours() {
    let world = world();
    let traps = "trap 'echo usr1' USR1; trap 'echo bye; exit 7' TERM; echo up";
    let (mut proxy, mut output) = spawn(&world, &format!("{traps}; while sleep 0.05; do :; done"));
    for (said, signal) in [("up", Signal::USR1), ("usr1", Signal::TERM)] {
        assert_eq!(next_line(&mut output), said);
        kill_process(Pid::from_child(&proxy), signal).unwrap();
    }
    assert_eq!((next_line(&mut output), proxy.wait().unwrap().code()), ("bye".into(), Some(7)));

    for signal in [Signal::HUP, Signal::INT, Signal::TERM] {
        let (mut proxy, mut output) = spawn(&world, "echo up; exec cat");
        let _input = proxy.stdin.take();
        next_line(&mut output);
        kill_process(Pid::from_child(&proxy), signal).unwrap();
        assert_eq!(proxy.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(rows(&world, "mcp_exit").last().unwrap()["signal"], signal.as_raw());
    }
    assert_eq!(spawn(&world, "kill -KILL $$").0.wait().unwrap().signal(), Some(9));
}

#[test]
fn it_ends_with_the_server_though_others_hold_the_pipes() {
    let world = world();
    // The server's own child has its output, and lives until the proxy is gone.
    let (mut proxy, mut output) = spawn(&world, "exec 3<&0; cat <&3 & echo last; exit 3");
    let _input = proxy.stdin.take();
    assert_eq!((proxy.wait().unwrap().code(), next_line(&mut output)), (Some(3), "last".into()));
}

#[test]
fn a_closed_stream_is_closed_on_the_other_side() {
    let world = world();
    let (mut proxy, mut output) = spawn(&world, "exec cat >/dev/null");
    assert_eq!(output.read_to_end(&mut Vec::new()).unwrap(), 0);
    assert!(proxy.wait().unwrap().success());

    let (mut proxy, output) = spawn(&world, "exec yes '{}'");
    drop(output);
    assert_eq!(proxy.wait().unwrap().signal(), Some(Signal::PIPE.as_raw()));
}

#[test]
fn traffic_flows_when_nothing_can_be_recorded() {
    let world = world();
    world.sh(&format!("mkdir -p {LOG}"));
    for (folder, warning) in
        [(".", "rows are not reaching"), ("~/Documents", "nothing is recorded")]
    {
        let run = world.run(&format!("cd {folder} && {PROXY} cat"), "{}\n{}\n");
        assert_eq!((run.code, &*run.stdout), (Some(0), "{}\n{}\n"));
        assert_eq!(run.stderr.matches(warning).count(), 1, "{run}");
    }
    assert!(!world.path("~/Documents/.interlinked").exists());
}
