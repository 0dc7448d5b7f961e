//! Codex 0.169. A response's usage is in a `token_usage_record`, and again in a `token_count`.

use serde_json::Value;

use super::Format;
use crate::item::{Content, Context, Item, figure, list, text};
use crate::usage::Tokens;

#[derive(Default)]
pub struct Codex {
    /// A subagent's own, where the session is its parent's.
    thread: Option<String>,
    /// Earlier releases wrote only `token_count`.
    has_usage_records: bool,
}

impl Format for Codex {
    fn read(&mut self, row: &Value, context: &mut Context) -> Vec<Item> {
        let payload = &row["payload"];
        let thread = self.thread.as_deref().unwrap_or(&context.session);
        match (row["type"].as_str(), payload["type"].as_str()) {
            // A fork goes on to repeat that of its parent.
            (Some("session_meta"), _) if self.thread.is_none() => {
                let session = payload.get("session_id").unwrap_or(&payload["id"]);
                context.learn(session, &payload["cwd"], &Value::Null);
                self.thread = payload["id"].as_str().map(Into::into);
                context.subagent = self.thread.clone().filter(|id| *id != context.session);
            }
            (Some("turn_context"), _) => {
                context.learn(&Value::Null, &payload["cwd"], &payload["model"]);
            }
            (Some("response_item"), Some(kind)) => {
                let id = format!("codex:{thread}:{}", context.line);
                return Item::parts(&id, row, [part(kind, payload)]);
            }
            (Some("token_usage_record"), _) => {
                self.has_usage_records = true;
                let thread = payload["thread_id"].as_str().unwrap_or(thread);
                let id = format!("{thread}:{}", context.id(&payload["response_id"]));
                return vec![Item::usage(&id, row, tokens(&payload["usage"]))];
            }
            (Some("event_msg"), Some("token_count")) if !self.has_usage_records => {
                // It is repeated when only the rate limits change, with the same running total.
                if let Some(total) = figure(&payload["info"]["total_token_usage"]["total_tokens"]) {
                    let tokens = tokens(&payload["info"]["last_token_usage"]);
                    return vec![Item::usage(&format!("{thread}:total-{total}"), row, tokens)];
                }
            }
            _ => {}
        }
        Vec::new()
    }
}

fn part(kind: &str, payload: &Value) -> Option<Content> {
    let id = text(&payload["call_id"]);
    Some(match kind {
        "message" if payload["role"] == "assistant" => Content::Reply(text(&payload["content"])),
        "message" if is_from_a_person(payload) => Content::Prompt(text(&payload["content"])),
        "reasoning" => Content::Thinking(text(&payload["summary"])),
        "function_call" => {
            let arguments = payload["arguments"].as_str().and_then(|json| json.parse().ok());
            let input = arguments.unwrap_or_else(|| payload["arguments"].clone());
            Content::Call { id, tool: text(&payload["name"]), input }
        }
        "custom_tool_call" => {
            Content::Call { id, tool: text(&payload["name"]), input: payload["input"].clone() }
        }
        "local_shell_call" => {
            Content::Call { id, tool: "local_shell".into(), input: payload["action"].clone() }
        }
        "function_call_output" | "custom_tool_call_output" => {
            Content::Result { id, text: text(&payload["output"]), is_error: None }
        }
        _ => return None,
    })
}

/// The client also speaks as the user, to describe the environment.
fn is_from_a_person(message: &Value) -> bool {
    let kinds = list(&message["internal_chat_message_metadata_passthrough"]["content_item_kinds"]);
    message["role"] == "user"
        && (kinds.is_empty() || kinds.iter().any(|kind| text(kind).starts_with("user.")))
}

fn tokens(usage: &Value) -> Tokens {
    let tokens = Tokens {
        input: figure(&usage["input_tokens"]),
        output: figure(&usage["output_tokens"]),
        cache_read: figure(&usage["cached_input_tokens"]),
        cache_creation: figure(&usage["cache_write_input_tokens"]),
        reasoning: figure(&usage["reasoning_output_tokens"]),
    };
    tokens.with_cache_taken_from_input()
}
