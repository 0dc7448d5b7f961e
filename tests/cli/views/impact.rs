use interlinked_model::text::sha256_hex;
use serde_json::{Value, json};

use super::{busy, pick, refusal, report, write_rows};
use crate::support::world;

#[test]
fn observed_facts_fill_no_other_class() {
    let world = busy();
    world.write("package.json", r#"{"dependencies": {"zod": "^3"}}"#);
    world.sh("touch README.md && cp .git/index ~/index");
    let evidence = report(&world, "impact")["evidence"].take();
    for class in ["potential", "sandbox_validated", "causal"] {
        assert_eq!(evidence[class]["availability"], "not-recorded", "{class}");
    }
    let observed = &evidence["observed"];
    let git = json!([observed["git_worktree"]]);
    assert_eq!(
        pick(&git, "files_changed lines_added lines_removed untracked_files"),
        json!([[3, 5, 3, 2]])
    );
    assert_eq!(pick(&observed["dependencies"]["added"], "name after"), json!([["zod", "^3"]]));
    assert_eq!(
        pick(&json!([observed["activity"]]), "sessions tool_calls stops edit_events"),
        json!([[2, 6, 2, 3]])
    );
    assert!(world.sh("interlinked impact --full").contains("package.json: zod absent -> ^3"));
    assert_eq!(world.sh("cd ~ && interlinked impact --short --cwd code/shop").lines().count(), 1);
    world.sh("cmp .git/index ~/index");

    let observed = report(&world, "impact --base=--output=x")["evidence"]["observed"].take();
    let sources = json!([observed["git_worktree"], observed["dependencies"], observed["activity"]]);
    assert_eq!(
        pick(&sources, "availability"),
        json!([["unavailable"], ["unavailable"], ["available"]])
    );
}

#[test]
fn estimates_and_sandbox_results_stay_apart() {
    let world = world();
    let finding = |id, group: Option<&str>, estimated: i32, validated: Option<i32>| {
        let delta = |loc| json!({ "loc": loc, "dependencies_removed": [] });
        json!({
            "fingerprint": id, "location": { "path": id }, "overlap_group": group,
            "impact": { "estimated": delta(estimated), "validated": validated.map(delta) },
            "validation": { "status": validated.map_or("not_run", |_| "passed"), "executor": "sandbox" },
        })
    };
    let run = |findings: Value| json!({ "report": { "scope": { "kind": "repository" }, "coverage": { "status": "complete" }, "findings": findings } });
    let latest = [
        finding("a", Some("g"), -50, None),
        finding("b", Some("g"), -20, Some(-18)),
        finding("c", None, -5, None),
    ];
    let runs = json!([run(json!([finding("gone", None, -900, None)])), run(json!(latest))]);
    write_rows(&world, "findings/simplification-runs", runs);
    write_rows(&world, "baseline-folds", json!([{ "changed": 2 }, { "changed": 1, "refused": 4 }]));
    write_rows(&world, "findings/corpus", json!([{ "id": "x" }, { "id": "y" }]));
    let step = |action| json!({ "finding_id": "x", "action": action });
    write_rows(&world, "findings/reconciliation", json!([step("acked"), step("touched")]));

    let evidence = report(&world, "impact")["evidence"].take();
    let classes = json!([evidence["potential"], evidence["sandbox_validated"]]);
    assert_eq!(pick(&classes, "findings loc_delta"), json!([[2, -55], [1, -18]]));
    let shown = world.sh("interlinked impact");
    assert!(
        shown.contains("2 folds: 3 tightened, 4 refused")
            && shown.contains("1 open, 0 touched, 1 ack")
    );
}

#[test]
fn a_cause_needs_a_whole_manifest_and_its_artifacts() {
    let world = world();
    let manifest = include_str!("experiment.json").replace("SHA", &sha256_hex(b"data"));
    world.write("study/data", "data");
    let causal = |manifest: &str| {
        world.write("study/manifest.json", manifest);
        report(&world, "impact --experiment-manifest study/manifest.json")["evidence"]["causal"]
            .take()
    };
    assert_eq!(causal(&manifest)["claim_statement"], "The review shortens patches.");
    for (from, to, problem) in [
        ("\"causal\"", "\"observational\"", "claim.kind must be \"causal\""),
        ("\"2026-01-15\"", "\"latest\"", "model.version must be an exact version"),
        ("\"failed_runs\": 1", "\"failed_runs\": 0", "do not add up"),
        ("\"with\"", "\"without\"", "the two arms do not differ"),
        (
            "\"raw_results_path\": \"data\"",
            "\"raw_results_path\": \"../README.md\"",
            "below its own folder",
        ),
        ("{", "", "manifest.json"),
    ] {
        let verdict = causal(&manifest.replacen(from, to, 1));
        assert!(verdict["reason"].as_str().is_some_and(|it| it.contains(problem)), "{verdict}");
    }
    world.write("study/data", "better data");
    assert_eq!(causal(&manifest)["reason"], "data does not have the hash that the manifest names");
    assert!(
        refusal(&world, "impact --experiment-manifest none.json").contains("cannot read none.json")
    );
}
