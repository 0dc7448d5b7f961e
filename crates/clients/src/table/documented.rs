//! Clients whose rows rest on their documents and on other people's reports. None is trusted
//! with an "ask".

use interlinked_model::EventKind::*;
use serde_json::json;

use super::{
    AT_TOP, IN_HOME, IN_PROJECT, PLAIN, UNDER_HOOKS, VERSIONED, failing_closed, handler, hook,
};
use crate::wrapper::Quirk;
use crate::{Block, Choice, Client, Context, Door, Entrance, File, Format, Guest, Refusal, fields};

/// Cursor has no way to abstain, and under `failClosed` it takes silence for a failure.
const PERMITTED: &str = r#"{"permission":"allow"}"#;

/// `preToolUse` sees every tool, those that have an event of their own too.
pub static CURSOR: Client = Client {
    id: "cursor",
    short_name: "cursor",
    title: "Cursor",
    program: "cursor-agent",
    folder: ".cursor",
    user_folder: ".cursor",
    files: &[
        File::new(".cursor/hooks.json", IN_PROJECT, VERSIONED),
        File::new(".cursor/hooks.json", IN_HOME, VERSIONED),
    ],
    element: |hook, command| {
        let handler = json!({ "command": command, "timeout": hook.timeout_seconds });
        failing_closed(handler, hook, "failClosed", true)
    },
    project_variable: Some("CURSOR_PROJECT_DIR"),
    guest: Some(Guest::Field("cursor_version")),
    fields: &fields::CURSOR,
    mcp_name: ("MCP", ":"),
    shell_tool: "Shell",
    read_tools: "Read|Grep|Glob",
    refusal: Refusal::Permission,
    echoes_refusals: true,
    context: Context::Key("additional_context"),
    may_skip_prompts: true,
    door: Door { block: Some(Block::Discontinue), ..Door::USUAL },
    resume: Some(Block::FollowUp),
    hooks: &[
        hook("preToolUse", BeforeTool).passing_with(PERMITTED),
        hook("postToolUse", AfterTool).with_context(),
        hook("postToolUseFailure", ToolFailed).with_context(),
        hook("beforeSubmitPrompt", Prompt).passing_with(r#"{"continue":true}"#),
        hook("sessionStart", SessionStart).with_context(),
        hook("sessionEnd", SessionEnd).brief(),
        hook("stop", Stop),
        hook("subagentStop", SubagentStop),
        hook("preCompact", BeforeCompact),
    ],
    spare_hooks: &[
        hook("beforeShellExecution", BeforeTool).about("Shell").passing_with(PERMITTED),
        hook("beforeReadFile", BeforeTool).about("Read").passing_with(PERMITTED),
        hook("beforeMCPExecution", BeforeTool).passing_with(PERMITTED),
    ],
    ..PLAIN
};

/// From the source of 0.90.0, which has this one event, and fires none for a subagent's calls.
pub static CRUSH: Client = Client {
    id: "crush",
    short_name: "crush",
    title: "Crush",
    program: "crush",
    folder: ".crush",
    user_folder: ".config/crush",
    moved_by: &[("CRUSH_GLOBAL_CONFIG", ".config/crush"), ("XDG_CONFIG_HOME", ".config")],
    files: &[
        File::new("crush.json", IN_PROJECT, UNDER_HOOKS),
        File::new(".config/crush/crush.json", IN_HOME, UNDER_HOOKS),
    ],
    element: |hook, line| json!({ "name": "interlinked", "command": line, "timeout": hook.timeout_seconds }),
    quirks: &[Quirk::PlainCd],
    fields: &fields::CRUSH,
    mcp_name: ("mcp_", "_"),
    shell_tool: "bash",
    read_tools: "view|ls|glob|grep",
    refusal: Refusal::Decision("deny"),
    context: Context::Key("context"),
    may_skip_prompts: true,
    door: Door::new(Entrance::Once(BeforeTool), None),
    resume: None,
    hooks: &[hook("PreToolUse", BeforeTool).with_context()],
    ..PLAIN
};

/// Cascade, which the desktop app had until 3.9.19. It never reads a hook's output.
pub static WINDSURF: Client = Client {
    id: "windsurf",
    short_name: "windsurf",
    title: "Windsurf",
    program: "windsurf",
    successor: Some(&DEVIN),
    folder: ".windsurf",
    user_folder: ".codeium/windsurf",
    files: &[
        File::new(".windsurf/hooks.json", IN_PROJECT, UNDER_HOOKS),
        File::new(".devin/hooks.json", IN_PROJECT, UNDER_HOOKS).when(Choice::Overriding),
        File::new(".codeium/windsurf/hooks.json", IN_HOME, UNDER_HOOKS),
    ],
    element: |hook, command| json!({ "command": command, "show_output": hook.kind.gates() }),
    fields: &fields::WINDSURF,
    shell_tool: "run_command",
    read_tools: "read_code",
    refusal: Refusal::Status,
    door: Door::new(Entrance::Closed, Some(Block::Status)),
    resume: None,
    hooks: &[
        hook("pre_run_command", BeforeTool).about("run_command"),
        hook("pre_write_code", BeforeTool).about("write_code"),
        hook("pre_read_code", BeforeTool).about("read_code"),
        hook("pre_mcp_tool_use", BeforeTool).about("mcp_tool_use"),
        hook("post_run_command", AfterTool).about("run_command"),
        hook("post_write_code", AfterTool).about("write_code"),
        hook("post_read_code", AfterTool).about("read_code"),
        hook("post_mcp_tool_use", AfterTool).about("mcp_tool_use"),
        hook("pre_user_prompt", Prompt),
        hook("post_cascade_response", Stop),
    ],
    ..PLAIN
};

/// Devin Local and Devin CLI, which share their hooks.
pub static DEVIN: Client = Client {
    id: "devin",
    short_name: "devin",
    title: "Devin",
    program: "devin",
    folder: ".devin",
    user_folder: ".config/devin",
    files: &[
        File::new(".devin/hooks.v1.json", IN_PROJECT, AT_TOP),
        File::new(".config/devin/config.json", IN_HOME, UNDER_HOOKS),
    ],
    reads_comments: true,
    project_variable: Some("DEVIN_PROJECT_DIR"),
    guest: Some(Guest::Variable("DEVIN_PROJECT_DIR", None)),
    fields: &fields::DEVIN,
    shell_tool: "exec",
    read_tools: "read|notebook_read|grep|glob",
    refusal: Refusal::Decision("block"),
    hooks: &[
        hook("PreToolUse", BeforeTool),
        hook("PostToolUse", AfterTool).with_context(),
        hook("UserPromptSubmit", Prompt).with_context(),
        hook("SessionStart", SessionStart).with_context(),
        hook("SessionEnd", SessionEnd).brief(),
        hook("Stop", Stop),
    ],
    ..PLAIN
};

/// The top-level key is a name of the hook's own choosing.
const UNDER_OUR_NAME: Format = Format::Json { under: Some("interlinked"), is_versioned: false };

/// Takes `{}` before a tool for a deny. `PreInvocation`, which comes before each request to the
/// model, is only there to carry context.
pub static ANTIGRAVITY: Client = Client {
    id: "antigravity",
    short_name: "antigravity",
    title: "Antigravity",
    program: "agy",
    folder: ".agents/hooks.json",
    user_folder: ".gemini/antigravity",
    files: &[
        File::new(".agents/hooks.json", IN_PROJECT, UNDER_OUR_NAME),
        File::new(".gemini/config/hooks.json", IN_HOME, UNDER_OUR_NAME),
    ],
    element: |hook, command| match hook.kind {
        BeforeTool | AfterTool => json!({ "matcher": "*", "hooks": [handler(hook, command)] }),
        _ => handler(hook, command),
    },
    quirks: &[Quirk::OnlyStatusZero],
    fields: &fields::ANTIGRAVITY,
    shell_tool: "run_command",
    read_tools: "view_file|list_dir|find_by_name|grep_search",
    refusal: Refusal::Decision("deny"),
    context: Context::Steps,
    may_skip_prompts: true,
    door: Door::new(Entrance::Always(Other), None),
    resume: Some(Block::Continue),
    hooks: &[
        hook("PreToolUse", BeforeTool),
        hook("PostToolUse", AfterTool).passing_with("{}"),
        hook("PreInvocation", Other).with_context(),
        hook("SessionStart", SessionStart).with_context(),
        hook("Stop", Stop),
    ],
    ..PLAIN
};
