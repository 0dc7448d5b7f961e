use interlinked_model::{Decision, EventKind, Verdict};
use serde_json::json;

use crate::Client;

/// A whole answer, staged so that it is written at once or not at all.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reply {
    pub stdout: String,
    pub stderr: String,
    pub exit: Exit,
}

/// The exit statuses that clients tell apart.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Exit {
    #[default]
    Answered = 0,
    /// The hook failed, and claims no block.
    Failed = 1,
    /// Stops the call, with the reason on stderr.
    Blocked = 2,
}

impl Reply {
    /// A refusal or failure that needs no envelope: it blocks on a gating event.
    pub fn error(kind: EventKind, message: &str) -> Self {
        let exit = if kind.gates() { Exit::Blocked } else { Exit::Failed };
        Self { stdout: String::new(), stderr: format!("{message}\n"), exit }
    }

    pub fn stdout(text: impl Into<String>) -> Self {
        Self { stdout: text.into(), ..Self::default() }
    }
}

/// The exact answer to `client`'s event `native`.
///
/// A pass is silence, because Claude Code's "allow" would skip its own permission prompt.
/// Envelopes carry no extra key, because Codex runs the call when it meets one.
pub fn encode(client: &Client, native: &str, decision: &Decision) -> Reply {
    use EventKind::*;
    let message = decision.message.as_str();
    let mut answer = match (client.kind_of(native), decision.verdict) {
        // The client's own prompt follows, which is all that an ask wants.
        (_, Verdict::Pass) | (PermissionRequest, Verdict::Warn | Verdict::Ask) => {
            return Reply::default();
        }
        (PermissionRequest, Verdict::Deny) => {
            json!({ "decision": { "behavior": "deny", "message": message } })
        }
        (BeforeTool, verdict @ (Verdict::Ask | Verdict::Deny)) => {
            let word = if verdict == Verdict::Ask && client.can_ask { "ask" } else { "deny" };
            json!({ "permissionDecision": word, "permissionDecisionReason": message })
        }
        (BeforeTool | AfterTool | ToolFailed | Prompt | SessionStart, Verdict::Warn) => {
            json!({ "additionalContext": message })
        }
        (WorktreeCreate, Verdict::Ask | Verdict::Deny) => {
            return Reply::error(WorktreeCreate, message);
        }
        // Context on Stop would restart Claude Code, and counts as a failed hook in Codex.
        _ => return Reply { stderr: format!("{message}\n"), ..Reply::default() },
    };
    answer["hookEventName"] = native.into();
    Reply::stdout(json!({ "hookSpecificOutput": answer }).to_string())
}
