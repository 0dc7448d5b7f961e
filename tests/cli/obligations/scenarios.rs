use std::os::unix::process::CommandExt;

use insta::assert_snapshot;
use interlinked_testkit::{Run, World};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};

use super::{shell_refusal, shop, stop};
use crate::checks::Session;
use crate::support::{eventually, world};

const POLICY: &str = ".interlinked/e2e-policy.json";
const PASSES: &str = "touch ~/ran litter && grep -q return shop/cart.py";

fn e2e(world: &World, words: &str) -> Run {
    world.run(&format!("interlinked tests e2e {words}"), "")
}

fn require(world: &World, command: &str) {
    let scenarios = json!([{ "id": "buy", "command": command, "affects": ["shop/**"] }]);
    let project = json!({ "id": "shop", "mode": "required", "protectedInputs": ["shop"], "scenarios": scenarios });
    world.write(POLICY, json!({ "version": 1, "projects": [project] }).to_string());
}

/// The exit code of `check`, and where the scenario stands.
fn check(world: &World, flags: &str) -> Value {
    let run = e2e(world, &format!("check --json {flags}"));
    json!([run.code, run.json()["scenarios"][0]["state"]])
}

#[test]
fn discovery_proposes_and_adoption_keeps_the_rest_of_the_file() {
    let world = world();
    let scripts = json!({ "build": "tsc", "test:e2e": "touch ~/ran", "e2e:ui": "x", "lint": "x" });
    world.write("package.json", json!({ "scripts": scripts }).to_string());
    for file in ["cli/Cargo.toml", "cli/src/main.rs", "cli/tests/cli/main.rs", "lib/go.mod"] {
        world.write(file, "");
    }
    assert_eq!(e2e(&world, "check").code, Some(2));
    assert_snapshot!(e2e(&world, "discover --out ~/report.json").stdout.replace(world.home.to_str().unwrap(), "~"), @"
    shop/test:e2e  npm run test:e2e       lib/** src/** package.json
    cli/cli        cargo test --test cli  cli/src/** cli/tests/** cli/Cargo.toml
    gap:  lib: no script or test is named as end-to-end
    Review it, then run: interlinked tests e2e adopt --from ~/report.json
    ");
    for taken in ["package.json", POLICY] {
        assert_eq!(e2e(&world, &format!("discover --out {taken}")).code, Some(2));
    }
    assert!(!world.path(".interlinked").exists());

    world.write(POLICY, "{\r\n  // ours\r\n  \"projects\": []\r\n}\r\n");
    let adopt = |flags| e2e(&world, &format!("adopt --from ~/report.json {flags}")).code;
    assert_eq!(adopt("--project shop"), Some(0));
    assert_eq!([adopt("--project shop"), adopt("--scenario nothing")], [Some(1), Some(2)]);
    assert_eq!(e2e(&world, "status").stdout, "pending  shop/test:e2e  advisory\n");
    assert_eq!(e2e(&world, "check").code, Some(0));
    assert_eq!(adopt("--project shop --replace --mode required"), Some(0));
    assert_eq!(check(&world, ""), json!([1, "pending"]));
    assert!(world.read(POLICY).starts_with("{\r\n  // ours\r\n"));
    assert!(world.sh("git status --porcelain -uall").contains(POLICY));
    assert!(!world.path("~/ran").exists());
}

#[test]
fn a_run_in_a_copy_clears_those_inputs_and_no_others() {
    let world = shop("balanced");
    require(&world, PASSES);
    assert_eq!(check(&world, ""), json!([1, "pending"]));
    assert_eq!(e2e(&world, "run").code, Some(0));
    assert!(world.path("~/ran").exists() && !world.path("litter").exists());
    world.write("README.md", "not an input\n");
    assert_eq!(check(&world, ""), json!([0, "met"]));

    world.write("shop/cart.py", "broken\n");
    assert_eq!(check(&world, ""), json!([1, "stale"]));
    assert_eq!(check(&world, "--staged"), json!([0, "met"]));
    assert_eq!(e2e(&world, "run").code, Some(1));
    world.sh("git add shop");
    assert_eq!(check(&world, "--staged"), json!([1, "failed"]));
    assert_eq!(check(&world, "--revision HEAD"), json!([0, "met"]));

    require(&world, "true");
    assert_eq!(check(&world, ""), json!([1, "stale"]));
}

#[test]
fn what_could_not_run_clears_nothing() {
    let world = shop("balanced");
    for (command, flags) in [("no-such-program", ""), ("sleep 600", "--timeout 50")] {
        require(&world, command);
        assert_eq!(e2e(&world, &format!("run {flags}")).code, Some(2));
        assert_eq!(check(&world, ""), json!([2, "unavailable"]));
    }
}

#[test]
fn a_server_that_a_scenario_leaves_ends_with_the_run() {
    let world = shop("balanced");
    require(&world, "sleep 600 & echo $! > ~/pid");
    assert_eq!(e2e(&world, "run").code, Some(0));
    let is_running = || world.run("ps -o stat= -p $(cat ~/pid) | grep -v Z", "").code == Some(0);
    eventually("the server has ended", || !is_running());
}

#[test]
fn an_interrupted_run_leaves_no_copy() {
    let world = shop("balanced");
    require(&world, "touch ~/ran && sleep 600");
    let temp = world.root.join("temp");
    std::fs::create_dir(&temp).unwrap();
    let mut command = world.command(world.bin.join("interlinked"));
    command.args(["tests", "e2e", "run"]).env("TMPDIR", &temp).process_group(0);
    let mut run = command.spawn().unwrap();
    eventually("the scenario runs", || world.path("~/ran").exists());
    assert_eq!(temp.read_dir().unwrap().count(), 1);
    // To the whole group, as a terminal does it. SIGINT is ignored where tests run in the background.
    kill_process_group(Pid::from_child(&run), Signal::TERM).unwrap();
    run.wait().unwrap();
    eventually("the copy is gone", || temp.read_dir().unwrap().count() == 0);
}

#[test]
fn receipts_that_came_with_a_clone_clear_nothing() {
    let world = shop("balanced");
    require(&world, PASSES);
    e2e(&world, "run");
    world.sh("git add -f .interlinked/obligations.jsonl .interlinked/e2e-policy.json \
        && git commit -qm all && git clone -q . ~/clone");
    assert_eq!(check(&world, "-C ~/clone"), json!([1, "pending"]));
    world.sh("git -C ~/clone rm -q --cached .interlinked/obligations.jsonl");
    assert_eq!(check(&world, "-C ~/clone"), json!([1, "pending"]));
}

#[test]
fn a_weaker_policy_than_the_base_fails() {
    let world = shop("balanced");
    require(&world, PASSES);
    world.sh("git add -A && git commit -qm policy && interlinked tests e2e run");
    assert_eq!(check(&world, "--base HEAD"), json!([0, "met"]));
    world.write(POLICY, world.read(POLICY).replace("required", "advisory"));
    for _ in ["advisory", "deleted"] {
        let run = e2e(&world, "check --base HEAD");
        assert!(run.code == Some(1) && run.stdout.contains("POLICY_WEAKENED: shop/buy"), "{run}");
        world.sh(&format!("rm -f {POLICY}"));
    }
}

#[test]
fn doctor_runs_nothing_and_names_each_fault() {
    let world = shop("balanced");
    let scenario = json!({ "id": "buy", "command": "touch ~/ran; ./built", "affects": ["shop/cart.py"], "proof": {} });
    let project = json!({ "id": "shop", "protectedInputs": ["*.json"], "prepare": ["no-such-tool"], "scenarios": [scenario] });
    world.write(POLICY, json!({ "projects": [project] }).to_string());
    world.write(".interlinked/obligations.jsonl", "[]\n");
    assert_snapshot!(e2e(&world, "doctor"), @"
    exit 1
    --- stdout
    warn  policy     shop/buy: `proof` is ignored
    fail  toolchain  `no-such-tool`: no-such-tool is not on the PATH
                     `touch ~/ran; ./built`: ./built is not there, unless `prepare` makes it
    warn  mapping    package.json is in no scenario
    fail  ledger     what is owed is unknown: in obligations.jsonl, the row on line 1 is not a JSON object; mend that line, or set it aside with `interlinked harness coverage repair-history`
    warn  receipts   not evaluated without the ledger
    ");
    assert!(!world.path("~/ran").exists());

    world.write(POLICY, world.read(POLICY).replace("\"command\"", "\"suite\""));
    let run = e2e(&world, "doctor");
    let fault = "projects[0].scenarios[0]: missing field `command`";
    assert!(run.code == Some(2) && run.stderr.contains(fault), "{run}");
}

#[test]
fn strict_holds_an_agent_to_a_required_scenario_and_no_hook_runs_it() {
    for (mode, is_enforced) in [("balanced", false), ("strict", true)] {
        let world = shop(mode);
        require(&world, PASSES);
        let session = Session::claude(&world);
        let is_refused = || shell_refusal(&session, "git commit -am x").is_some();
        session.edit("shop/cart.py", "n\n", "n + 1\n");
        assert!(world.sh("interlinked data investigate --file shop/cart.py").contains("shop/buy"));
        assert_eq!(is_refused(), is_enforced);
        let (goes_on, said) = stop(&session, "e2e_scenarios");
        assert!(goes_on == is_enforced && said.contains("shop/buy (pending)"), "{said}");
        assert!(!world.path("~/ran").exists());
        e2e(&world, "run");
        assert!(!is_refused());
    }
}
