use std::path::PathBuf;

use interlinked_model::text::shorten;
use interlinked_model::{Decision, EventKind, Verdict};
use serde_json::{Value, json};

use crate::wrapper::Quirk;
use crate::{Client, Hook};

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

/// How a client wants to be told that a call must not run. Most ignore the others' forms, and
/// run the call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    /// `permissionDecision` in `hookSpecificOutput`.
    Envelope,
    /// `permissionDecision` at the top.
    Flat,
    /// `decision` with this word for a deny, and `reason`.
    Decision(&'static str),
    /// `permission`, with one message for the person and one for the agent.
    Permission,
    /// Exit status 2, with the reason on stderr.
    Status,
}

/// How a client wants text that is meant for the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// `additionalContext` in `hookSpecificOutput`.
    Envelope,
    /// This key at the top.
    Key(&'static str),
    /// A step in `injectSteps`.
    Steps,
}

impl Reply {
    /// A refusal or failure that needs no envelope: it blocks on a gating event.
    pub fn error(kind: EventKind, message: &str) -> Self {
        let exit = if kind.gates() { Exit::Blocked } else { Exit::Failed };
        Self { stdout: String::new(), stderr: format!("{message}\n"), exit }
    }

    /// The answer when the hook cannot do its work. It blocks on a gating event.
    pub fn failure(client: &Client, native: &str, message: &str) -> Self {
        let error = Self::error(client.kind_of(native), message);
        // The others either drop stderr or do not promise to heed the status.
        let shows_stderr = matches!(client.refusal, Refusal::Envelope | Refusal::Status);
        match error.exit {
            Exit::Blocked if !shows_stderr => {
                Self { stderr: error.stderr, ..Self::deny(client, native, message) }
            }
            Exit::Failed if client.quirks.contains(&Quirk::OnlyStatusZero) => {
                Self { exit: Exit::Answered, ..error }
            }
            _ => error,
        }
    }

    pub fn deny(client: &Client, native: &str, message: &str) -> Self {
        let denial = Decision { verdict: Verdict::Deny, message: message.into(), ..Decision::PASS };
        encode(client, native, &denial)
    }

    /// Puts `text` before the model, if the event can do that.
    pub fn context(client: &Client, native: &str, text: &str) -> Option<Self> {
        let hook = client.hook(native).filter(|hook| hook.carries_context)?;
        let text = shorten(text, client.context_limit);
        Some(Self::json(match client.context {
            Context::Envelope => envelope(hook, json!({ "additionalContext": text })),
            Context::Key(key) => json!({ key: text }),
            Context::Steps => json!({ "injectSteps": [{ "ephemeralMessage": text }] }),
        }))
    }

    /// The same answer, which also has the client watch `paths` and no others.
    pub fn watching(self, native: &str, paths: &[PathBuf]) -> Self {
        let answer = serde_json::from_str(if self.stdout.is_empty() { "{}" } else { &self.stdout });
        let Ok(mut answer @ Value::Object(_)) = answer else { return self };
        answer["hookSpecificOutput"]["hookEventName"] = native.into();
        answer["hookSpecificOutput"]["watchPaths"] =
            paths.iter().filter_map(|it| it.to_str()).collect();
        Self { stdout: answer.to_string(), ..self }
    }

    pub fn stdout(text: impl Into<String>) -> Self {
        Self { stdout: text.into(), ..Self::default() }
    }

    fn json(answer: Value) -> Self {
        Self::stdout(answer.to_string())
    }
}

/// The exact answer to `client`'s event `native`.
///
/// A pass is silence, because "allow" would skip the permission prompt of several clients.
/// Answers carry no extra key, because Codex runs the call when it meets one.
pub fn encode(client: &Client, native: &str, decision: &Decision) -> Reply {
    use EventKind::*;
    let message = decision.message.as_str();
    let hook = client.hook(native).copied().unwrap_or(Hook::new("", Other));
    let neutral = Reply::stdout(hook.neutral);
    let aside = || Reply { stderr: format!("{message}\n"), ..neutral.clone() };
    match (hook.kind, decision.verdict) {
        // The client's own prompt follows, which is all that an ask wants.
        (_, Verdict::Pass) | (PermissionRequest, Verdict::Warn | Verdict::Ask) => neutral,
        (PermissionRequest, Verdict::Deny) => {
            let denial = json!({ "behavior": "deny", "message": message });
            Reply::json(match client.refusal {
                Refusal::Envelope => envelope(&hook, json!({ "decision": denial })),
                _ => denial,
            })
        }
        (BeforeTool, Verdict::Ask) if client.can_ask => refuse(client, &hook, "ask", message),
        (BeforeTool, Verdict::Ask | Verdict::Deny) => refuse(client, &hook, "deny", message),
        (WorktreeCreate, Verdict::Ask | Verdict::Deny) => Reply::error(WorktreeCreate, message),
        (Prompt, Verdict::Deny) => client.door.block.map_or_else(aside, |it| it.reply(message)),
        (Stop, Verdict::Deny) if client.repeats_stop_reason && message.contains('\n') => {
            let (details, reason) = message.rsplit_once('\n').unwrap_or_default();
            let mut answer = envelope(&hook, json!({ "additionalContext": details }));
            (answer["decision"], answer["reason"]) = ("block".into(), reason.into());
            Reply::json(answer)
        }
        (Stop | SubagentStop, Verdict::Deny) => {
            client.resume.map_or_else(aside, |it| it.reply(message))
        }
        (Stop | SubagentStop, Verdict::Warn) => {
            client.aside_key.map_or_else(aside, |key| Reply::json(json!({ key: message })))
        }
        (BeforeCompact, Verdict::Warn) if client.door.steers_compaction => Reply::stdout(message),
        // Context on Stop would restart Claude Code, and counts as a failed hook in Codex.
        (_, Verdict::Warn) => Reply::context(client, native, message).unwrap_or_else(aside),
        _ => aside(),
    }
}

fn refuse(client: &Client, hook: &Hook, word: &str, message: &str) -> Reply {
    let flat = || json!({ "permissionDecision": word, "permissionDecisionReason": message });
    Reply::json(match client.refusal {
        Refusal::Envelope => envelope(hook, flat()),
        Refusal::Flat => flat(),
        Refusal::Decision(deny) => {
            json!({ "decision": if word == "deny" { deny } else { word }, "reason": message })
        }
        Refusal::Permission => {
            json!({ "permission": word, "user_message": message, "agent_message": message })
        }
        Refusal::Status => return Reply::error(hook.kind, message),
    })
}

fn envelope(hook: &Hook, mut answer: Value) -> Value {
    answer["hookEventName"] = hook.event.into();
    json!({ "hookSpecificOutput": answer })
}
