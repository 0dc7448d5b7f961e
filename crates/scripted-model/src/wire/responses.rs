use serde_json::{Value, json};

use super::{LAST_WORDS, Reply, Request, items, text_of};
use crate::Call;

pub fn read(body: &Value) -> Request {
    let input = items(&body["input"]);
    let is_result =
        |item: &&Value| item["type"].as_str().is_some_and(|t| t.ends_with("_call_output"));
    Request {
        // Codex may also offer its tools in an item of the input.
        offers_tools: input.iter().chain([body]).any(|holder| !items(&holder["tools"]).is_empty()),
        results: input.iter().filter(is_result).map(|item| text_of(&item["output"])).collect(),
    }
}

/// Arguments that are a string make a call to a freeform tool, such as `apply_patch`.
pub fn reply(body: &Value, call: Option<&Call>, serial: usize) -> Reply {
    let call_id = format!("call_{serial}");
    let mut item = match call {
        Some(Call { tool, arguments: Value::String(input) }) => {
            json!({ "type": "custom_tool_call", "call_id": call_id, "name": tool, "input": input })
        }
        Some(Call { tool, arguments }) => json!({
            "type": "function_call", "call_id": call_id, "name": tool,
            "arguments": arguments.to_string(),
        }),
        None => json!({
            "type": "message", "role": "assistant",
            "content": [{ "type": "output_text", "text": LAST_WORDS, "annotations": [] }],
        }),
    };
    item["id"] = format!("item_{serial}").into();
    item["status"] = "completed".into();
    let response = |status: &str, output: &[&Value]| {
        json!({
            "id": format!("resp_{serial}"), "object": "response", "model": body["model"],
            "status": status, "output": output,
            "usage": { "input_tokens": 1, "output_tokens": 1, "total_tokens": 2 },
        })
    };
    Reply::Events(vec![
        json!({ "type": "response.created", "response": response("in_progress", &[]) }),
        json!({ "type": "response.output_item.added", "output_index": 0, "item": item }),
        json!({ "type": "response.output_item.done", "output_index": 0, "item": item }),
        json!({ "type": "response.completed", "response": response("completed", &[&item]) }),
    ])
}
