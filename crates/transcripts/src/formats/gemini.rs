//! Gemini CLI 0.61. A response is written again, under the same id, as its calls finish.

use serde_json::Value;

use super::Format;
use crate::item::{Content, Context, Item, figure, list, text};
use crate::usage::Tokens;

#[derive(Default)]
pub struct Gemini;

impl Format for Gemini {
    fn read(&mut self, row: &Value, context: &mut Context) -> Vec<Item> {
        context.learn(&row["sessionId"], &Value::Null, &row["model"]);
        let id = context.id(&row["id"]);
        let said = text(&row["content"]);
        match row["type"].as_str() {
            // Results come as the user's too, but they have no text and are read with their calls.
            Some("user") => Item::parts(&id, row, [Some(Content::Prompt(said))]),
            Some("gemini") => {
                let thoughts = list(&row["thoughts"]).iter().map(|idea| text(&idea["description"]));
                let thinking = Content::Thinking(thoughts.collect::<Vec<_>>().join("\n"));
                let calls = list(&row["toolCalls"]).iter().flat_map(call_and_result);
                let parts = [Some(thinking), Some(Content::Reply(said))].into_iter().chain(calls);
                let mut items = Item::parts(&id, row, parts);
                items.push(Item::usage(&id, row, tokens(&row["tokens"])));
                items
            }
            _ => Vec::new(),
        }
    }
}

fn call_and_result(call: &Value) -> [Option<Content>; 2] {
    let id = text(&call["id"]);
    let result = call["result"][0]["functionResponse"].get("response").map(|response| {
        let text = text(response.get("output").unwrap_or(&response["error"]));
        Content::Result { id: id.clone(), text, is_error: Some(call["status"] != "success") }
    });
    [Some(Content::Call { id, tool: text(&call["name"]), input: call["args"].clone() }), result]
}

/// Gemini counts thoughts apart from the output, and what its own tools read apart from the input.
fn tokens(tokens: &Value) -> Tokens {
    let both = |main: &str, more: &str| {
        Some(figure(&tokens[main])?.saturating_add(figure(&tokens[more]).unwrap_or(0)))
    };
    let tokens = Tokens {
        input: both("input", "tool"),
        output: both("output", "thoughts"),
        cache_read: figure(&tokens["cached"]),
        cache_creation: None,
        reasoning: figure(&tokens["thoughts"]),
    };
    tokens.with_cache_taken_from_input()
}
