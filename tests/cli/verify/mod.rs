//! `verify`, `adopt` and `metrics`. A shell script stands in for a project's own checker.

mod floor;
mod metrics;
mod real_checkers;
mod runs;
mod scope;

use interlinked_testkit::World;
use serde_json::json;

use crate::support::PROGRAMS;

/// Objects to each line that holds `BAD`, in the form that compilers use.
const LINT: &str = r#"#!/bin/sh
[ -e lint-is-broken ] && exit 127
grep -Hn BAD "$@" | sed -E 's/^([^:]*:[0-9]+):.*BAD *([^#]*).*/\1:1: bad \2/' | grep . && exit 1
exit 0
"#;

/// A repository in which `files` are committed.
fn project(files: &[(&str, &str)]) -> World {
    let world = World::empty().install(PROGRAMS);
    for (name, text) in files {
        world.write(name, text);
    }
    world.sh("git add -A && git commit -qm start --allow-empty");
    world
}

/// Has `lint` check the files that end in `.lua`.
fn with_lint(world: World) -> World {
    world.write("~/lint.sh", LINT);
    let lint = json!({ "command": "sh ~/lint.sh", "file_types": [".lua"] });
    let settings = json!({ "quality_checks": { "lint": lint } });
    world.write(".interlinked/guard-rules.local.json", settings.to_string());
    world
}

/// The exit code, and each finding as `file:line check`.
#[track_caller]
fn verify(world: &World, arguments: &str) -> (i32, Vec<String>) {
    let run = world.run(&format!("interlinked verify --json {arguments}"), "");
    let report = run.json();
    let findings = report["findings"].as_array().unwrap().iter();
    let shown = findings
        .map(|it| format!("{}:{} {}", it["file"], it["line"], it["check"]).replace('"', ""));
    (run.code.unwrap(), shown.collect())
}

fn found(findings: &[&str]) -> (i32, Vec<String>) {
    (i32::from(!findings.is_empty()), findings.iter().map(|it| (*it).to_owned()).collect())
}

/// An unwritten function of this name.
fn stub(name: &str) -> String {
    format!("function {name}() {{ throw new Error('TODO') }}\n")
}
