//! What any client's transcript is reduced to.

use std::path::PathBuf;

use jiff::Timestamp;
use serde_json::Value;

use crate::usage::Tokens;

#[derive(Debug)]
pub struct Item {
    /// With `seq`, what makes it the same item whenever and wherever it is read.
    pub id: String,
    pub seq: usize,
    pub at: Option<Timestamp>,
    pub content: Content,
}

#[derive(Debug)]
pub enum Content {
    Prompt(String),
    Reply(String),
    Thinking(String),
    Call { id: String, tool: String, input: Value },
    Result { id: String, text: String, is_error: Option<bool> },
    Usage(Tokens),
}

/// What the rows so far have said about the session.
#[derive(Debug, Default)]
pub struct Context {
    pub session: String,
    pub subagent: Option<String>,
    pub cwd: Option<PathBuf>,
    pub model: Option<String>,
    /// Of the current row, from 0.
    pub line: usize,
}

impl Context {
    /// The id that `value` holds, or else one made of the row's place.
    pub fn id(&self, value: &Value) -> String {
        value.as_str().map_or_else(|| format!("{}:{}", self.session, self.line), Into::into)
    }

    /// Takes up those of the three that are given.
    pub fn learn(&mut self, session: &Value, cwd: &Value, model: &Value) {
        if let Some(session) = session.as_str() {
            self.session = session.into();
        }
        self.cwd = cwd.as_str().map(Into::into).or(self.cwd.take());
        self.model = model.as_str().map(Into::into).or(self.model.take());
    }
}

impl Item {
    /// The parts of one row, numbered by their places in it.
    pub fn parts(
        id: &str,
        row: &Value,
        parts: impl IntoIterator<Item = Option<Content>>,
    ) -> Vec<Self> {
        let at = time(row);
        let item = |(seq, content): (usize, Option<Content>)| {
            let content = content.filter(|content| !content.is_blank())?;
            Some(Self { id: id.into(), seq, at, content })
        };
        parts.into_iter().enumerate().filter_map(item).collect()
    }

    /// What one response of the model took.
    pub fn usage(response: &str, row: &Value, tokens: Tokens) -> Self {
        let content = Content::Usage(tokens);
        Self { id: format!("usage:{response}"), seq: 0, at: time(row), content }
    }
}

impl Content {
    fn is_blank(&self) -> bool {
        let (Self::Prompt(text) | Self::Reply(text) | Self::Thinking(text)) = self else {
            return false;
        };
        text.trim().is_empty()
    }
}

pub fn time(row: &Value) -> Option<Timestamp> {
    row["timestamp"].as_str()?.parse().ok()
}

/// The text of a string, or of blocks of content. Pictures have none.
pub fn text(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(blocks) => {
            let texts = blocks.iter().map(text).filter(|text| !text.is_empty());
            texts.collect::<Vec<_>>().join("\n")
        }
        block => block["text"].as_str().unwrap_or_default().into(),
    }
}

/// A count, also as `10.0` or `"10"`, which is how a detour through another program leaves it.
pub fn figure(value: &Value) -> Option<u64> {
    let whole = || value.as_f64().filter(|n| *n >= 0.0 && n.fract() == 0.0).map(|n| n as u64);
    value.as_u64().or_else(whole).or_else(|| value.as_str()?.parse().ok())
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
