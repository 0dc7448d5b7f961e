//! The rows of the table. Each says how its client differs from [`PLAIN`].

mod bridged;
mod documented;
mod measured;
mod uninstalled;

pub use bridged::{OPENCODE, PI};
pub use documented::{ANTIGRAVITY, CRUSH, CURSOR, DEVIN, WINDSURF};
pub use measured::{CLAUDE, CODEX, COPILOT, DROID, GEMINI, GROK, KIMI};
use serde_json::{Value, json};
pub use uninstalled::{COWORK, GENERIC};

use crate::{Block, Client, Context, Door, Format, Hook, Refusal, Scope, fields};

/// Those that `enable` can install hooks for.
pub static CLIENTS: &[&Client] = &[
    &CLAUDE,
    &CODEX,
    &GEMINI,
    &COPILOT,
    &CURSOR,
    &OPENCODE,
    &PI,
    &DROID,
    &GROK,
    &KIMI,
    &CRUSH,
    &WINDSURF,
    &DEVIN,
    &ANTIGRAVITY,
];

/// What most clients have copied from Claude Code, less its "ask".
const PLAIN: Client = Client {
    id: "",
    short_name: "",
    title: "",
    program: "",
    measured_on: None,
    successor: None,
    folder: "",
    user_folder: "",
    moved_by: &[],
    files: &[],
    element: group,
    reads_bom: false,
    reads_comments: false,
    strict_keys: None,
    project_variable: None,
    quirks: &[],
    guest: None,
    fields: &fields::CLAUDE,
    mcp_name: ("mcp__", "__"),
    own_tools: None,
    shell_tool: "Bash",
    read_tools: "",
    refusal: Refusal::Envelope,
    can_ask: false,
    echoes_refusals: false,
    context: Context::Envelope,
    context_limit: 10_000,
    door: Door::USUAL,
    resume: Some(Block::Decision),
    repeats_stop_reason: false,
    aside_key: None,
    may_skip_prompts: false,
    hooks: &[],
    spare_hooks: &[],
};

const IN_PROJECT: &[Scope] = &[Scope::Local, Scope::Project];
const IN_HOME: &[Scope] = &[Scope::User];

const UNDER_HOOKS: Format = Format::Json { under: Some("hooks"), is_versioned: false };
const VERSIONED: Format = Format::Json { under: Some("hooks"), is_versioned: true };
const AT_TOP: Format = Format::Json { under: None, is_versioned: false };

const fn hook(event: &'static str, kind: interlinked_model::EventKind) -> Hook {
    Hook::new(event, kind)
}

fn handler(hook: &Hook, command: String) -> Value {
    json!({ "type": "command", "command": command, "timeout": hook.timeout_seconds })
}

fn group(hook: &Hook, command: String) -> Value {
    json!({ "hooks": [handler(hook, command)] })
}

/// `handler` with the setting that makes the client itself stop a call when the hook fails.
fn failing_closed(mut handler: Value, hook: &Hook, key: &str, value: impl Into<Value>) -> Value {
    if hook.kind.gates() {
        handler[key] = value.into();
    }
    handler
}
