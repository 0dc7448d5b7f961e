//! Loads `interlinked serve --auth` over loopback, on each database: `cargo bench --bench server`,
//! with `-- sqlite` or `-- postgres` for one. `docs/benchmarks.md` has the method.

#![expect(clippy::print_stdout, reason = "the figures are its result")]

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use interlinked_testkit::{Postgres, World};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use serde_json::{Value, json};

const AGENTS: usize = 1000;
const PEOPLE: usize = 100;
const REPOSITORIES: usize = 20;
/// Between one agent's requests.
const INTERVAL: Duration = Duration::from_millis(500);
/// What each agent does in a round, with polls in between. The first four write.
const STEPS: [Step; 5] = [Step::Reserve, Step::Send, Step::Release, Step::Task, Step::GetTask];
/// In requests. `SERVER_BENCH_ROUND=10` doubles the share of writes.
static ROUND: LazyLock<usize> = LazyLock::new(|| {
    std::env::var("SERVER_BENCH_ROUND").map_or(20, |length| length.parse().unwrap())
});
/// Of each agent's requests, those that warm up and those that are then measured.
const TURNS: (usize, usize) = (20, 60);

const SENDERS: usize = 8;
const BATCHES_EACH: usize = 400;
/// As the TypeScript client sends them.
const BATCH: usize = 100;

#[derive(Clone, Copy)]
enum Step {
    Reserve,
    Release,
    Send,
    /// Creates, claims and completes one, in successive rounds.
    Task,
    GetTask,
}

fn main() {
    // Each agent has a socket.
    let most = getrlimit(Resource::Nofile).maximum;
    let _ = setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most });
    let named: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    for name in ["sqlite", "postgres"] {
        if named.is_empty() || named.iter().any(|it| it == name) {
            let postgres = (name == "postgres").then(Postgres::start);
            let server = Server::start(postgres.as_ref().map_or("team.sqlite", |it| &it.url));
            let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
            println!("{name}, from a load average of {}", load.split(' ').next().unwrap_or("?"));
            requests(&server, postgres.as_ref());
            ingest(&server);
        }
    }
}

/// Each request is timed from when it was due, so a stall counts for all that it holds up.
fn requests(server: &Server, postgres: Option<&Postgres>) {
    let start = Instant::now() + Duration::from_secs(2);
    let run = |number: usize| {
        let mut agent = Agent::new(server, number);
        let first = start + INTERVAL * number as u32 / AGENTS as u32;
        let mut times = Vec::new();
        for turn in 0..TURNS.0 + TURNS.1 {
            let due = first + INTERVAL * turn as u32;
            thread::sleep(due.saturating_duration_since(Instant::now()));
            let (place, gap) = ((turn + number) % *ROUND, *ROUND / STEPS.len());
            match STEPS.get(place / gap).filter(|_| place % gap == 0) {
                Some(step) => agent.take(*step, turn),
                None => agent.poll(),
            }
            times.push(due.elapsed());
        }
        times.split_off(TURNS.0)
    };
    let mut times: Vec<_> = thread::scope(|scope| {
        let agents: Vec<_> = (0..AGENTS).map(|number| scope.spawn(move || run(number))).collect();
        // PostgreSQL would do this by itself within a minute, and until then picks poor indexes.
        if let Some(postgres) = postgres {
            thread::sleep((start + 4 * INTERVAL).saturating_duration_since(Instant::now()));
            let mut psql = postgres.command("psql");
            assert!(psql.args([&postgres.url, "-c", "ANALYZE"]).status().unwrap().success());
        }
        agents.into_iter().flat_map(|agent| agent.join().unwrap()).collect()
    });
    let took = start.elapsed() - INTERVAL * TURNS.0 as u32;
    times.sort();
    let [median, p99, most] = [500, 990, 1000].map(|at| times[(times.len() - 1) * at / 1000]);
    println!(
        "  {AGENTS} agents, {} requests, {:.0} a second: median {median:.1?}, p99 {p99:.1?}, most {most:.1?}",
        times.len(),
        times.len() as f64 / took.as_secs_f64(),
    );
}

fn ingest(server: &Server) {
    let event = json!({
        "event_id": "ID", "schema_version": 5, "row_version": 1, "ts": "TIME",
        "agent": "claude-code", "client": "claude-code", "type": "tool_use", "tool": "Bash",
        "summary": "cargo test --workspace checkout", "hook": "PostToolUse", "cwd": "/srv/shop",
        "session": "0b9e6c1e-52f4-4a7e-9d53-6f1f0a2c7d11", "tool_use_id": "call-9",
        "tool_input": { "command": "cargo test --workspace checkout", "description": "Run the tests" },
        "tool_response": { "stdout": "running 12 tests\ntest result: ok. 12 passed; 0 failed", "stderr": "" },
    });
    let (event, start) = (event.to_string(), Instant::now());
    let send = |number: usize| {
        let agent = Agent::new(server, number);
        for batch in 0..BATCHES_EACH {
            let event = event.replacen("TIME", &format!("{:.3}", jiff::Timestamp::now()), 1);
            let events: Vec<_> =
                (0..BATCH).map(|at| event.replacen("ID", &format!("{batch}.{at}"), 1)).collect();
            let body = format!(r#"{{"events":[{}]}}"#, events.join(","));
            assert_eq!(agent.post("/api/hooks/activity/batch", body)["accepted"], BATCH);
        }
    };
    thread::scope(|scope| (0..SENDERS).for_each(|number| drop(scope.spawn(move || send(number)))));
    let events = SENDERS * BATCHES_EACH * BATCH;
    let rate = events as f64 / start.elapsed().as_secs_f64();
    println!("  {events} events of 500 bytes: {rate:.0} a second");
}

/// It has a connection and a checkout of its own. Any request that fails ends the run.
struct Agent<'a> {
    server: &'a Server,
    http: ureq::Agent,
    number: usize,
    cursor: Value,
    delivered: Vec<Value>,
    task: Value,
}

impl<'a> Agent<'a> {
    fn new(server: &'a Server, number: usize) -> Self {
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let http = config.input_buffer_size(16 << 10).output_buffer_size(16 << 10).build().into();
        Self { server, http, number, cursor: Value::Null, delivered: Vec::new(), task: Value::Null }
    }

    fn take(&mut self, step: Step, turn: usize) {
        let (name, task_id) = (format!("agent-{}", self.number), &self.task["id"]);
        let paths = [format!("src/{name}/file-{turn}.rs")];
        let to = [format!("agent-{}", (self.number + 1) % AGENTS)];
        let (tool, mut args) = match (step, self.task["status"].as_str()) {
            (Step::Reserve, _) => ("file_reservation_paths", json!({ "paths": paths })),
            (Step::Release, _) => ("release_file_reservations", json!({})),
            (Step::Send, _) => {
                ("send_message", json!({ "to": to, "body_md": "Rebased; pull first." }))
            }
            (Step::Task, Some("open")) => ("claim_task", json!({ "task_id": task_id })),
            (Step::Task, Some("in_progress")) => {
                ("update_task_status", json!({ "task_id": task_id, "status": "completed" }))
            }
            (Step::Task, _) | (Step::GetTask, None) => {
                ("create_task", json!({ "title": "Fix the login" }))
            }
            (Step::GetTask, _) => ("get_task", json!({ "task_id": task_id })),
        };
        args["agent_name"] = name.into();
        let call = json!({ "tool": tool, "args": args, "request_id": turn.to_string() });
        let mut answer = self.ask("/api/ui/call", call);
        assert_ne!(answer["ok"], false, "{answer}");
        if let Some(task) = answer.get_mut("task") {
            self.task = task.take();
        }
    }

    fn poll(&mut self) {
        let name = format!("agent-{}", self.number);
        let agents = [json!({ "name": name, "client": "claude-code", "status": "working" })];
        let poll = json!({ "agents": agents, "cursor": self.cursor, "delivered": self.delivered });
        let mut answer = self.ask("/api/poll", poll);
        let delivery = |it: &Value| json!({ "to": name, "id": it["id"], "read_at": answer["now"] });
        self.delivered = answer["mail"].as_array().unwrap().iter().map(delivery).collect();
        self.cursor = answer["leases"]["cursor"].take();
    }

    fn ask(&self, path: &str, mut body: Value) -> Value {
        body["repository"] = format!("repository-{}", self.number / (AGENTS / REPOSITORIES)).into();
        body["checkout"] = format!("checkout-{}", self.number).into();
        self.post(path, body.to_string())
    }

    fn post(&self, path: &str, body: String) -> Value {
        let request = self.http.post(format!("{}{path}", self.server.url));
        let token = &self.server.tokens[self.number % PEOPLE];
        let mut response =
            request.header("authorization", format!("Bearer {token}")).send(body).unwrap();
        let answer = response.body_mut().read_to_vec().unwrap();
        assert_eq!(response.status(), 200, "{}", String::from_utf8_lossy(&answer));
        serde_json::from_slice(&answer).unwrap()
    }
}

/// With its default settings, and its log going to a file. Everybody is in one workspace.
struct Server {
    url: String,
    tokens: Vec<String>,
    process: Child,
    _world: World,
}

impl Server {
    fn start(database: &str) -> Self {
        let world = World::empty().install(&[env!("CARGO_BIN_EXE_interlinked")]);
        let serve = format!("interlinked serve --database {database}");
        let token = |at| {
            world.sh(&format!(
                "{serve} user add p{at} --no-password >/dev/null && {serve} token create p{at}"
            ))
        };
        let tokens = (0..PEOPLE).map(|at| token(at).trim().into()).collect();
        let mut command = world.command("/bin/sh");
        command.args(["-c", &format!("exec {serve} --auth --listen 127.0.0.1:0 --json")]);
        let log = File::create(world.path("log")).unwrap();
        let mut process = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let ready = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&ready).unwrap()["url"].as_str().unwrap().into();
        Self { url, tokens, process, _world: world }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
