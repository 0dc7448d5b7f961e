//! The model APIs, as far as a scripted turn needs them.

mod anthropic;
mod chat;
mod gemini;
mod responses;

use serde_json::Value;

use crate::Call;

/// What the model says when its calls are made.
const LAST_WORDS: &str = "done";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wire {
    /// Anthropic Messages.
    Anthropic,
    /// OpenAI Chat Completions.
    Chat,
    /// Google's `generateContent`.
    Gemini,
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
    /// Server-sent events that have no names.
    Data(Vec<String>),
}

impl Wire {
    /// `None` unless this asks the model for a reply.
    pub(crate) fn read(self, path: &str, body: &Value) -> Option<Request> {
        match self {
            Self::Anthropic => path.ends_with("/messages").then(|| anthropic::read(body)),
            Self::Chat => path.ends_with("/chat/completions").then(|| chat::read(body)),
            Self::Gemini => {
                let (_, method) = path.rsplit_once(':')?;
                matches!(method, "generateContent" | "streamGenerateContent")
                    .then(|| gemini::read(body))
            }
            Self::Responses => path.ends_with("/responses").then(|| responses::read(body)),
        }
    }

    /// The answer to any other request that a client cannot do without.
    pub(crate) fn aside(self, path: &str) -> Option<Reply> {
        (self == Self::Chat && path.ends_with("/models")).then(chat::models)
    }

    /// Makes `call`, or without one ends the turn. `serial` keeps ids apart.
    pub(crate) fn reply(
        self,
        path: &str,
        body: &Value,
        call: Option<&Call>,
        serial: usize,
    ) -> Reply {
        match self {
            Self::Anthropic => anthropic::reply(body, call, serial),
            Self::Chat => chat::reply(body, call, serial),
            Self::Gemini => gemini::reply(path, call),
            Self::Responses => responses::reply(body, call, serial),
        }
    }
}

impl Reply {
    /// The content type, and the body.
    pub fn render(&self) -> (&'static str, String) {
        const STREAM: &str = "text/event-stream";
        let named = |event: &Value| {
            format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default())
        };
        match self {
            Self::Whole(body) => ("application/json", body.to_string()),
            Self::Events(events) => (STREAM, events.iter().map(named).collect()),
            Self::Data(data) => (STREAM, data.iter().flat_map(|d| ["data: ", d, "\n\n"]).collect()),
        }
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A result is a string or a list of parts.
fn text_of(result: &Value) -> String {
    let parts = || items(result).iter().filter_map(|part| part["text"].as_str());
    result.as_str().map_or_else(|| parts().collect::<Vec<_>>().join("\n"), Into::into)
}
