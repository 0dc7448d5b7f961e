//! Clients with command hooks, whose rows were measured on the real programs.

use interlinked_model::EventKind::*;
use serde_json::json;

use super::{
    AT_TOP, IN_HOME, IN_PROJECT, PLAIN, UNDER_HOOKS, VERSIONED, failing_closed, handler, hook,
};
use crate::wrapper::Quirk;
use crate::{
    Block, Choice, Client, Context, Door, Entrance, File, Format, Guest, Refusal, Scope, fields,
};

pub static CLAUDE: Client = Client {
    id: "claude-code",
    short_name: "claude",
    title: "Claude Code",
    program: "claude",
    measured_on: Some("2.1.328"),
    folder: ".claude",
    user_folder: ".claude",
    moved_by: &[("CLAUDE_CONFIG_DIR", ".claude")],
    files: &[
        File::new(".claude/settings.local.json", &[Scope::Local], UNDER_HOOKS),
        File::new(".claude/settings.json", &[Scope::Project], UNDER_HOOKS),
        File::new(".claude/settings.json", IN_HOME, UNDER_HOOKS),
    ],
    element: |hook, command| {
        let handler = failing_closed(handler(hook, command), hook, "onFailure", "block");
        json!({ "hooks": [handler] })
    },
    reads_bom: true,
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    read_tools: "Read|Glob|Grep|LS|NotebookRead",
    can_ask: true,
    door: Door { steers_compaction: true, ..Door::USUAL },
    repeats_stop_reason: true,
    aside_key: Some("systemMessage"),
    hooks: &[
        hook("PreToolUse", BeforeTool).with_context(),
        hook("PermissionRequest", PermissionRequest),
        hook("WorktreeCreate", WorktreeCreate),
        hook("PostToolUse", AfterTool).with_context(),
        hook("PostToolUseFailure", ToolFailed).with_context(),
        hook("PostToolBatch", AfterBatch).with_context(),
        hook("UserPromptSubmit", Prompt).with_context(),
        hook("SessionStart", SessionStart).with_context().watching(),
        hook("SessionEnd", SessionEnd).brief(),
        hook("Stop", Stop),
        hook("SubagentStart", SubagentStart),
        hook("SubagentStop", SubagentStop),
        hook("PreCompact", BeforeCompact),
        hook("PostCompact", AfterCompact),
        hook("Notification", Notification),
        hook("CwdChanged", Other).watching(),
        hook("FileChanged", Other).watching(),
    ],
    ..PLAIN
};

/// Runs the call on "ask", and has no fail-closed setting.
pub static CODEX: Client = Client {
    id: "codex",
    short_name: "codex",
    title: "Codex",
    program: "codex",
    measured_on: Some("0.169.0"),
    folder: ".codex",
    user_folder: ".codex",
    moved_by: &[("CODEX_HOME", ".codex")],
    files: &[
        File::new(".codex/hooks.json", IN_PROJECT, UNDER_HOOKS),
        File::new(".codex/hooks.json", IN_HOME, UNDER_HOOKS),
    ],
    strict_keys: Some(&["description", "hooks"]),
    read_tools: "view_image|read_file|list_dir|grep_files",
    door: Door { counts_bytes: true, ..Door::USUAL },
    hooks: &[
        hook("PreToolUse", BeforeTool).with_context(),
        hook("PermissionRequest", PermissionRequest),
        hook("PostToolUse", AfterTool).with_context(),
        hook("UserPromptSubmit", Prompt).with_context(),
        hook("SessionStart", SessionStart).with_context(),
        hook("SessionEnd", SessionEnd).brief(),
        hook("Stop", Stop),
        hook("SubagentStart", SubagentStart),
        hook("SubagentStop", SubagentStop),
        hook("PreCompact", BeforeCompact),
        hook("PostCompact", AfterCompact),
        hook("Interrupt", Interrupt).brief(),
    ],
    ..PLAIN
};

/// A headless run hangs on "ask". `PreCompress` fires before every request, so it is left out.
pub static GEMINI: Client = Client {
    id: "gemini-cli",
    short_name: "gemini",
    title: "Gemini CLI",
    program: "gemini",
    measured_on: Some("0.61.0"),
    folder: ".gemini",
    user_folder: ".gemini",
    moved_by: &[("GEMINI_CLI_HOME", "")],
    files: &[
        File::new(".gemini/settings.json", IN_PROJECT, UNDER_HOOKS),
        File::new(".gemini/settings.json", IN_HOME, UNDER_HOOKS),
    ],
    element: |hook, command| {
        let timeout = hook.timeout_seconds * 1000;
        json!({ "hooks": [
            { "type": "command", "name": "interlinked", "command": command, "timeout": timeout }
        ] })
    },
    reads_comments: true,
    quirks: &[Quirk::ExpandsDefaults, Quirk::ExpandsInQuotes],
    fields: &fields::GEMINI,
    mcp_name: ("mcp_", "_"),
    shell_tool: "run_shell_command",
    read_tools: "read_file|read_many_files|list_directory|glob|grep_search",
    refusal: Refusal::Decision("deny"),
    hooks: &[
        hook("BeforeTool", BeforeTool),
        hook("AfterTool", AfterTool).with_context(),
        hook("BeforeAgent", Prompt).with_context(),
        hook("SessionStart", SessionStart).with_context(),
        hook("SessionEnd", SessionEnd).brief(),
        hook("AfterAgent", Stop),
        hook("Notification", Notification),
    ],
    ..PLAIN
};

/// Its `permissionRequest` follows nearly every call, also when nobody is asked.
pub static COPILOT: Client = Client {
    id: "copilot-cli",
    short_name: "copilot",
    title: "GitHub Copilot CLI",
    program: "copilot",
    measured_on: Some("1.0.102"),
    folder: ".github/hooks",
    user_folder: ".copilot",
    moved_by: &[("COPILOT_HOME", ".copilot")],
    files: &[
        File::new(".github/hooks/interlinked.json", IN_PROJECT, VERSIONED),
        File::new(".github/hooks/hooks.json", IN_PROJECT, VERSIONED).when(Choice::Former),
        File::new(".copilot/hooks/interlinked.json", IN_HOME, VERSIONED),
    ],
    element: |hook, line| json!({ "type": "command", "bash": line, "timeoutSec": hook.timeout_seconds }),
    guest: Some(Guest::Variable("COPILOT_CLI", Some("timestamp"))),
    fields: &fields::COPILOT,
    mcp_name: ("", "-"),
    shell_tool: "bash",
    read_tools: "view|glob|grep|rg",
    refusal: Refusal::Flat,
    can_ask: true,
    context: Context::Key("additionalContext"),
    hooks: &[
        hook("preToolUse", BeforeTool).with_context(),
        hook("postToolUse", AfterTool).with_context(),
        hook("postToolUseFailure", ToolFailed),
        hook("userPromptSubmitted", Prompt).with_context(),
        hook("sessionStart", SessionStart).with_context(),
        hook("sessionEnd", SessionEnd).brief(),
        hook("agentStop", Stop),
        hook("subagentStart", SubagentStart),
        hook("subagentStop", SubagentStop),
        hook("preCompact", BeforeCompact),
        hook("notification", Notification),
    ],
    spare_hooks: &[hook("permissionRequest", PermissionRequest)],
    ..PLAIN
};

/// Runs the call on "ask", and lets an earlier hook's "allow" beat any deny but exit status 2.
/// An event in `hooks.json` switches off the same event in `settings.json`.
pub static DROID: Client = Client {
    id: "factory-droid",
    short_name: "droid",
    title: "Factory Droid",
    program: "droid",
    measured_on: Some("0.215.0"),
    folder: ".factory",
    user_folder: ".factory",
    moved_by: &[("FACTORY_HOME_OVERRIDE", "")],
    files: &[
        File::new(".factory/hooks.json", IN_PROJECT, AT_TOP),
        File::new(".factory/settings.json", IN_PROJECT, UNDER_HOOKS).when(Choice::Overridden),
        File::new(".factory/hooks.json", IN_HOME, AT_TOP),
        File::new(".factory/settings.json", IN_HOME, UNDER_HOOKS).when(Choice::Overridden),
    ],
    reads_comments: true,
    mcp_name: ("", "___"),
    shell_tool: "Execute",
    read_tools: "Read|LS|Glob|Grep",
    refusal: Refusal::Status,
    may_skip_prompts: true,
    door: Door { block: Some(Block::Status), ..Door::USUAL },
    hooks: &[
        hook("PreToolUse", BeforeTool),
        hook("PostToolUse", AfterTool).with_context(),
        hook("UserPromptSubmit", Prompt),
        hook("SessionStart", SessionStart).with_context(),
        hook("SessionEnd", SessionEnd).brief(),
        hook("Stop", Stop),
        hook("SubagentStop", SubagentStop),
        hook("PreCompact", BeforeCompact),
        hook("Notification", Notification),
    ],
    ..PLAIN
};

/// Runs the call on "ask" under `--always-approve`.
pub static GROK: Client = Client {
    id: "grok-build",
    short_name: "grok",
    title: "Grok Build",
    program: "grok",
    measured_on: Some("1.0.41"),
    folder: ".grok",
    user_folder: ".grok",
    moved_by: &[("GROK_HOME", ".grok")],
    files: &[
        File::new(".grok/hooks/interlinked.json", IN_PROJECT, UNDER_HOOKS),
        File::new(".grok/hooks/interlinked.json", IN_HOME, UNDER_HOOKS),
    ],
    quirks: &[Quirk::ExpandsInQuotes, Quirk::RepeatsFields],
    guest: Some(Guest::Field("hookEventName")),
    fields: &fields::GROK,
    mcp_name: ("", "__"),
    shell_tool: "run_terminal_command",
    read_tools: "read_file|list_dir|grep",
    door: Door::new(Entrance::Rules(".grok/rules"), Some(Block::Status)),
    hooks: &[
        hook("PreToolUse", BeforeTool).with_context(),
        hook("PostToolUse", AfterTool).with_context(),
        hook("PostToolUseFailure", ToolFailed),
        hook("UserPromptSubmit", Prompt),
        hook("SessionStart", SessionStart),
        hook("SessionEnd", SessionEnd).brief(),
        hook("Stop", Stop),
        hook("StopCancelled", Interrupt).brief(),
        hook("SubagentStart", SubagentStart),
        hook("SubagentStop", SubagentStop),
        hook("PreCompact", BeforeCompact),
        hook("PostCompact", AfterCompact),
        hook("Notification", Notification),
    ],
    ..PLAIN
};

/// Has no "ask". One unknown key or event in any entry drops every hook in the file.
pub static KIMI: Client = Client {
    id: "kimi-code",
    short_name: "kimi",
    title: "Kimi Code",
    program: "kimi",
    measured_on: Some("2.1.0"),
    folder: ".kimi-code",
    user_folder: ".kimi-code",
    moved_by: &[("KIMI_CODE_HOME", ".kimi-code")],
    files: &[File::new(".kimi-code/config.toml", IN_HOME, Format::Toml)],
    element: |hook, line| json!({ "event": hook.event, "command": line, "timeout": hook.timeout_seconds }),
    fields: &fields::KIMI,
    read_tools: "Read|ReadMediaFile|Glob|Grep",
    echoes_refusals: true,
    context: Context::Key("message"),
    door: Door::new(Entrance::Always(Prompt), Some(Block::Status)),
    resume: Some(Block::Status),
    hooks: &[
        hook("PreToolUse", BeforeTool),
        hook("PostToolUse", AfterTool),
        hook("PostToolUseFailure", ToolFailed),
        hook("UserPromptSubmit", Prompt).with_context(),
        hook("SessionStart", SessionStart),
        hook("SessionEnd", SessionEnd).brief(),
        hook("Stop", Stop),
        hook("Interrupt", Interrupt).brief(),
        hook("PreCompact", BeforeCompact),
        hook("PostCompact", AfterCompact),
    ],
    ..PLAIN
};
