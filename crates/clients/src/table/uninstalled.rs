//! Callers for which `enable` installs nothing.

use interlinked_model::EventKind::{self, *};
use serde_json::json;

use super::{PLAIN, failing_closed, handler, hook};
use crate::{Client, Context, Hook, Refusal, fields};

/// Our own contract, for any program that runs an agent. It is never told to ask, since nothing
/// says that it would.
pub static GENERIC: Client = Client {
    id: "generic",
    short_name: "generic",
    title: "An application",
    fields: &fields::GENERIC,
    shell_tool: "shell",
    refusal: Refusal::Decision("deny"),
    context: Context::Key("context"),
    aside_key: Some("notice"),
    may_skip_prompts: true,
    hooks: &[
        answered("before_tool", BeforeTool).with_context(),
        answered("after_tool", AfterTool).with_context(),
        answered("prompt", Prompt).with_context(),
        answered("session_start", SessionStart).with_context(),
        answered("session_end", SessionEnd),
        answered("stop", Stop),
    ],
    ..PLAIN
};

/// A plugin's hooks, in Claude Code's format. Reported of Claude Desktop 1.49585.0, not measured.
pub static COWORK: Client = Client {
    id: "cowork",
    short_name: "cowork",
    title: "Claude Cowork",
    element: |hook, command| {
        let handler = failing_closed(handler(hook, command), hook, "onFailure", "block");
        json!({ "matcher": "*", "hooks": [handler] })
    },
    can_ask: true,
    hooks: &[
        launched("PreToolUse", BeforeTool).with_context(),
        launched("PostToolUse", AfterTool),
        launched("PostToolUseFailure", ToolFailed),
        launched("SessionStart", SessionStart),
        launched("SessionEnd", SessionEnd),
        launched("Stop", Stop),
    ],
    ..PLAIN
};

/// Silence could be that of an empty file.
const fn answered(event: &'static str, kind: EventKind) -> Hook {
    hook(event, kind).passing_with("{}")
}

/// The plugin's launcher gives up after 12 seconds.
const fn launched(event: &'static str, kind: EventKind) -> Hook {
    Hook { timeout_seconds: 15, ..hook(event, kind) }
}
