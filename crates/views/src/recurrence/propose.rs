use interlinked_model::text::{shell_quote, shorten};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Kind, Recurrence};

/// A next step for a person to take or leave. Nothing is changed by proposing it.
#[derive(Debug, Serialize)]
pub struct Proposal {
    pub action: &'static str,
    pub headline: String,
    pub detail: String,
    /// To start from, for `rules` in `guard-rules.json`.
    pub rule: Option<Value>,
}

pub fn propose(recurrence: &Recurrence) -> Proposal {
    let Recurrence { kind, signature, distinct_files, sample_files, .. } = recurrence;
    let subject = signature.split_once(':').map_or(signature.as_str(), |(_, subject)| subject);
    let check = recurrence.check_id.as_deref().unwrap_or(subject);
    let (action, headline, detail) = match kind {
        Kind::HarnessMissed => (
            "scaffold_rule",
            format!("Add a rule for {subject}"),
            "Fit this pattern to the call, add it to `rules` in .interlinked/guard-rules.json, and \
             try it on your history with `interlinked rules replay`."
                .into(),
        ),
        Kind::CodebaseExisting => (
            "cleanup_pr",
            format!("Clean up {check} (files: {distinct_files})"),
            format!("Start with {}.", sample_files.join(", ")),
        ),
        Kind::HarnessCaught => (
            "ratchet",
            format!("Tell agents beforehand what {check} objects to"),
            format!(
                "Put the safer way in their instructions, such as AGENTS.md. If the objections are \
                 wrong, see `interlinked rules show {}`.",
                shell_quote(check)
            ),
        ),
        Kind::ToolFailure => (
            "fix_environment",
            format!("Remove the cause of {subject}"),
            "Mend the command or what it needs, or tell agents in their instructions what to run."
                .into(),
        ),
    };
    let rule = (*kind == Kind::HarnessMissed).then(|| scaffold(subject));
    Proposal { action, headline, detail, rule }
}

fn scaffold(subject: &str) -> Value {
    let words: Vec<_> =
        subject.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    json!({
        "id": format!("flagged-{}", words.join("-").to_lowercase()),
        "tool_match": ["Bash"],
        "action": "ask",
        "patterns": [{ "regex": format!(r"\b{}\b", words.join(r"\W+")), "executed_only": true }],
        "reason": format!("{} has gone wrong before", shorten(subject, 80)),
    })
}
