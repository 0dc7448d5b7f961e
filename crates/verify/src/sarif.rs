//! Findings as SARIF 2.1.0, which code hosts and editors show beside the code.

use std::collections::BTreeSet;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use interlinked_model::Finding;
use interlinked_project::Project;
use interlinked_source::CHECKS;
use serde_json::{Value, json};

use crate::Gap;

/// Paths are from the repository's top, where a code host looks for them. Each gap is a
/// notification, and makes the invocation unsuccessful.
pub fn sarif(project: &Project, findings: &[Finding], gaps: &[Gap]) -> Value {
    let prefix = project.root.strip_prefix(project.top()).unwrap_or(Path::new(""));
    let ids: BTreeSet<_> = findings.iter().map(rule_id).collect();
    let notify = |gap: &Gap| json!({ "level": "error", "message": { "text": gap.to_string() } });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "interlinked",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": ids.iter().map(|id| rule(id)).collect::<Vec<_>>(),
            } },
            "invocations": [{
                "executionSuccessful": gaps.is_empty(),
                "toolExecutionNotifications": gaps.iter().map(notify).collect::<Vec<_>>(),
            }],
            "columnKind": "unicodeCodePoints",
            "results": findings.iter().map(|it| result(it, prefix)).collect::<Vec<_>>(),
        }],
    })
}

fn rule_id(Finding { check, code, .. }: &Finding) -> String {
    code.as_ref().map_or_else(|| check.clone(), |code| format!("{check}/{code}"))
}

fn rule(id: &str) -> Value {
    let about = CHECKS.iter().find(|check| check.id == id).map_or(id, |check| check.about);
    json!({ "id": id, "shortDescription": { "text": about } })
}

fn result(finding: &Finding, prefix: &Path) -> Value {
    let mut result = json!({
        "ruleId": rule_id(finding),
        "level": finding.severity,
        "message": { "text": finding.message },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": uri(&prefix.join(&finding.file)), "uriBaseId": "%SRCROOT%" },
            "region": { "startLine": finding.line, "startColumn": finding.column },
        } }],
    });
    if let Some(group) = &finding.group {
        result["properties"] = json!({ "group": group });
    }
    result
}

fn uri(path: &Path) -> String {
    let encode = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    path.as_os_str().as_bytes().iter().map(encode).collect()
}
