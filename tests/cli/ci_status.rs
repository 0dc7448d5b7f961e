use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixListener;

use serde_json::{Value, json};

use crate::support::world;

/// Answers as GitHub's API does, on the socket that `gh` is told to use for everything.
fn serve(listener: UnixListener) {
    let run = |(id, (workflow, conclusion)): (usize, (u8, Value))| {
        let status = if conclusion.is_null() { "in_progress" } else { "completed" };
        json!({ "id": id, "workflow_id": workflow, "status": status, "conclusion": conclusion,
            "html_url": format!("https://github.com/example/shop/actions/runs/{id}") })
    };
    let outcomes =
        [(1, json!(null)), (2, json!("failure")), (1, json!("success")), (2, json!("success"))];
    let outcomes = outcomes.into_iter().chain([(2, json!("timed_out")), (2, json!("cancelled"))]);
    let runs: Vec<_> = outcomes.enumerate().map(run).collect();
    for mut stream in listener.incoming().flatten() {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let body = match head[0].contains("/actions/runs") {
            true if head[0].contains("branch=main") => json!({ "workflow_runs": runs }),
            true => json!({ "workflow_runs": [] }),
            false => {
                json!({ "workflows": [{ "id": 1, "name": "lint" }, { "id": 2, "name": "tests" }] })
            }
        };
        let reply = "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close";
        write!(stream, "{reply}\r\n\r\n{body}").unwrap();
    }
}

#[test]
#[ignore = "needs gh"]
fn it_counts_the_failures_that_the_real_gh_lists() {
    let world = world();
    let socket = world.root.join("api.sock");
    let listener = UnixListener::bind(&socket).unwrap();
    std::thread::spawn(|| serve(listener));
    world.sh("git remote add origin https://github.com/example/shop");
    world.sh(&format!("gh config set http_unix_socket {}", socket.display()));
    assert!(world.run("interlinked ci-status", "").stderr.contains("gh auth"));

    let ask = |flags| world.sh(&format!("GH_TOKEN=made-up interlinked ci-status {flags}"));
    assert_eq!(
        ask("--branch main").trim_end(),
        "tests  failed 2 of the last 3  https://github.com/example/shop/actions/runs/1\n\
         lint   failed 0 of the last 1"
    );
    assert!(ask("--branch other").contains("No workflow"));
}

#[test]
fn without_gh_it_says_how_to_get_it() {
    let world = world();
    let run = world.run(&format!("PATH='{}' interlinked ci-status", world.bin.display()), "");
    assert!(run.code == Some(1) && run.stderr.contains("cli.github.com"), "{run:?}");
}
