//! Where each client's payloads keep each fact.

/// Each is a list of places, separated by spaces, of which the first that is filled counts. A
/// slash leads into an object or a list.
#[derive(Debug)]
pub struct Fields {
    /// For a contract of our own, the `version` that each payload must state.
    pub version: Option<u64>,
    pub event: &'static str,
    pub session: &'static str,
    pub subagent: &'static str,
    pub subagent_kind: &'static str,
    pub cwd: &'static str,
    /// The folder that the client has open, where the hook may be started elsewhere.
    pub workspace: &'static str,
    pub model: &'static str,
    pub transcript: &'static str,
    pub text: &'static str,
    pub tool: &'static str,
    pub call_id: &'static str,
    pub input: &'static str,
    /// Says that `input` has been cut short.
    pub is_cut: &'static str,
    pub mcp_server: &'static str,
    /// The shell tool's argument that holds its command.
    pub command: &'static str,
    /// The shell tool's argument that says where it runs.
    pub workdir: &'static str,
    /// Whether file tools take `@name` and `file://` URLs for paths.
    pub has_marked_paths: bool,
    pub output: &'static str,
    /// Filled when a call has failed.
    pub error: &'static str,
    pub duration_ms: &'static str,
}

pub const CLAUDE: Fields = Fields {
    version: None,
    event: "hook_event_name",
    session: "session_id",
    subagent: "agent_id",
    subagent_kind: "agent_type",
    cwd: "cwd",
    workspace: "",
    model: "model",
    transcript: "transcript_path",
    text: "prompt last_assistant_message message source reason trigger",
    tool: "tool_name",
    call_id: "tool_use_id",
    input: "tool_input",
    is_cut: "",
    mcp_server: "",
    command: "command",
    workdir: "",
    has_marked_paths: false,
    output: "tool_response",
    error: "error",
    duration_ms: "duration_ms",
};

pub const GEMINI: Fields = Fields {
    text: "prompt_response prompt message source reason trigger",
    mcp_server: "mcp_context/server_name",
    workdir: "dir_path",
    output: "tool_response/llmContent tool_response",
    error: "tool_response/error",
    ..CLAUDE
};

/// Claude Code's hooks get the names in snake case. A subagent has a session id of its own.
pub const COPILOT: Fields = Fields {
    event: "hookName hook_event_name",
    session: "parentAgentId parent_agent_id sessionId session_id",
    subagent: "agentId agent_id",
    subagent_kind: "agentType agent_type",
    transcript: "transcriptPath transcript_path",
    text: "prompt response message source reason trigger",
    tool: "toolName tool_name",
    input: "toolArgs toolInput tool_input",
    output: "toolResult/textResultForLlm tool_result/text_result_for_llm",
    ..CLAUDE
};

/// A shell's whole result also has its output as a list of numbers, which nothing could redact.
pub const GROK: Fields = Fields {
    session: "session_id sessionId",
    subagent: "subagentId subagentType",
    subagent_kind: "subagentType",
    workspace: "workspaceRoot",
    text: "prompt lastAssistantMessage message source reason trigger",
    tool: "tool_name toolName",
    call_id: "tool_use_id toolUseId",
    input: "tool_input toolInput",
    is_cut: "toolInputTruncated",
    output: "toolResult/output_for_prompt toolResult/FileContent/raw_output toolResult",
    duration_ms: "durationMs",
    ..CLAUDE
};

pub const KIMI: Fields =
    Fields { call_id: "tool_call_id", workdir: "cwd", output: "tool_output", ..CLAUDE };

pub const CURSOR: Fields = Fields {
    session: "conversation_id session_id",
    subagent: "subagent_id",
    subagent_kind: "subagent_type",
    workspace: "workspace_roots/0",
    text: "prompt status reason trigger",
    mcp_server: "mcp_server_name",
    workdir: "working_directory cwd",
    output: "tool_output",
    error: "error_message error",
    duration_ms: "duration",
    ..CLAUDE
};

pub const CRUSH: Fields = Fields { event: "event", workdir: "working_dir", ..CLAUDE };

pub const WINDSURF: Fields = Fields {
    event: "agent_action_name",
    session: "trajectory_id",
    model: "model_name",
    text: "tool_info/user_prompt tool_info/response",
    input: "tool_info",
    command: "command_line",
    workdir: "cwd",
    output: "tool_info/mcp_result",
    ..CLAUDE
};

pub const DEVIN: Fields = Fields { workdir: "workdir", error: "tool_response/error", ..CLAUDE };

pub const ANTIGRAVITY: Fields = Fields {
    session: "conversationId",
    workspace: "workspacePaths/0",
    model: "modelName",
    transcript: "transcriptPath",
    text: "terminationReason",
    tool: "toolCall/name",
    call_id: "stepIdx",
    input: "toolCall/args",
    command: "CommandLine",
    workdir: "Cwd",
    ..CLAUDE
};

/// The bridge passes on `{input, output}` or `{event}`, and adds `cwd`. For a subagent it also
/// adds `session_id` and `agent_id`.
pub const OPENCODE: Fields = Fields {
    session: "session_id input/sessionID event/properties/sessionID",
    model: "output/message/model/modelID",
    text: "output/parts",
    tool: "input/tool event/properties/part/tool",
    call_id: "input/callID event/properties/part/callID",
    input: "output/args input/args event/properties/part/state/input",
    workdir: "workdir",
    output: "output/output output/content",
    error: "event/properties/part/state/error",
    ..CLAUDE
};

/// The bridge passes on the event, and adds `cwd`, `session_id`, `transcript_path` and `model`.
pub const PI: Fields = Fields {
    event: "type",
    text: "text reason",
    tool: "toolName",
    call_id: "toolCallId",
    input: "input",
    has_marked_paths: true,
    output: "content",
    error: "isError",
    ..CLAUDE
};

pub const GENERIC: Fields = Fields {
    version: Some(1),
    event: "",
    text: "text",
    call_id: "tool_call_id",
    output: "output",
    ..CLAUDE
};
