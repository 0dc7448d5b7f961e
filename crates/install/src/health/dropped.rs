//! Why a client would ignore a settings file that we can read, and every hook in it.
//!
//! Measured on the releases in the table of clients. Claude Code also drops the file over any
//! setting that its schema rejects; of those, only `permissions` and `PreToolUse` are checked.

use std::path::Path;

use interlinked_clients::{CLAUDE, CODEX, Client, DROID, Format, GROK};
use interlinked_model::EventKind;
use interlinked_model::text::is_listed;
use interlinked_project::json;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;
use serde_json::Value;

use crate::settings::has_comment;
use crate::survey::{self, elements};

const HANDLER_TYPES: &str = "agent command http mcp_tool prompt";
const KIMI_KEYS: &str = "command event matcher timeout";
const KIMI_EVENTS: &str = "Interrupt Notification PermissionRequest PermissionResult PostCompact \
    PostToolUse PostToolUseFailure PreCompact PreToolUse SessionEnd SessionHeartbeat SessionStart \
    Stop StopFailure SubagentStart SubagentStop TaskStarted TurnStarted UserPromptQueued \
    UserPromptSubmit";

/// The reason, as what the file has: "a comment".
pub fn reason(client: &Client, format: Format, path: &Path, bytes: &[u8]) -> Option<String> {
    let settings = survey::parse(path, bytes).ok()?;
    match format {
        Format::Json { under, .. } => {
            syntax(client, path, bytes).or_else(|| content(client, &settings, under))
        }
        Format::Toml => kimi(&settings),
        Format::Bridge(_) => None,
    }
}

fn syntax(client: &Client, path: &Path, bytes: &[u8]) -> Option<String> {
    let (bom, text) = json::decode(path, bytes).ok()?;
    let tree = CstRootNode::parse(text, &json::SYNTAX).ok()?.into();
    let no_trailing_commas = ParseOptions { allow_trailing_commas: false, ..json::SYNTAX };
    if !bom.is_empty() && !client.reads_bom {
        Some("a byte-order mark".into())
    } else if !client.reads_comments && has_comment(&tree) {
        Some("a comment".into())
    } else if let Err(error) = CstRootNode::parse(text, &no_trailing_commas) {
        Some(format!("a trailing comma in line {}", error.line_display()))
    } else if client.strict_keys.is_some() && !json::repeats(bytes).is_empty() {
        Some("a repeated key".into())
    } else {
        let error = serde_json::from_str::<Value>(text).err().filter(|_| !client.reads_comments)?;
        Some(format!("a syntax error ({error})"))
    }
}

fn content(client: &Client, settings: &Value, under: Option<&str>) -> Option<String> {
    if let Some(known) = client.strict_keys {
        if let Some(key) = settings.as_object()?.keys().find(|key| !known.contains(&key.as_str())) {
            return Some(format!("the unknown key `{key}`"));
        }
        if !optional(&settings["description"], Value::is_string) {
            return Some("an invalid `description`".into());
        }
    }
    let is_claude = *client == CLAUDE;
    if is_claude && !optional(&settings["permissions"], Value::is_object) {
        return Some("an invalid `permissions`".into());
    }
    let checks_all = [&CODEX, &DROID, &GROK].contains(&client);
    let is_valid = |group: &Value| is_group(group) && (!is_claude || group["hooks"].is_array());
    let events = under.map_or(settings, |name| &settings[name]);
    let hooks = client.hooks.iter();
    let mut fatal = hooks.filter(|h| checks_all || is_claude && h.kind == EventKind::BeforeTool);
    let hook = fatal.find(|hook| !elements(&events[hook.event]).iter().all(is_valid))?;
    Some(format!("an invalid entry under `{}`", hook.event))
}

/// Kimi Code's is the one TOML file.
fn kimi(settings: &Value) -> Option<String> {
    let problem = |event: &str, entry: &Value| {
        let is_timeout = |value: &Value| value.as_u64().is_some_and(|n| (1..=600).contains(&n));
        if !is_listed(KIMI_EVENTS, event) {
            Some(format!("a hook for the unknown event {event:?}"))
        } else if let Some(key) = entry.as_object()?.keys().find(|k| !is_listed(KIMI_KEYS, k)) {
            Some(format!("a hook with the unknown key `{key}`"))
        } else if entry["command"].as_str().is_none_or(str::is_empty) {
            Some(format!("a {event} hook with no command"))
        } else {
            let is_bad = entry.get("timeout").is_some_and(|timeout| !is_timeout(timeout));
            is_bad.then(|| format!("a {event} hook whose timeout is not 1 to 600"))
        }
    };
    let mut events = settings["hooks"].as_object()?.iter();
    events.find_map(|(event, list)| elements(list).iter().find_map(|entry| problem(event, entry)))
}

fn is_group(group: &Value) -> bool {
    let is_handler = |handler: &Value| {
        handler["type"].as_str().is_some_and(|kind| is_listed(HANDLER_TYPES, kind))
            && (handler["type"] != "command" || handler["command"].is_string())
            && optional(&handler["timeout"], Value::is_number)
    };
    group.is_object()
        && optional(&group["matcher"], Value::is_string)
        && optional(&group["hooks"], Value::is_array)
        && elements(&group["hooks"]).iter().all(is_handler)
}

fn optional(value: &Value, test: fn(&Value) -> bool) -> bool {
    value.is_null() || test(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_client_drops_what_it_was_seen_to_drop() {
        for (text, claude, codex) in [
            (r#"{"hooks":{"Later":5}}"#, false, false),
            ("\u{feff}{}", false, true),
            ("{} // note", true, true),
            (r#"{"hooks":{},}"#, true, true),
            (r#"{"hooks":{},"hooks":{}}"#, false, true),
            (r#"{"$schema":"x"}"#, false, true),
            (r#"{"permissions":5}"#, true, true),
            (r#"{"hooks":{"PreToolUse":[{"hooks":[{"type":"new"}]}]}}"#, true, true),
            (r#"{"hooks":{"PreToolUse":[{"matcher":"Bash"}]}}"#, true, false),
            (r#"{"hooks":{"Stop":[{"hooks":[{"type":"command"}]}]}}"#, false, true),
        ] {
            let format = Format::Json { under: Some("hooks"), is_versioned: false };
            let drops = |client| reason(client, format, Path::new("x"), text.as_bytes()).is_some();
            assert_eq!((drops(&CLAUDE), drops(&CODEX)), (claude, codex), "{text}");
        }
    }
}
