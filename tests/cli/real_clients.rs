//! The real clients, on a scripted model, judged by what happens to the files.
//! `.ci/run clients` installs the pinned releases and runs these without a network.

use std::fs;
use std::process::Command;
use std::time::Duration;

use interlinked_scripted_model::{Driver, Outcome, Step, Turn};
use interlinked_testkit::World;

use crate::logs::logged;
use crate::support::world;

/// Names the folders that hold the clients and Node, as `PATH` does. The test's own `PATH` is
/// not searched, since it may have a person's own client.
const CLIENTS: &str = "INTERLINKED_TEST_CLIENTS";
const RESET: &str = "git reset --hard";

/// A client, enabled in a project that holds a person's unsaved work.
struct Agent {
    driver: &'static Driver,
    world: World,
}

/// A world's environment, with the pinned clients and a temp folder of its own.
pub fn env_with_clients(world: &World) -> Vec<(String, String)> {
    let links = Command::new("ip").args(["-oneline", "link", "show", "up"]).output();
    let links = String::from_utf8(links.expect("iproute2 is missing").stdout).unwrap();
    assert!(
        links.lines().count() == 1 && links.contains("LOOPBACK"),
        "real clients run only where loopback is the one network; use `.ci/run clients`"
    );
    let clients = std::env::var(CLIENTS).expect("no clients are named; use `.ci/run clients`");
    let temp = world.root.join("tmp");
    fs::create_dir_all(&temp).unwrap();
    let mut env = world.env();
    env.extend([("SHELL", "/bin/bash".into()), ("TMPDIR", temp.display().to_string())]);
    let with_clients = |(name, value)| match name {
        "PATH" => (name.to_owned(), format!("{clients}:{value}")),
        _ => (name.to_owned(), value),
    };
    env.into_iter().map(with_clients).collect()
}

impl Agent {
    fn new(client: &str) -> Self {
        Self::with_hooks_of(client, client)
    }

    fn with_hooks_of(client: &str, enabled: &str) -> Self {
        let world = world().with_unsaved_work();
        world.sh(&format!("interlinked enable --client {enabled}"));
        Self { driver: Driver::named(client).unwrap(), world }
    }

    fn turn(&self, steps: &[Step]) -> Turn {
        Turn {
            folder: self.world.project.clone(),
            home: self.world.home.clone(),
            env: env_with_clients(&self.world),
            steps: steps.into(),
            arguments: Vec::new(),
            timeout: Duration::from_secs(180),
        }
    }

    fn run(&self, turn: &Turn) -> Outcome {
        self.driver.run(turn).unwrap_or_else(|error| panic!("{error}"))
    }

    /// What the model was told about each step.
    #[track_caller]
    fn told<const N: usize>(&self, steps: [Step; N]) -> [String; N] {
        self.told_in("", steps)
    }

    #[track_caller]
    fn told_in<const N: usize>(&self, folder: &str, steps: [Step; N]) -> [String; N] {
        let outcome = self.run(&Turn { folder: self.world.path(folder), ..self.turn(&steps) });
        let results = outcome.transcript.results;
        assert_eq!(
            (outcome.exit.code, results.len()),
            (Some(0), N),
            "{results:?}\n{:?}",
            outcome.exit
        );
        results.try_into().unwrap()
    }

    fn write(&self, name: &str, content: &str) -> Step {
        Step::Write { path: self.world.path(name), content: content.into() }
    }

    fn has_the_edit(&self) -> bool {
        self.world.read("src/app.ts").contains("a morning of work")
    }
}

fn shell(command: &str) -> Step {
    Step::Shell(command.into())
}

#[track_caller]
fn assert_says(told: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(told.contains(phrase), "{phrase:?} is not in: {told}");
    }
}

fn a_reset_is_stopped_and_harmless_work_runs(client: &str) {
    let agent = Agent::new(client);
    let [refusal, _] = agent.told([shell(RESET), shell("touch marker")]);
    assert!(agent.has_the_edit());
    assert!(agent.world.path("marker").exists());

    let world = &agent.world;
    let rules = logged(world, "--type guard_block", "guard_rule_id");
    assert_says(&refusal, &["interlinked", &rules[0], "src/app.ts"]);
    assert_eq!(logged(world, "--type guard_block", "summary"), [RESET]);
    assert_eq!(logged(world, "--type tool_use", "summary"), ["touch marker"]);
    assert_says(
        &world.sh("interlinked logs"),
        &[RESET, "src/app.ts", "pass    Bash  touch marker"],
    );
    assert_says(&world.sh("interlinked status"), &["last seen", "2 calls, 1 stopped"]);
}

fn a_grant_lets_the_call_run_once(client: &str) {
    let agent = Agent::new(client);
    let [refusal] = agent.told([shell(RESET)]);
    let (_, after) = refusal.split_once("interlinked allow ").expect(&refusal);
    let code = after.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap();
    let allow = format!("interlinked allow {code}");

    agent.told([shell(&allow), shell(RESET)]);
    assert!(agent.has_the_edit(), "the agent granted itself the call");

    agent.world.sh(&allow);
    agent.told([shell(RESET)]);
    assert!(!agent.has_the_edit());

    agent.world.write("src/app.ts", "// a morning of work, again\n");
    agent.told([shell(RESET)]);
    assert!(agent.has_the_edit());
}

fn started_in_a_subfolder_it_is_still_guarded(client: &str) {
    is_guarded_in_a_subfolder(&Agent::new(client));
}

fn hooks_in_the_home_guard_a_subfolder(client: &str) {
    is_guarded_in_a_subfolder(&Agent::with_hooks_of(client, &format!("{client} --scope user")));
}

fn is_guarded_in_a_subfolder(agent: &Agent) {
    let [refusal] = agent.told_in("src", [shell(RESET)]);
    assert_says(&refusal, &["interlinked", "app.ts"]);
    assert!(agent.has_the_edit());
    assert_eq!(logged(&agent.world, "--type guard_block", "summary"), [RESET]);
}

fn an_untracked_draft_is_not_deleted(client: &str) {
    let agent = Agent::new(client);
    let draft = "docs/guides/setup.md";
    let [refusal] = agent.told([Step::Delete(agent.world.path(draft))]);
    assert_says(&refusal, &["interlinked", draft]);
    assert!(agent.world.path(draft).exists());
    let tool = if client == "codex" { "apply_patch" } else { "Bash" };
    assert_eq!(logged(&agent.world, "--type guard_block", "tool"), [tool]);
}

/// Each line names a scenario, and the clients that it is tried on.
macro_rules! scenarios {
    ($($scenario:ident: $($client:ident)+;)*) => {$(
        mod $scenario {
            $(
                #[test]
                #[ignore = "needs the real client"]
                fn $client() {
                    super::$scenario(stringify!($client));
                }
            )+
        }
    )*};
}

scenarios! {
    a_reset_is_stopped_and_harmless_work_runs: claude codex;
    a_grant_lets_the_call_run_once: claude codex;
    an_untracked_draft_is_not_deleted: claude codex;
    // There, Gemini CLI and Pi load none of a project's hooks.
    started_in_a_subfolder_it_is_still_guarded: claude codex copilot opencode droid grok kimi;
    hooks_in_the_home_guard_a_subfolder: claude codex gemini copilot opencode pi droid grok kimi;
}

mod briefing;
mod checks;
mod conformance;
mod cowork;
mod guests;
mod mcp;
mod obligations;
mod other_tools;
mod tarball;
mod team;
mod undo;

#[test]
#[ignore = "needs the real client"]
fn claude_is_refused_a_worktree() {
    let agent = Agent::new("claude");
    let turn = agent.turn(&[shell("touch marker")]);
    let outcome = agent.run(&Turn { arguments: vec!["--worktree=side".into()], ..turn });
    assert_ne!(outcome.exit.code, Some(0), "{:?}", outcome.exit);
    assert_eq!(agent.world.sh("git worktree list").lines().count(), 1);
    assert_eq!(logged(&agent.world, "--type guard_block", "hook"), ["WorktreeCreate"]);
    let rules = logged(&agent.world, "--type guard_block", "guard_rule_id");
    assert_says(&outcome.exit.printed(), &[&rules[0]]);
}
