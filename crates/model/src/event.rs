use std::path::PathBuf;

use serde_json::Value;

use crate::ToolCall;

/// One hook invocation, from any client.
#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    /// The runner id of the client, such as `claude-code`.
    pub client: &'static str,
    /// The client's own name for the event, such as `PreToolUse`.
    pub native: String,
    pub kind: EventKind,
    /// A subagent shares its parent's session.
    pub session: String,
    pub subagent: Option<Subagent>,
    /// Where the agent's shell stands, which need not be in the project.
    pub cwd: PathBuf,
    pub model: Option<String>,
    pub transcript: Option<PathBuf>,
    pub call: Option<ToolCall>,
    pub outcome: Option<Outcome>,
    /// The prompt, the agent's last message, or why a session started, ended or was compacted.
    pub text: Option<String>,
    /// A stop that follows one at which a hook made the agent go on.
    pub is_reentry: bool,
    /// A notification that the client waits for the person's leave.
    pub awaits_approval: bool,
}

impl Event {
    /// The moment before a call that belongs to no client or session.
    pub fn before(call: ToolCall, cwd: PathBuf) -> Self {
        Self {
            client: "",
            native: String::new(),
            kind: EventKind::BeforeTool,
            session: String::new(),
            subagent: None,
            cwd,
            model: None,
            transcript: None,
            call: Some(call),
            outcome: None,
            text: None,
            is_reentry: false,
            awaits_approval: false,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    SessionStart,
    SessionEnd,
    Prompt,
    BeforeTool,
    /// The client is about to ask the person about a call that `BeforeTool` let through.
    PermissionRequest,
    AfterTool,
    ToolFailed,
    /// All the calls of one of the model's answers have ended.
    AfterBatch,
    Stop,
    SubagentStart,
    SubagentStop,
    BeforeCompact,
    AfterCompact,
    Interrupt,
    Notification,
    /// The client wants a worktree, and leaves making it to the hook.
    WorktreeCreate,
    /// An event that is only recorded.
    Other,
}

impl EventKind {
    /// Whether the answer decides if something runs. These events fail closed.
    pub fn gates(self) -> bool {
        matches!(self, Self::BeforeTool | Self::PermissionRequest | Self::WorktreeCreate)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Subagent {
    pub id: String,
    pub kind: Option<String>,
}

/// What came of a call that ran.
#[derive(Debug, Clone, PartialEq)]
pub struct Outcome {
    /// The tool's response, or its error on [`EventKind::ToolFailed`].
    pub output: Value,
    pub duration_ms: Option<u64>,
}
