//! The model APIs, as far as a scripted turn needs them.

mod anthropic;
mod responses;

use serde_json::Value;

use crate::Call;

/// What the model says when its calls are made.
const LAST_WORDS: &str = "done";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wire {
    /// Anthropic Messages.
    Anthropic,
    /// OpenAI Responses.
    Responses,
}

pub(crate) struct Request {
    pub offers_tools: bool,
    /// Of the calls so far.
    pub results: Vec<String>,
}

pub(crate) enum Reply {
    Whole(Value),
    /// Server-sent events, each named by its `type`.
    Events(Vec<Value>),
}

impl Wire {
    /// `None` unless this asks the model for a reply.
    pub(crate) fn read(self, path: &str, body: &Value) -> Option<Request> {
        match self {
            Self::Anthropic => path.ends_with("/messages").then(|| anthropic::read(body)),
            Self::Responses => path.ends_with("/responses").then(|| responses::read(body)),
        }
    }

    /// Makes `call`, or without one ends the turn. `serial` keeps ids apart.
    pub(crate) fn reply(self, body: &Value, call: Option<&Call>, serial: usize) -> Reply {
        match self {
            Self::Anthropic => anthropic::reply(body, call, serial),
            Self::Responses => responses::reply(body, call, serial),
        }
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Both wires give a result as a string or as a list of parts.
fn text_of(result: &Value) -> String {
    let parts = || items(result).iter().filter_map(|part| part["text"].as_str());
    result.as_str().map_or_else(|| parts().collect::<Vec<_>>().join("\n"), Into::into)
}
