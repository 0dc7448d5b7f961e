//! JSON lets the last of two equal keys win, which loses the first without a word.

use std::collections::HashSet;
use std::path::Path;

use jsonc_parser::ast;

use super::error::position;
use super::{SYNTAX, decode, is_remark};

/// A key that its object has had before.
#[derive(Debug)]
pub struct Repeat {
    pub key: String,
    pub line: usize,
    pub column: usize,
    /// Whether it is only a remark. A key that holds an object may be a name, as `_build/**` is.
    pub is_remark: bool,
}

/// In the order of the text. Bytes that are not JSON have none.
pub fn repeats(bytes: &[u8]) -> Vec<Repeat> {
    let (_, text) = decode(Path::new(""), bytes).unwrap_or_default();
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &SYNTAX);
    let mut found = Vec::new();
    if let Some(root) = parsed.ok().and_then(|parsed| parsed.value) {
        find(&root, text, &mut found);
    }
    found
}

/// The parser has bounded the depth.
fn find(value: &ast::Value, text: &str, found: &mut Vec<Repeat>) {
    match value {
        ast::Value::Array(array) => array.elements.iter().for_each(|it| find(it, text, found)),
        ast::Value::Object(object) => {
            let mut seen = HashSet::new();
            for member in &object.properties {
                let key = member.name.as_str();
                if !seen.insert(key) {
                    let (line, column) = position(text, member.range.start);
                    let is_remark = is_remark(key) && member.value.as_object().is_none();
                    found.push(Repeat { key: key.into(), line, column, is_remark });
                }
                find(&member.value, text, found);
            }
        }
        _ => {}
    }
}
