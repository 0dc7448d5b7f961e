//! Why a client would ignore a settings file that we can read, and every hook in it.
//!
//! Measured on Claude Code 2.1.328 and Codex 0.169.0. Claude Code also drops the file over any
//! setting that its schema rejects; of those, only `permissions` and `PreToolUse` are checked.

use std::collections::BTreeSet;
use std::path::Path;

use interlinked_clients::{CLAUDE, CODEX, Client};
use interlinked_model::EventKind;
use interlinked_project::json;
use jsonc_parser::cst::{CstNode, CstRootNode};
use serde_json::Value;

use crate::settings::{any_node, has_comment};
use crate::survey::elements;

const HANDLER_TYPES: &[&str] = &["agent", "command", "http", "mcp_tool", "prompt"];

/// The reason, as what the file has: "a comment".
pub fn reason(client: &Client, path: &Path, bytes: &[u8]) -> Option<String> {
    let (bom, text) = json::decode(path, bytes).ok()?;
    let tree = CstRootNode::parse(text, &json::SYNTAX).ok()?.into();
    if !bom.is_empty() && !client.reads_bom {
        return Some("a byte-order mark".into());
    }
    if client.reads_comments {
        return None;
    }
    if has_comment(&tree) {
        return Some("a comment".into());
    }
    let settings: Value = match serde_json::from_str(text) {
        Ok(settings) => settings,
        Err(error) => return Some(format!("a syntax error ({error})")),
    };
    if ![&CLAUDE, &CODEX].contains(&client) {
        return None;
    }
    if let Some(known) = client.strict_keys {
        if let Some(key) = settings.as_object()?.keys().find(|key| !known.contains(&key.as_str())) {
            return Some(format!("the unknown key `{key}`"));
        }
        if any_node(&tree, &repeats_a_key) {
            return Some("a repeated key".into());
        }
        if !optional(&settings["description"], Value::is_string) {
            return Some("an invalid `description`".into());
        }
    }
    if !optional(&settings["permissions"], Value::is_object) {
        return Some("an invalid `permissions`".into());
    }
    let is_strict = client.strict_keys.is_some();
    let is_valid = |group: &Value| is_group(group) && (is_strict || group["hooks"].is_array());
    let mut fatal = client.hooks.iter().filter(|h| is_strict || h.kind == EventKind::BeforeTool);
    let hook = fatal.find(|hook| !elements(&settings["hooks"][hook.event]).iter().all(is_valid))?;
    Some(format!("an invalid entry under `hooks.{}`", hook.event))
}

fn repeats_a_key(node: &CstNode) -> bool {
    let mut seen = BTreeSet::new();
    let members = node.as_object().map(|object| object.properties()).unwrap_or_default();
    members.iter().any(|member| !seen.insert(member.decoded_name()))
}

fn is_group(group: &Value) -> bool {
    let is_handler = |handler: &Value| {
        handler["type"].as_str().is_some_and(|kind| HANDLER_TYPES.contains(&kind))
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
            let drops = |client| reason(client, Path::new("x"), text.as_bytes()).is_some();
            assert_eq!((drops(&CLAUDE), drops(&CODEX)), (claude, codex), "{text}");
        }
    }
}
