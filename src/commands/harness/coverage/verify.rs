//! Checks the pending versions of watched files.

use std::path::Path;

use interlinked_checkers::Toolbox;
use interlinked_config::Config;
use interlinked_obligations::{ABSENT, Obligation, Receipt, hash_of_file};
use interlinked_project::{Project, files, json};
use interlinked_scenarios::Policy;
use jiff::Timestamp;

const MAX_FINDINGS: usize = 20;
const BY_HAND: &str = "review it yourself";

/// A file that changes meanwhile gets no receipt, since nobody knows which bytes were checked.
pub fn check(
    project: &Project,
    config: &Config,
    versions: Vec<Obligation>,
) -> Vec<(Obligation, Receipt)> {
    let toolbox = Toolbox::new(project, config);
    let names: Vec<_> = versions.iter().map(|version| version.file.clone()).collect();
    let runs: Vec<_> =
        toolbox.plan(&names).into_iter().map(|run| (toolbox.run(&run), run)).collect();

    let receipt = |Obligation { file, content_hash, .. }: &Obligation| {
        let (mut receipt, mut checks) = (Receipt::default(), Vec::new());
        if let Some(faults) = parse(project, config, file) {
            checks.push("parsing");
            receipt.findings = faults;
        }
        for (outcome, run) in runs.iter().filter(|(_, run)| run.files.contains(file)) {
            match outcome {
                Err(why) => {
                    receipt.unavailable.push(format!("NOT CHECKED by {}: {why}", run.check))
                }
                Ok(report) if run.checks(file) && report.unreached.contains(file) => {}
                Ok(report) => {
                    checks.push(&run.check);
                    // A manifest can break any file, but is not the cause of another's lints.
                    let own = report.findings.iter().filter(|it| it.file == *file || it.is_error());
                    receipt.findings.extend(own.take(MAX_FINDINGS).map(ToString::to_string));
                }
            }
        }
        if content_hash == ABSENT {
            receipt.unavailable.push(format!("it has been deleted; {BY_HAND}"));
        } else if checks.is_empty() && receipt.unavailable.is_empty() {
            receipt.unavailable.push(format!("no check reads this kind of file; {BY_HAND}"));
        }
        Receipt { evidence: format!("verified by: {}", checks.join(", ")), ..receipt }
    };
    let is_unchanged = |version: &Obligation| {
        hash_of_file(&project.root.join(&version.file)).is_ok_and(|it| it == version.content_hash)
    };
    let unchanged = versions.into_iter().filter(is_unchanged);
    unchanged.map(|version| (version.clone(), receipt(&version))).collect()
}

/// What is wrong with the file as data. `None` if it is in no format that we read.
fn parse(project: &Project, config: &Config, file: &str) -> Option<Vec<String>> {
    let (path, name) = (project.root.join(file), Path::new(file));
    let bytes = files::read_optional(&path).ok()??;
    let fault = match name.file_name()?.to_str()? {
        _ if path == Policy::path(project) => Policy::load(project).err().map(|it| it.to_string()),
        _ if path.parent() == Some(&project.config_dir) => {
            let problems = config.check(project, Timestamp::now()).into_iter();
            let own = problems.filter(|it| it.severity.is_error() && it.source == file);
            return Some(own.map(|problem| problem.to_string()).collect());
        }
        "Cargo.lock" | "poetry.lock" | "uv.lock" | "Pipfile" => toml_fault(name, &bytes),
        other if other.ends_with(".toml") => toml_fault(name, &bytes),
        other if other.ends_with(".json") || matches!(other, "bun.lock" | "Pipfile.lock") => {
            match json::parse(name, &bytes) {
                Ok(value) => value.is_none().then(|| format!("{file} is empty")),
                Err(error) => Some(error.to_string()),
            }
        }
        _ => return None,
    };
    Some(fault.into_iter().collect())
}

fn toml_fault(name: &Path, bytes: &[u8]) -> Option<String> {
    let text = match json::decode(name, bytes) {
        Ok((_, text)) => text,
        Err(error) => return Some(error.to_string()),
    };
    let error = text.parse::<toml_edit::DocumentMut>().err()?;
    let before = text.bytes().take(error.span().unwrap_or_default().start);
    let line = before.filter(|&byte| byte == b'\n').count() + 1;
    Some(format!("cannot parse {}: {} at line {line}", name.display(), error.message()))
}
