//! Edits that keep a file's comments, key order, indentation and line ends.

use std::fmt;
use std::path::Path;

use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde_json::Value;

use super::{Error, SYNTAX, bytes_of, decode};

/// A file to edit in place. Its `Display` gives back every byte that was not changed.
pub struct Document {
    pub bom: String,
    pub root: CstRootNode,
}

impl Document {
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        let (bom, text) = decode(path, bytes)?;
        let root =
            CstRootNode::parse(text, &SYNTAX).map_err(|error| Error::syntax(path, &error))?;
        Ok(Self { bom: bom.into(), root })
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.bom, self.root)
    }
}

/// The text of the file at `path`, which may be absent, with each member of `object` set in it.
pub fn updated(path: &Path, object: &Value) -> Result<String, Error> {
    let document = Document::parse(path, &bytes_of(path)?)?;
    let top = document.root.object_value_or_create().ok_or_else(|| Error::not_an_object(path))?;
    for (name, value) in object.as_object().into_iter().flatten() {
        set_member(&top, name, value);
    }
    Ok(document.to_string())
}

/// A member that has this value already keeps its spelling.
pub fn set_member(object: &CstObject, name: &str, value: &Value) {
    match member(object, name) {
        Some(member)
            if member.value().and_then(|it| it.to_serde_value()).as_ref() == Some(value) => {}
        Some(member) => member.set_value(input(value)),
        None => drop(object.append(name, input(value))),
    }
}

/// Of repeated keys the last counts, as in JavaScript.
pub fn member(object: &CstObject, name: &str) -> Option<CstObjectProp> {
    object.properties().into_iter().rfind(|member| member.decoded_name().as_deref() == Some(name))
}

/// `value`, to be put into a [`Document`].
pub fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(list) => CstInputValue::Array(list.iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.iter().map(|(k, v)| (k.clone(), input(v))).collect())
        }
    }
}
