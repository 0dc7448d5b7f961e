//! What the model itself is told of its edits.

use interlinked_scripted_model::{Driver, Outcome, Step};
use interlinked_testkit::World;
use serde_json::Value;

use super::{Agent, shell};
use crate::checks::real_checkers::{PYTHON, RUST, Sample, TYPESCRIPT};
use crate::checks::{checked_world, places};
use crate::logs::logged;

/// Has Claude Code put each of `lines` above the sample's mark, in a call of its own.
fn add_lines(sample: &Sample, world: World, lines: &[String]) -> (Outcome, World) {
    let (path, mark) = (world.path(sample.edited), sample.mark());
    let edit =
        |line| Step::Edit { path: path.clone(), old: mark.clone(), new: format!("{line}\n{mark}") };
    let mut steps = vec![Step::Read(path.clone())];
    steps.extend(lines.iter().map(edit));
    let agent = Agent { driver: Driver::named("claude").unwrap(), world };
    let outcome = agent.run(&agent.turn(&steps));
    assert_eq!(outcome.exit.code, Some(0), "{:?}", outcome.exit);
    assert!(agent.world.read(sample.edited).contains(lines.last().unwrap()));
    (outcome, agent.world)
}

/// The whole conversation, as the model had it at the end.
fn conversation(outcome: &Outcome) -> String {
    fn texts(value: &Value) -> String {
        match value {
            Value::String(text) => format!("{text}\n"),
            Value::Array(items) => items.iter().map(texts).collect(),
            Value::Object(members) => members.values().map(texts).collect(),
            _ => String::new(),
        }
    }
    let longest = outcome.transcript.requests.iter().map(texts).max_by_key(String::len);
    longest.unwrap()
}

fn hears_of_its_own_fault_alone(sample: &Sample) {
    let (fault, told) = sample.fault;
    let (outcome, world) = add_lines(sample, sample.world(), &[fault.into()]);
    let heard = conversation(&outcome);
    assert_eq!(places(&heard), [told]);
    assert!(heard.contains("Fix that before you stop"));
    assert_eq!(logged(&world, "--type agent_stop", "hook").len(), 2);

    let (outcome, world) =
        add_lines(sample, sample.world(), &[format!("{} harmless", sample.comment)]);
    assert!(world.path("~/runs").exists() && !outcome.transcript.mentions("interlinked [checks"));

    let (outcome, _) =
        add_lines(sample, sample.bare_world(), &[fault.into(), format!("{} more", sample.comment)]);
    assert!(conversation(&outcome).contains("NOT CHECKED: "), "{}", sample.edited);

    let mut burst: Vec<_> =
        (1..20).map(|number| format!("{} edit {number}", sample.comment)).collect();
    burst.insert(10, fault.into());
    let (outcome, world) = add_lines(sample, sample.world(), &burst);
    assert_eq!(places(&conversation(&outcome)), [told.replace(":1:", ":11:")]);
    let runs = world.read("~/runs").lines().count();
    assert!(runs <= 3, "{runs} runs: {}", world.read(".interlinked/check-results.jsonl"));
}

#[test]
#[ignore = "needs the real Claude Code and checkers"]
fn claude_in_rust() {
    hears_of_its_own_fault_alone(&RUST);
}

#[test]
#[ignore = "needs the real Claude Code and checkers"]
fn claude_in_typescript() {
    hears_of_its_own_fault_alone(&TYPESCRIPT);
}

#[test]
#[ignore = "needs the real Claude Code and checkers"]
fn claude_in_python() {
    hears_of_its_own_fault_alone(&PYTHON);
}

#[test]
#[ignore = "needs the real clients"]
fn each_client_hears_once_and_those_that_can_go_on_once() {
    for driver in interlinked_scripted_model::DRIVERS {
        let world = checked_world();
        world.sh(&format!("interlinked enable --client {}", driver.client));
        let agent = Agent { driver, world };
        let steps = [shell("echo BAD new >> other.cfg"), shell("sleep 4"), shell("true")];
        let heard = conversation(&agent.run(&agent.turn(&steps)));
        assert_eq!(heard.matches("new is bad").count(), 1, "{}", driver.client);
        let goes_on = interlinked_clients::Client::named(driver.client).unwrap().resume.is_some();
        assert_eq!(heard.contains("Fix that before you stop"), goes_on, "{}", driver.client);
    }
}
