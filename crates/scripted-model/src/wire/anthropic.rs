use serde_json::{Value, json};

use super::{LAST_WORDS, Reply, Request, items, text_of};
use crate::Call;

pub fn read(body: &Value) -> Request {
    let blocks = items(&body["messages"]).iter().flat_map(|message| items(&message["content"]));
    let results = blocks.filter(|block| block["type"] == "tool_result");
    Request {
        offers_tools: !items(&body["tools"]).is_empty(),
        results: results.map(|block| text_of(&block["content"])).collect(),
    }
}

pub fn reply(body: &Value, call: Option<&Call>, serial: usize) -> Reply {
    let block = match call {
        Some(Call { tool, arguments }) => {
            let id = format!("toolu_{serial}");
            json!({ "type": "tool_use", "id": id, "name": tool, "input": arguments })
        }
        None => json!({ "type": "text", "text": LAST_WORDS }),
    };
    let stop_reason = if call.is_some() { "tool_use" } else { "end_turn" };
    let usage = json!({ "input_tokens": 1, "output_tokens": 1 });
    let message = |content: &[&Value], stop_reason: Option<&str>| {
        json!({
            "id": format!("msg_{serial}"), "type": "message", "role": "assistant",
            "model": body["model"], "content": content, "stop_reason": stop_reason, "usage": usage,
        })
    };
    if body["stream"] != true {
        return Reply::Whole(message(&[&block], Some(stop_reason)));
    }

    // A streamed block opens empty, and one delta fills it.
    let mut opening = block;
    let delta = if let Some(call) = call {
        opening["input"] = json!({});
        json!({ "type": "input_json_delta", "partial_json": call.arguments.to_string() })
    } else {
        opening["text"] = "".into();
        json!({ "type": "text_delta", "text": LAST_WORDS })
    };
    Reply::Events(vec![
        json!({ "type": "message_start", "message": message(&[], None) }),
        json!({ "type": "content_block_start", "index": 0, "content_block": opening }),
        json!({ "type": "content_block_delta", "index": 0, "delta": delta }),
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": usage }),
        json!({ "type": "message_stop" }),
    ])
}
