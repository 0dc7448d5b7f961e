use serde_json::{Value, json};

use super::{LAST_WORDS, Reply, Request, items, text_of};
use crate::Call;

pub fn read(body: &Value) -> Request {
    let results = items(&body["messages"]).iter().filter(|message| message["role"] == "tool");
    Request {
        offers_tools: !items(&body["tools"]).is_empty(),
        results: results.map(|message| text_of(&message["content"])).collect(),
    }
}

/// Grok Build runs only a model that the server lists.
pub fn models() -> Reply {
    Reply::Whole(json!({ "object": "list", "data": [{ "id": "scripted", "object": "model" }] }))
}

pub fn reply(body: &Value, call: Option<&Call>, serial: usize) -> Reply {
    let (message, finish_reason) = match call {
        Some(Call { tool, arguments }) => {
            let function = json!({ "name": tool, "arguments": arguments.to_string() });
            let id = format!("call_{serial}");
            let calls = [json!({ "index": 0, "id": id, "type": "function", "function": function })];
            (json!({ "role": "assistant", "content": null, "tool_calls": calls }), "tool_calls")
        }
        None => (json!({ "role": "assistant", "content": LAST_WORDS }), "stop"),
    };
    let completion = |object: &str, key: &str, message: Value, finish_reason: Option<&str>| {
        json!({
            "id": format!("chat_{serial}"), "object": object, "created": 0, "model": body["model"],
            "choices": [{ "index": 0, key: message, "finish_reason": finish_reason }],
            "usage": { "prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2 },
        })
    };
    if body["stream"] != true {
        return Reply::Whole(completion(
            "chat.completion",
            "message",
            message,
            Some(finish_reason),
        ));
    }
    let chunk = |delta, finish| completion("chat.completion.chunk", "delta", delta, finish);
    let chunks = [chunk(message, None), chunk(json!({}), Some(finish_reason))];
    Reply::Data(chunks.iter().map(Value::to_string).chain(["[DONE]".into()]).collect())
}
