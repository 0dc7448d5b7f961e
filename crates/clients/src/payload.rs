//! A hook's input, parsed but not yet understood.

use interlinked_model::MAX_PAYLOAD;
use interlinked_model::text::without_lone_surrogates;
use serde_json::Value;

use crate::{CLAUDE, CLIENTS, Client, Guest};

/// A payload that does not say what the client is doing.
#[derive(Debug, thiserror::Error)]
pub enum InvalidCall {
    #[error("the payload is empty")]
    Empty,
    #[error("the payload is larger than {} MiB", MAX_PAYLOAD >> 20)]
    Oversized,
    #[error("the payload is not a JSON object ({0})")]
    Malformed(serde_json::Error),
    #[error("the payload is for {found}, not {expected}")]
    WrongEvent { expected: String, found: String },
    #[error("the payload is in version {found} of the contract, and this release reads {known}")]
    Version { known: u64, found: u64 },
    #[error("the payload has no usable `{0}`")]
    Missing(&'static str),
    #[error("the client cut its arguments short, so it cannot be judged; make smaller calls")]
    Cut,
}

/// Always an object.
#[derive(Debug)]
pub struct Payload(Value);

impl Payload {
    pub fn parse(bytes: &[u8]) -> Result<Self, InvalidCall> {
        if bytes.len() > MAX_PAYLOAD {
            return Err(InvalidCall::Oversized);
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if bytes.trim_ascii().is_empty() {
            return Err(InvalidCall::Empty);
        }
        serde_json::from_slice(bytes)
            .or_else(|_| serde_json::from_slice(&without_lone_surrogates(bytes)))
            .map(|members| Self(Value::Object(members)))
            .map_err(InvalidCall::Malformed)
    }

    /// The client that really sent this to one of `runner`'s hooks, if it is another one.
    pub fn guest(&self, runner: &Client, is_set: impl Fn(&str) -> bool) -> Option<&'static Client> {
        if *runner != CLAUDE {
            return None;
        }
        let has = |field: &str| self.0.get(field).is_some();
        // A field proves more than a variable, which may have been inherited.
        let evidence = |client: &Client| match client.guest? {
            Guest::Field(field) => has(field).then_some(2),
            Guest::Variable(name, Some(field)) => {
                (has(field) && (is_set(name) || !has("transcript_path"))).then_some(1)
            }
            Guest::Variable(name, None) => {
                (is_set(name) && !(has("transcript_path") && is_set("CLAUDECODE"))).then_some(0)
            }
        };
        let guests = CLIENTS.iter().filter_map(|client| Some((evidence(client)?, *client)));
        guests.max_by_key(|(evidence, _)| *evidence).map(|(_, client)| client)
    }

    /// The folder that `client` has open, if it says so.
    pub fn workspace(&self, client: &Client) -> Option<&str> {
        self.get(client.fields.workspace)?.as_str()
    }

    /// Whether the agent's folder is there, but as something other than a path.
    pub fn has_malformed_folder(&self, client: &Client) -> bool {
        let folder = self.0.get(client.fields.cwd).filter(|folder| !folder.is_null());
        folder.or_else(|| self.get(client.fields.workspace)).is_some_and(|it| !it.is_string())
    }

    pub(crate) fn get(&self, places: &str) -> Option<&Value> {
        first(&self.0, places)
    }

    /// Moves the value out of the first of `places` that is filled.
    pub(crate) fn take(&mut self, places: &str) -> Value {
        let place = places.split_ascii_whitespace().find(|place| self.get(place).is_some());
        let found = place.and_then(|place| {
            place.split('/').try_fold(&mut self.0, |value, step| match value {
                Value::Array(list) => list.get_mut(step.parse::<usize>().ok()?),
                _ => value.get_mut(step),
            })
        });
        found.map(Value::take).unwrap_or_default()
    }

    /// A string, a number, or the text in a list of message parts.
    pub(crate) fn text(&self, places: &str) -> Option<String> {
        match self.get(places)? {
            Value::String(text) => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            Value::Array(parts) => {
                let texts: Vec<_> = parts.iter().filter_map(|part| part["text"].as_str()).collect();
                (!texts.is_empty()).then(|| texts.join("\n"))
            }
            _ => None,
        }
    }
}

/// The first of `places` that holds something other than null, false or an empty string.
pub(crate) fn first<'v>(value: &'v Value, places: &str) -> Option<&'v Value> {
    let at = |place: &str| {
        place.split('/').try_fold(value, |value, step| match value {
            Value::Array(list) => list.get(step.parse::<usize>().ok()?),
            _ => value.get(step),
        })
    };
    let is_filled = |value: &&Value| !value.is_null() && **value != false && **value != "";
    places.split_ascii_whitespace().filter_map(at).find(is_filled)
}
