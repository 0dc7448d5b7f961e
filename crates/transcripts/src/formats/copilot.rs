//! Copilot CLI 1.0. A response's usage is in a `session.usage_record`, and again in the totals
//! of `session.shutdown`.

use serde_json::Value;

use super::Format;
use crate::item::{Content, Context, Item, figure, list, text};
use crate::usage::Tokens;

#[derive(Default)]
pub struct Copilot {
    /// One comes before each reply. Without them, a reply is a response of unknown size.
    has_usage_records: bool,
}

impl Format for Copilot {
    fn read(&mut self, row: &Value, context: &mut Context) -> Vec<Item> {
        let (id, data) = (context.id(&row["id"]), &row["data"]);
        context.subagent = row["agentId"].as_str().map(Into::into);
        match row["type"].as_str().unwrap_or_default() {
            "session.start" | "session.resume" => {
                context.learn(&data["sessionId"], &data["context"]["cwd"], &data["selectedModel"]);
                Vec::new()
            }
            "user.message" => {
                Item::parts(&id, row, [Some(Content::Prompt(text(&data["content"])))])
            }
            "assistant.message" => {
                context.learn(&Value::Null, &Value::Null, &data["model"]);
                let thinking = Content::Thinking(text(&data["reasoningText"]));
                let said = [thinking, Content::Reply(text(&data["content"]))];
                let calls = list(&data["toolRequests"]).iter().map(call);
                let mut items = Item::parts(&id, row, said.into_iter().chain(calls).map(Some));
                items
                    .extend((!self.has_usage_records).then(|| Item::usage(&id, row, tokens(data))));
                items
            }
            "tool.execution_complete" => {
                let output = data["result"].get("content").unwrap_or(&data["error"]["message"]);
                let is_error = data["success"].as_bool().map(|success| !success);
                let call = text(&data["toolCallId"]);
                Item::parts(
                    &id,
                    row,
                    [Some(Content::Result { id: call, text: text(output), is_error })],
                )
            }
            "session.usage_record" => {
                self.has_usage_records = true;
                let (usage, entry) = (&data["usage"], &data["usage"]["accounting"]);
                context.learn(&Value::Null, &Value::Null, &usage["model"]);
                let response = entry["sourceSessionId"].as_str().map_or(id, |session| {
                    format!("{session}:{}:{}", entry["sequence"], text(&entry["usageId"]))
                });
                vec![Item::usage(&response, row, tokens(usage))]
            }
            _ => Vec::new(),
        }
    }
}

fn call(request: &Value) -> Content {
    let (id, tool) = (text(&request["toolCallId"]), text(&request["name"]));
    Content::Call { id, tool, input: request["arguments"].clone() }
}

fn tokens(usage: &Value) -> Tokens {
    let tokens = Tokens {
        input: figure(&usage["inputTokens"]),
        output: figure(&usage["outputTokens"]),
        cache_read: figure(&usage["cacheReadTokens"]),
        cache_creation: figure(&usage["cacheWriteTokens"]),
        reasoning: figure(&usage["reasoningTokens"]),
    };
    tokens.with_cache_taken_from_input()
}
