//! Custom rules as files spell them, which is as the TypeScript tool does.

use interlinked_model::Verdict;
use interlinked_project::Project;
use serde::Deserialize;
use serde_json::Value;

use crate::guard::{items, texts};
use crate::problem::{Notes, Problem, Severity};
use crate::shape::Shape::{self, Anything, Choice, Exact, Flag, List, Prose, Record, Text, Time};
use crate::shape::{optional, required};
use crate::{CustomRule, Setting, Source};

const ACTION: Shape = Choice("block ask soft_block warn rewrite");
const NO_EFFECT: &str = "For people; it changes nothing.";
const SKIPS: &str = "Not supported: a rule that has it is skipped.";

const PATTERN: Shape = Record(&[
    optional(
        "field",
        Prose,
        "A dotted path into the tool's input. Where that is empty, the command.",
    ),
    required("regex", Exact, "A regular expression in JavaScript's dialect."),
    optional("flags", Prose, "The expression's flags; `i` unless given."),
    optional("negate", Flag, "A match keeps the rule from firing."),
    optional("executed_only", Flag, "Leave out quoted data, comments and heredocs."),
    optional("strip_wrappers", Flag, "Leave out `sudo`, `env X=1` and the like."),
    optional("nonempty_file_group", Text, "A named group that must name a file with content."),
]);

pub const RULE: Shape = Record(&[
    required("id", Text, "The name in messages, in the record and in `rules disable`."),
    optional("enabled", Flag, "True unless given."),
    optional("trigger", Choice("PreToolUse PostToolUse both"), "Rules run only before a call."),
    required("tool_match", List(&Text), "Tool names, in any case, or `*`."),
    required("action", ACTION, "`soft_block` asks. A `rewrite` rule is skipped."),
    required(
        "patterns",
        List(&PATTERN),
        "One plain pattern must match, if there is any, and no negated one.",
    ),
    optional("reason", Prose, "What the agent is told."),
    optional("suggestion", Prose, "What the agent should do instead."),
    optional("keywords", List(&Text), "A shell command must have one of these words."),
    optional("file_extensions", List(&Text), "The file must end in one of these."),
    optional(
        "applies_to_roles",
        List(&Choice("lead worker subagent unknown")),
        "The main agent is `lead` and `unknown`; a subagent is `subagent` and `worker`.",
    ),
    optional("expires_at", Time, "When the rule ends."),
    optional("severity", Anything, NO_EFFECT),
    optional("category", Anything, NO_EFFECT),
    optional("source", Anything, "Where a distilled rule came from."),
    optional("expires_after", Anything, "Not supported: only `expires_at` ends a rule."),
    optional("rewrite", Anything, "Not supported."),
    optional("active_when", Anything, SKIPS),
    optional("forbids_after", Anything, SKIPS),
    optional("requires_prior", Anything, SKIPS),
    optional("tool_externality", Anything, SKIPS),
]);

pub const MODIFICATION: Shape = Record(&[
    optional("action", ACTION, "In place of the rule's own."),
    optional("enabled", Flag, "In place of the rule's own."),
    optional("severity", Anything, NO_EFFECT),
    optional("note", Anything, NO_EFFECT),
]);

/// Without its condition a rule would stop calls that its author meant to pass.
const CONDITIONS: [&str; 4] =
    ["active_when", "forbids_after", "requires_prior", "tool_externality"];

/// The rules in `settings`, the distilled ones as their overrides leave them.
pub fn rules(
    project: &Project,
    settings: &[Setting],
    problems: &mut Vec<Problem>,
) -> Vec<CustomRule> {
    let overrides =
        |id| settings.iter().find(|s| s.key.id == id).map_or(&Value::Null, |s| &s.value);
    let mut rules = Vec::new();
    for setting in settings.iter().filter(|setting| setting.key.name() == "rules") {
        let Source::File(file) = setting.source else { continue };
        let mut notes = Notes { source: project.display(&file.path(project)), problems };
        for entry in items(&setting.value) {
            let Ok(mut rule) = CustomRule::deserialize(entry) else { continue };
            let mut action = &entry["action"];
            if setting.key.id == "distilled.rules" {
                let lists = |id, name: &Value| texts(overrides(id)).any(|listed| name == listed);
                if lists("overrides.removed_rule_ids", &entry["id"])
                    || lists("overrides.removed_groups", &entry["source"]["group_id"])
                {
                    continue;
                }
                let change = &overrides("overrides.modifications")[&rule.id];
                action = change.get("action").unwrap_or(action);
                rule.enabled = change["enabled"].as_bool().unwrap_or(rule.enabled)
                    && !lists("overrides.disabled_rule_ids", &entry["id"]);
            }
            rule.file = file.name();
            rule.verdict = match action.as_str() {
                Some("block") => Verdict::Deny,
                Some("ask" | "soft_block") => Verdict::Ask,
                _ => Verdict::Warn,
            };
            rule.is_supported = is_supported(&rule, entry, action, &mut notes);
            rules.push(rule);
        }
    }
    rules
}

/// Names each part of the rule that is not honoured, and says whether the rest can be.
fn is_supported(rule: &CustomRule, entry: &Value, action: &Value, notes: &mut Notes) -> bool {
    let mut note = |message: String| {
        if rule.enabled {
            notes.add(Severity::Unsupported, format_args!("rule {}", rule.id), message);
        }
    };
    let is_set =
        |name: &&str| entry.get(name).is_some_and(|value| value.as_array() != Some(&vec![]));
    let mut obstacles: Vec<_> = CONDITIONS.into_iter().filter(is_set).collect();
    obstacles.extend((action == "rewrite").then_some("action: rewrite"));
    obstacles.extend((entry["trigger"] == "PostToolUse").then_some("trigger: PostToolUse"));
    for obstacle in &obstacles {
        note(format!("`{obstacle}` is not supported; the rule is skipped"));
    }
    if obstacles.is_empty() && entry["trigger"] == "both" {
        note("`trigger: both` is half supported; the rule applies only before a call".into());
    }
    if obstacles.is_empty() && is_set(&"expires_after") && rule.expires_at.is_none() {
        note(
            "`expires_after` is not supported; the rule applies until you set `expires_at`".into(),
        );
    }
    obstacles.is_empty()
}
