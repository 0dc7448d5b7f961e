use std::io::{BufRead, BufReader};
use std::process::Stdio;

use insta::assert_snapshot;
use interlinked_testkit::{Run, World};
use serde_json::{Value, json};

use crate::messages::{by, start};
use crate::support::world;

pub const STORE: &str = ".git/interlinked/store.sqlite";
const RACERS: usize = 32;

/// Runs `arguments` in 32 processes that are let go together. `$n` is each one's number.
pub fn race(world: &World, name: &str, arguments: &str) -> Vec<Run> {
    let (gate, opener) = std::io::pipe().unwrap();
    let line = format!("read _; INTERLINKED_AGENT_NAME={name} exec interlinked --json {arguments}");
    let spawn = |n: usize| {
        let mut racer = world.command("/bin/sh");
        racer.args(["-c", &line]).env("n", n.to_string()).stdin(gate.try_clone().unwrap());
        racer.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let racers: Vec<_> = (0..RACERS).map(spawn).collect();
    drop(opener);
    let text = |bytes| String::from_utf8(bytes).unwrap();
    let outputs = racers.into_iter().map(|racer| racer.wait_with_output().unwrap());
    outputs
        .map(|it| Run { code: it.status.code(), stdout: text(it.stdout), stderr: text(it.stderr) })
        .collect()
}

fn ids(world: &World, flags: &str) -> Vec<i64> {
    let list = world.run(&format!("interlinked tasks {flags} --json"), "").json();
    list["tasks"].as_array().unwrap().iter().map(|task| task["id"].as_i64().unwrap()).collect()
}

#[test]
fn of_32_racing_processes_one_wins_each_task() {
    let world = world();
    // The first race is also for making the store.
    let created = race(&world, "agent-$n", "tasks create work");
    let mut made: Vec<_> = created.iter().map(|run| run.json()["task"]["id"].as_u64()).collect();
    made.sort();
    assert_eq!(made, (1..=RACERS as u64).map(Some).collect::<Vec<_>>());

    for (id, name) in [(1, "agent-$n"), (2, "agent-$n"), (3, "agent-$n"), (4, "one-name")] {
        let runs = race(&world, name, &format!("tasks claim {id}"));
        let (won, lost): (Vec<_>, Vec<_>) = runs.iter().partition(|run| run.code == Some(0));
        assert_eq!(won.len(), 1, "{runs:?}");
        let task = world.run(&format!("interlinked tasks show {id} --json"), "").json();
        assert_eq!(won[0].json(), task);
        let end = if name == "one-name" { ", which is your own name" } else { "\"" };
        let told = format!("claimed by {}{end}", task["task"]["assignee_name"].as_str().unwrap());
        assert!(
            lost.iter().all(|run| run.code == Some(1) && run.stderr.contains(&told)),
            "{lost:?}"
        );
    }
}

#[test]
fn a_task_changes_hands_only_by_the_rules() {
    let world = world();
    let steps = [
        ("ada", "tasks"),
        ("ada", "tasks create 'Fix the login' --priority high"),
        ("ada", "tasks create 'Write the docs' --assignee cy"),
        ("bo", "tasks claim 1"),
        ("bo", "tasks claim 2"),
        ("ada", "tasks complete 1"),
        ("ada", "tasks release 1"),
        ("ada", "tasks release 1 --force"),
        ("ada", "tasks claim 1"),
        ("ada", "tasks"),
        ("ada", "tasks complete 1"),
        ("ada", "tasks complete 1"),
        ("bo", "tasks claim 1"),
        ("bo", "tasks release 1 --force"),
        ("bo", "tasks complete 2 --force"),
        ("bo", "tasks claim 3"),
    ];
    let step = |(name, arguments)| {
        let Run { code, stdout, stderr } = by(&world, name, arguments);
        assert_eq!(code == Some(0), stderr.is_empty());
        let error = stderr.split_inclusive('\n').next().unwrap_or_default();
        format!("{name}$ {arguments}\n{stdout}{error}")
    };
    assert_snapshot!(steps.map(step).concat(), @r"
    ada$ tasks
    There are no tasks. To add one, run: interlinked tasks create <title>
    ada$ tasks create 'Fix the login' --priority high
    Created task 1 (open): Fix the login
    ada$ tasks create 'Write the docs' --assignee cy
    Created task 2 (open, cy): Write the docs
    bo$ tasks claim 1
    Claimed task 1 (in_progress, bo): Fix the login
    bo$ tasks claim 2
    error: task 2 is assigned to cy
    ada$ tasks complete 1
    error: task 1 is already claimed by bo
    ada$ tasks release 1
    error: task 1 is already claimed by bo
    ada$ tasks release 1 --force
    Released task 1 (open): Fix the login
    ada$ tasks claim 1
    Claimed task 1 (in_progress, ada): Fix the login
    ada$ tasks
    ID  STATUS       PRIORITY  ASSIGNEE  TITLE
    1   in_progress  high      ada       Fix the login
    2   open         normal    cy        Write the docs
    ada$ tasks complete 1
    Completed task 1 (completed, ada): Fix the login
    ada$ tasks complete 1
    Completed task 1 (completed, ada): Fix the login
    bo$ tasks claim 1
    error: task 1 is already completed
    bo$ tasks release 1 --force
    error: task 1 is already completed
    bo$ tasks complete 2 --force
    Completed task 2 (completed, bo): Write the docs
    bo$ tasks claim 3
    error: there is no task 3
    ");
}

#[test]
fn every_flag_of_the_list_works() {
    let world = world();
    world.sh("t='interlinked tasks'; $t create a --priority low --description '- the why' \
        && $t create b --assignee bo && $t create c --priority urgent && $t create d && $t complete 3");
    assert_eq!(ids(&world, "list"), [2, 4, 1, 3]);
    assert_eq!(ids(&world, "--status open"), [2, 4, 1]);
    assert_eq!(ids(&world, "list --assignee bo"), [2]);
    assert_eq!(ids(&world, "list --priority normal --limit 1"), [2]);
    assert!(
        world
            .sh("interlinked tasks --limit 3")
            .ends_with("There are more; raise --limit, or filter.\n")
    );
    assert_eq!(world.sh("interlinked tasks --short --priority low"), "1 (open): a\n");
    assert!(world.sh("interlinked tasks --full").contains("\n> - the why\n"));
    assert_eq!(world.sh("interlinked tasks --assignee cy"), "No task matches.\n");
    assert_eq!(world.run("interlinked tasks --priority high create e", "").code, Some(1));
}

#[test]
fn text_is_kept_as_text_and_without_secrets() {
    let world = world();
    let title = "'); DROP TABLE tasks; -- $1 %s 日本語";
    let token = ["ghp", "_", &"aB3dE6gH9".repeat(4)].concat();
    let mut create = world.command(world.bin.join("interlinked"));
    create.args(["tasks", "create", title, "--description", &format!("\x1b[2J use {token}")]);
    assert_eq!(Run::of(&mut create, b"").code, Some(0));
    let shown = world.sh("interlinked tasks show 1");
    assert!(shown.contains(title) && shown.contains(r"\u{1b}[2J use [REDACTED"), "{shown}");
    assert_eq!(world.run(&format!("grep -r {token} .git/interlinked"), "").code, Some(1));

    for (title, problem) in
        [("' '", "is empty"), ("'a\nb'", "one line"), (&"x".repeat(201), "over 200")]
    {
        let run = world.run(&format!("interlinked tasks create {title}"), "");
        assert!(run.code == Some(1) && run.stderr.contains(problem), "{run}");
    }
    assert_eq!(ids(&world, ""), [1]);
}

#[test]
fn the_store_is_private_and_outside_the_work_tree() {
    let world = world();
    world
        .sh("git init -q ~/'a b?#%41é' && cd ~/'a b?#%41é' && interlinked tasks create elsewhere \
        && test -s .git/interlinked/store.sqlite");
    world.sh("cd src && interlinked tasks create here && cd .. && git clean -qfdx");
    assert_eq!(world.sh("interlinked tasks --short; git status --porcelain"), "1 (open): here\n");
    assert_eq!(world.sh("find .git/interlinked -perm /077"), "");
    let run = world.run("cd ~/Documents && interlinked tasks", "");
    assert!(run.code == Some(1) && run.stderr.contains("-C"), "{run}");
}

#[test]
fn a_store_that_cannot_be_read_is_named_and_left_alone() {
    let world = world();
    world.sh("interlinked tasks create a");
    let later = "INSERT INTO _sqlx_migrations VALUES (999, 'later', 0, 1, x'00', 0)";
    rusqlite::Connection::open(world.path(STORE)).unwrap().execute(later, []).unwrap();
    assert_snapshot!(world.run("interlinked tasks", ""), @r"
    exit 1
    --- stderr
    error: the store has version 999, which a later release wrote
    hint: upgrade interlinked; the store was left as it is
    ");

    let damage = "not a database\n".repeat(100);
    world.write(STORE, &damage);
    assert_snapshot!(world.scrub(&world.run("interlinked tasks create b", "").stderr), @r"
    error: cannot use /world/home/code/shop/.git/interlinked/store.sqlite: file is not a database
    hint: move the damaged file aside, and the next command starts an empty store
    ");
    assert_eq!(world.read(STORE), damage);
}

#[test]
fn watch_tells_what_happens_and_ends_with_its_reader() {
    let world = world();
    world.sh("interlinked tasks create old");
    let watch = |flags: &str| {
        // An event that never comes must fail the test, not hang it.
        let mut command = world.command("timeout");
        command.args(["60", "interlinked", "watch", "--interval", "0.1", flags]);
        command.env("INTERLINKED_AGENT_NAME", "ada");
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        (child, lines)
    };
    let ((mut full, lines), (mut short, mut summaries)) = (watch("--json"), watch("--short"));
    let mut events = lines.map(|line| serde_json::from_str::<Value>(&line).unwrap());
    assert_eq!(events.next().unwrap()["tasks"]["open"], 1);
    assert!(summaries.next().unwrap().ends_with("0 completed; unread for ada: 0; agents: none"));

    start(&world, "bo");
    assert_eq!(events.next().unwrap(), json!({ "event": "agent_joined", "name": "bo" }));
    by(&world, "bo", "tasks claim 1");
    assert_eq!(events.next().unwrap()["task"]["assignee_name"], "bo");
    by(&world, "bo", "send ada hello");
    assert_eq!(events.next().unwrap()["message"]["body_md"], "hello");
    let last = "0 open, 1 in progress, 0 completed; unread for ada: 1; agents: bo";
    assert!(summaries.any(|line| line.ends_with(last)));

    drop((events, summaries));
    assert!(full.wait().unwrap().success() && short.wait().unwrap().success());
    assert!(by(&world, "ada", "inbox").stdout.contains("> hello"));
    assert_eq!(world.run("interlinked watch --interval 0", "").code, Some(2));
}
