use serde_json::{Value, json};

use super::{LAST_WORDS, Reply, Request, items};
use crate::Call;

pub fn read(body: &Value) -> Request {
    let parts = items(&body["contents"]).iter().flat_map(|content| items(&content["parts"]));
    let responses = parts.filter_map(|part| part["functionResponse"]["response"].as_object());
    let declares = |tool: &Value| !items(&tool["functionDeclarations"]).is_empty();
    Request {
        offers_tools: items(&body["tools"]).iter().any(declares),
        // The text is under `output`, or under `error`.
        results: responses
            .map(|fields| fields.values().flat_map(Value::as_str).collect())
            .collect(),
    }
}

pub fn reply(path: &str, call: Option<&Call>) -> Reply {
    let part = match call {
        Some(Call { tool, arguments }) => {
            json!({ "functionCall": { "name": tool, "args": arguments } })
        }
        None => json!({ "text": LAST_WORDS }),
    };
    let content = json!({ "role": "model", "parts": [part] });
    let response = json!({
        "candidates": [{ "index": 0, "content": content, "finishReason": "STOP" }],
        "usageMetadata": { "promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2 },
    });
    match path.ends_with(":streamGenerateContent") {
        true => Reply::Data(vec![response.to_string()]),
        false => Reply::Whole(response),
    }
}
