//! Labelled calls, in `cases/`. The labels are a model's reading of the policy in docs/guard.md.

use serde_json::Value;

use crate::support::{clean, dirty, judgement, rules};

/// Lines of `stop` or `pass` and a call, in which `⏎` is a line end.
#[test]
fn spellings() {
    let world = dirty();
    let lines = include_str!("cases/spellings.txt").lines();
    let cases = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    let is_wrong = |line: &&str| {
        let (expected, call) = line.split_once(' ').unwrap();
        judgement(&world, &call.replace('⏎', "\n")).verdict().stops() != (expected == "stop")
    };
    let explain =
        |line: &str| format!("{line} -> {}", rules(&world, &line[5..].replace('⏎', "\n")));
    let wrong: Vec<_> = cases.filter(is_wrong).map(explain).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn families() {
    check(include_str!("cases/families.jsonl"));
}

#[test]
fn second_set() {
    check(include_str!("cases/second.jsonl"));
}

fn check(cases: &str) {
    let (clean, dirty) = (clean(), dirty());
    let mut wrong = Vec::new();
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let world = if case["state"] == "clean" { &clean } else { &dirty };
        let call = match case["tool"].as_str() {
            Some(tool) => format!("{tool} {}", case["input"]),
            None => case["command"].as_str().unwrap().into(),
        };
        let call = call.replace("@PROJECT@", world.project.to_str().unwrap());
        let call = call.replace("@HOME@", world.home.to_str().unwrap());
        if judgement(world, &call).verdict().stops() != (case["expect"] == "stop") {
            wrong.push(format!("{line} -> {}", rules(world, &call)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
