//! Redacts every string of a row, and then cuts what is long. In the other order, a cut could
//! leave the start of a secret that nothing recognises.

use std::borrow::Cow;
use std::mem;

use interlinked_model::MAX_NESTING;
use interlinked_model::text::{is_listed, sha256_hex};
use interlinked_secrets::{REDACTED, is_secret_field, redact};
use serde_json::{Map, Value, json};

/// The longest string that is kept of what a tool returned, in bytes.
const OUTPUT: usize = 4 << 10;
/// The same for everything else. Commands and prompts say more for their size.
const OTHER: usize = 16 << 10;
/// A field that still holds this many times its limit is cut as one JSON text.
const STRINGS_TO_A_FIELD: usize = 4;

/// The fields that hold what people, agents and tools wrote. A pattern for personal data is kept
/// from the others, where one for digits would take times and ids with it.
const CONTENT: &str = "summary prompt last_assistant_message message reason text tool_input \
    tool_response error files_modified guard_reason";

/// Gives a text without its personal data, if it has any.
pub type Scrub<'a> = &'a dyn Fn(&str) -> Option<String>;

pub fn redact_row(mut row: Map<String, Value>, scrub: Scrub) -> Map<String, Value> {
    for (field, value) in &mut row {
        redact_within(value, false);
        if is_listed(CONTENT, field) {
            scrub_within(value, scrub);
        }
    }
    row
}

pub fn clean(row: Map<String, Value>, scrub: Scrub) -> Map<String, Value> {
    let (mut row, mut cuts) = (redact_row(row, scrub), Vec::new());
    let is_result = row.get("category").is_some_and(|category| category == "tool_result");
    for (field, value) in &mut row {
        let is_output = is_result || matches!(field.as_str(), "tool_response" | "error");
        let limit = if is_output { OUTPUT } else { OTHER };
        if size(value, limit) > limit * STRINGS_TO_A_FIELD || depth(value) > MAX_NESTING {
            *value = value.to_string().into();
        }
        cut_within(value, limit, &|| format!("/{field}"), &mut cuts);
    }
    if !cuts.is_empty() {
        row.insert("cut".into(), cuts.into());
    }
    row
}

fn redact_within(value: &mut Value, is_secret: bool) {
    match value {
        Value::String(_) | Value::Number(_) if is_secret => *value = REDACTED.into(),
        Value::String(text) => {
            if let Cow::Owned(redacted) = redact(text) {
                *text = redacted;
            }
        }
        Value::Array(items) => {
            let mut follows_flag = false;
            for item in items {
                let is_flag = |word: &str| word.starts_with("--") && is_secret_field(word);
                let hide = mem::replace(&mut follows_flag, item.as_str().is_some_and(is_flag));
                redact_within(item, is_secret || hide);
            }
        }
        Value::Object(fields) => {
            // Variables and headers also come as `{"name": "API_KEY", "value": …}`.
            let is_secret_pair = ["name", "key"].iter().any(|label| {
                fields.get(*label).and_then(Value::as_str).is_some_and(is_secret_field)
            });
            for (name, field) in fields.iter_mut() {
                let hide = is_secret_field(name) || is_secret_pair && name == "value";
                redact_within(field, is_secret || hide);
            }
            if fields.keys().any(|name| matches!(redact(name), Cow::Owned(_))) {
                let renamed = |(name, field): (String, _)| (redact(&name).into_owned(), field);
                *fields = mem::take(fields).into_iter().map(renamed).collect();
            }
        }
        _ => {}
    }
}

fn scrub_within(value: &mut Value, scrub: Scrub) {
    let scrubbed = match value {
        Value::String(text) => scrub(text),
        Value::Number(number) => scrub(&number.to_string()),
        Value::Array(items) => return items.iter_mut().for_each(|item| scrub_within(item, scrub)),
        Value::Object(fields) => {
            if fields.keys().any(|name| scrub(name).is_some()) {
                let renamed = |(name, field): (String, _)| (scrub(&name).unwrap_or(name), field);
                *fields = mem::take(fields).into_iter().map(renamed).collect();
            }
            return fields.values_mut().for_each(|field| scrub_within(field, scrub));
        }
        _ => None,
    };
    if let Some(scrubbed) = scrubbed {
        *value = scrubbed.into();
    }
}

/// About the bytes that `value` takes once its strings are cut to `limit`.
fn size(value: &Value, limit: usize) -> usize {
    4 + match value {
        Value::String(text) => text.len().min(limit),
        Value::Array(items) => items.iter().map(|item| size(item, limit)).sum(),
        Value::Object(fields) => fields.iter().map(|(name, v)| name.len() + size(v, limit)).sum(),
        _ => 0,
    }
}

/// A value that was parsed by itself can be too deep to be parsed again as part of a row.
fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn cut_within(
    value: &mut Value,
    limit: usize,
    pointer: &dyn Fn() -> String,
    cuts: &mut Vec<Value>,
) {
    match value {
        Value::String(text) if text.len() > limit => {
            let sha256 = sha256_hex(text.as_bytes());
            cuts.push(json!({ "field": pointer(), "bytes": text.len(), "sha256": sha256 }));
            text.truncate(text.floor_char_boundary(limit));
            text.push('…');
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                cut_within(item, limit, &|| format!("{}/{index}", pointer()), cuts);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                let below =
                    || format!("{}/{}", pointer(), name.replace('~', "~0").replace('/', "~1"));
                cut_within(field, limit, &below, cuts);
            }
        }
        _ => {}
    }
}
