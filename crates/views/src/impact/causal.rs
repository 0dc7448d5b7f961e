//! The one class that may speak of a cause: a controlled experiment, pinned in a manifest whose
//! artifacts still have the hashes that it names. We check the manifest, not the science.

use std::path::{Component, Path};
use std::{fs, io};

use interlinked_model::text::sha256_hex;
use interlinked_project::json;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::Value;

use crate::Evidence;

/// What a value must be, in words and as a test.
type Shape = (&'static str, fn(&Value) -> bool);

/// Each shape, and the fields that must have it.
const FIELDS: [(Shape, &str); 13] = [
    (
        ("\"simplification-experiment/v1\"", |v| v == "simplification-experiment/v1"),
        "schema_version",
    ),
    (("\"causal\"", |v| v == "causal"), "claim.kind"),
    (("false", |v| v == false), "repository.dirty"),
    (
        ("randomized_paired or randomized_parallel", |v| {
            v == "randomized_paired" || v == "randomized_parallel"
        }),
        "causal_design.design",
    ),
    (
        ("text", |v| !text(v).is_empty()),
        "experiment_id claim.statement repository.repository_id task_suite.name model.provider \
         model.family model.model outcomes.primary_metric causal_design.experimental_unit \
         causal_design.assignment_seed causal_design.assignment_algorithm \
         causal_design.missing_data_policy causal_design.control.name causal_design.treatment.name",
    ),
    (
        ("an exact version", is_exact_version),
        "task_suite.version model.version environment.harness_version",
    ),
    (
        ("a list of exact versions", |v| {
            let all = v.as_array().filter(|all| !all.is_empty());
            all.is_some_and(|all| all.iter().all(|one| is_exact_version(&one["version"])))
        }),
        "environment.runtime_versions",
    ),
    (
        ("a SHA-256", |v| is_hex(text(v), 64)),
        "repository.source_artifact_sha256 task_suite.task_set_sha256 task_suite.evaluator_sha256 \
         model.parameters_sha256 environment.dependency_lock_sha256 \
         causal_design.control.instructions_sha256 causal_design.treatment.instructions_sha256 \
         causal_design.analysis_plan_sha256 causal_design.preregistration_sha256",
    ),
    (("a git id", |v| is_hex(text(v), 40) || is_hex(text(v), 64)), "repository.tree_sha"),
    (
        ("an image digest", |v| text(v).strip_prefix("sha256:").is_some_and(|hex| is_hex(hex, 64))),
        "environment.container_image_digest",
    ),
    (("a time", |v| text(v).parse::<Timestamp>().is_ok()), "runs.started_at runs.completed_at"),
    (
        ("a count", Value::is_u64),
        "runs.sample_size runs.failed_runs outcomes.safety.protected_behavior_regressions \
         outcomes.completeness.planned_runs outcomes.completeness.completed_runs \
         outcomes.completeness.scored_runs",
    ),
    (
        ("true or false", Value::is_boolean),
        "outcomes.safety.required_checks_passed causal_design.blinded_evaluator",
    ),
];

/// Each has a `_path` and a `_sha256`.
const ARTIFACTS: [&str; 4] = [
    "outcomes.raw_results",
    "outcomes.analysis_output",
    "outcomes.safety.receipt",
    "outcomes.completeness.coverage",
];

#[derive(Debug, Serialize)]
pub struct Causal {
    pub experiment_id: String,
    pub claim_statement: String,
    /// All that the claim is about.
    pub scope: String,
    pub safety: Value,
    pub completeness: Value,
}

/// Only a manifest that cannot be read at all is an error.
pub fn read(path: &Path) -> io::Result<Evidence<Causal>> {
    let parsed = json::parse(path, &fs::read(path)?).map_err(|error| error.to_string());
    let folder = path.parent().unwrap_or(Path::new(""));
    Ok(parsed.and_then(|manifest| Manifest(manifest.unwrap_or_default()).verify(folder)).into())
}

struct Manifest(Value);

impl Manifest {
    fn verify(&self, folder: &Path) -> Result<Causal, String> {
        for ((expected, is_right), names) in FIELDS {
            if let Some(name) = names.split_whitespace().find(|name| !is_right(self.get(name))) {
                return Err(format!("the manifest's {name} must be {expected}"));
            }
        }
        if let Some(problem) = self.contradiction() {
            return Err(format!("in the manifest, {problem}"));
        }
        ARTIFACTS.iter().try_for_each(|artifact| self.check(artifact, folder))?;

        let field = |name| text(self.get(name));
        let pair = |name, version| format!("{}@{}", field(name), field(version));
        Ok(Causal {
            experiment_id: field("experiment_id").into(),
            claim_statement: field("claim.statement").into(),
            scope: format!(
                "{} runs of {} on {} in {}",
                self.get("runs.sample_size"),
                pair("model.model", "model.version"),
                pair("task_suite.name", "task_suite.version"),
                pair("repository.repository_id", "repository.tree_sha"),
            ),
            safety: self.get("outcomes.safety").clone(),
            completeness: self.get("outcomes.completeness").clone(),
        })
    }

    fn contradiction(&self) -> Option<&'static str> {
        let count = |name| self.get(name).as_u64().unwrap_or_default();
        let time = |name| text(self.get(name)).parse::<Timestamp>().ok();
        let arms_share = |field| {
            let design = self.get("causal_design");
            design["control"][field] == design["treatment"][field]
        };
        let (size, completed) =
            (count("runs.sample_size"), count("outcomes.completeness.completed_runs"));
        let adds_up = count("outcomes.completeness.planned_runs") == size
            && size.checked_sub(count("runs.failed_runs")) == Some(completed)
            && count("outcomes.completeness.scored_runs") <= completed;
        let mut metrics = self.get("outcomes.metrics").as_array().into_iter().flatten();
        let has_primary = metrics.any(|one| one["name"] == *self.get("outcomes.primary_metric"));
        let problems = [
            (size < 2, "there are fewer than two runs"),
            (!adds_up, "the counts of runs do not add up"),
            (time("runs.completed_at") < time("runs.started_at"), "the runs end before they start"),
            (arms_share("name") || arms_share("instructions_sha256"), "the two arms do not differ"),
            (!has_primary, "the primary metric is not among the metrics"),
        ];
        problems.into_iter().find_map(|(is_so, problem)| is_so.then_some(problem))
    }

    fn check(&self, artifact: &str, folder: &Path) -> Result<(), String> {
        let name = text(self.get(&format!("{artifact}_path")));
        let is_below = Path::new(name).components().all(|it| matches!(it, Component::Normal(_)));
        if name.is_empty() || !is_below {
            return Err(format!("the manifest's {artifact}_path must lie below its own folder"));
        }
        let bytes = fs::read(folder.join(name)).map_err(|e| format!("cannot read {name}: {e}"))?;
        match *self.get(&format!("{artifact}_sha256")) == sha256_hex(&bytes) {
            true => Ok(()),
            false => Err(format!("{name} does not have the hash that the manifest names")),
        }
    }

    fn get(&self, name: &str) -> &Value {
        name.split('.').fold(&self.0, |value, key| &value[key])
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

/// Not `latest`, `^1.2` or `1.x`.
fn is_exact_version(value: &Value) -> bool {
    let version = text(value);
    version.contains(|c: char| c.is_ascii_digit())
        && !version.contains(['^', '~', '*', '<', '>', '|', ' '])
        && !version.split(['.', '-']).any(|part| ["x", "latest"].contains(&part))
}
