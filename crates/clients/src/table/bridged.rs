//! Clients that load plugins instead of running commands. The answers are our own bridges'.

use interlinked_model::EventKind::*;

use super::{IN_HOME, IN_PROJECT, PLAIN, handler, hook};
use crate::{Client, Context, Door, Entrance, File, Format, Refusal, fields};

const PLUGIN: Format = Format::Bridge(include_str!("../../bridges/opencode.js"));
const EXTENSION: Format = Format::Bridge(include_str!("../../bridges/pi.js"));

/// A plugin has no way to ask the person, and nothing marks the end of a session.
pub static OPENCODE: Client = Client {
    id: "opencode",
    short_name: "opencode",
    title: "OpenCode",
    program: "opencode",
    measured_on: Some("1.18.33"),
    folder: ".opencode",
    user_folder: ".config/opencode",
    moved_by: &[("XDG_CONFIG_HOME", ".config")],
    files: &[
        File::new(".opencode/plugins/interlinked.ts", IN_PROJECT, PLUGIN),
        File::new(".config/opencode/plugins/interlinked.ts", IN_HOME, PLUGIN),
    ],
    element: handler,
    fields: &fields::OPENCODE,
    mcp_name: ("", "_"),
    own_tools: Some("apply_patch bash edit multiedit read write"),
    shell_tool: "bash",
    read_tools: "read|glob|grep|list",
    refusal: Refusal::Decision("deny"),
    resume: None,
    echoes_refusals: true,
    context: Context::Key("context"),
    door: Door { entrance: Entrance::Once(Prompt), ..Door::USUAL },
    hooks: &[
        hook("tool.execute.before", BeforeTool),
        hook("tool.execute.after", AfterTool).with_context(),
        hook("message.part.updated", ToolFailed),
        hook("chat.message", Prompt).with_context(),
        hook("session.created", SessionStart),
        hook("session.idle", Stop),
        hook("session.compacted", AfterCompact),
    ],
    ..PLAIN
};

/// The bridge asks through Pi's own dialog, which says no when nobody is there.
pub static PI: Client = Client {
    id: "pi",
    short_name: "pi",
    title: "Pi",
    program: "pi",
    measured_on: Some("1.10.0"),
    folder: ".pi",
    user_folder: ".pi/agent",
    moved_by: &[("PI_CODING_AGENT_DIR", ".pi/agent")],
    files: &[
        File::new(".pi/extensions/interlinked.js", IN_PROJECT, EXTENSION),
        File::new(".pi/agent/extensions/interlinked.js", IN_HOME, EXTENSION),
    ],
    element: handler,
    fields: &fields::PI,
    own_tools: Some("bash edit powershell read write"),
    shell_tool: "bash",
    read_tools: "read|grep|find|ls",
    refusal: Refusal::Decision("deny"),
    resume: None,
    can_ask: true,
    context: Context::Key("context"),
    hooks: &[
        hook("tool_call", BeforeTool),
        hook("user_bash", BeforeTool).about("bash"),
        hook("tool_result", AfterTool).with_context(),
        hook("input", Prompt).with_context(),
        hook("session_start", SessionStart).with_context(),
        hook("session_shutdown", SessionEnd).brief(),
        hook("agent_settled", Stop),
        hook("session_compact", AfterCompact),
    ],
    ..PLAIN
};
