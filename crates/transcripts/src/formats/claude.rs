//! Claude Code 2.1. Each block of a response is a row of its own, and repeats the usage.

use std::collections::HashMap;

use jiff::Timestamp;
use serde_json::Value;

use super::Format;
use crate::item::{Content, Context, Item, figure, text, time};
use crate::usage::Tokens;

/// The "model" of the client's own notices, such as an error from the API.
const NO_MODEL: &str = "<synthetic>";

#[derive(Default)]
pub struct Claude {
    /// The millisecond in which each response began, by its id.
    began: HashMap<String, i64>,
}

impl Format for Claude {
    fn read(&mut self, row: &Value, context: &mut Context) -> Vec<Item> {
        let message = &row["message"];
        context.learn(&row["sessionId"], &row["cwd"], &message["model"]);
        context.subagent = row["agentId"].as_str().map(Into::into);
        let is_reply = match row["type"].as_str() {
            Some("assistant") if message.is_object() => true,
            Some("user") if row["isMeta"] != true => false,
            _ => return Vec::new(),
        };
        let content = &message["content"];
        let blocks = content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice);
        let parts = blocks.iter().map(|block| part(block, is_reply));
        let mut items = Item::parts(&context.id(&row["uuid"]), row, parts);
        if is_reply && message["model"] != NO_MODEL {
            // A resumed session's copy of a response has both its id and its time. The id alone
            // would do, but for gateways that number their responses from 1.
            let id = context.id(&message["id"]);
            let now = time(row).map_or(0, Timestamp::as_millisecond);
            let began = self.began.entry(id.clone()).or_insert(now);
            items.push(Item::usage(&format!("{id}:{began}"), row, tokens(&message["usage"])));
        }
        items
    }
}

fn part(block: &Value, is_reply: bool) -> Option<Content> {
    Some(match block["type"].as_str().unwrap_or("text") {
        "text" if is_reply => Content::Reply(text(block)),
        "text" => Content::Prompt(text(block)),
        "thinking" => Content::Thinking(text(&block["thinking"])),
        "tool_use" => Content::Call {
            id: text(&block["id"]),
            tool: text(&block["name"]),
            input: block["input"].clone(),
        },
        "tool_result" => Content::Result {
            id: text(&block["tool_use_id"]),
            text: text(&block["content"]),
            is_error: Some(block["is_error"] == true),
        },
        _ => return None,
    })
}

fn tokens(usage: &Value) -> Tokens {
    Tokens {
        input: figure(&usage["input_tokens"]),
        output: figure(&usage["output_tokens"]),
        cache_read: figure(&usage["cache_read_input_tokens"]),
        cache_creation: figure(&usage["cache_creation_input_tokens"]),
        reasoning: figure(&usage["output_tokens_details"]["thinking_tokens"]),
    }
}
