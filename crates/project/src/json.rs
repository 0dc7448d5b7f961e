//! JSON files as people save them: with a BOM, CRLF, comments or trailing commas, or empty.

use std::fmt;
use std::path::{Path, PathBuf};

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstObjectProp, CstRootNode};
use serde_json::Value;

use crate::files;

/// Comments and trailing commas, and none of the parser's other liberties: a missing comma is
/// a mistake to report, not one to guess around.
pub const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_extended_string_escapes: false,
    allow_non_finite_numbers: false,
};

const BOM: &str = "\u{feff}";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: std::io::Error },
    #[error("cannot read {}: it is {encoding}; save it as UTF-8", path.display())]
    Encoding { path: PathBuf, encoding: &'static str },
    #[error("cannot parse {}: {message} at line {line}, column {column}", path.display())]
    Syntax { path: PathBuf, message: String, line: usize, column: usize },
}

impl Error {
    pub fn syntax(path: &Path, error: &jsonc_parser::errors::ParseError) -> Self {
        Self::Syntax {
            path: path.to_owned(),
            message: error.kind().to_string(),
            line: error.line_display(),
            column: error.column_display(),
        }
    }
}

/// The file's value; `None` when it is absent or holds only white space and comments.
pub fn read(path: &Path) -> Result<Option<Value>, Error> {
    let bytes =
        files::read_optional(path).map_err(|cause| Error::Read { path: path.to_owned(), cause })?;
    bytes.map_or(Ok(None), |bytes| parse(path, &bytes))
}

/// As [`read`], for bytes already read from `path`.
pub fn parse(path: &Path, bytes: &[u8]) -> Result<Option<Value>, Error> {
    let (_, text) = decode(path, bytes)?;
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &SYNTAX);
    Ok(parsed.map_err(|error| Error::syntax(path, &error))?.value.map(Value::from))
}

/// The byte-order mark, which may be empty, and the text after it.
pub fn decode<'a>(path: &Path, bytes: &'a [u8]) -> Result<(&'a str, &'a str), Error> {
    let refuse = |encoding| Error::Encoding { path: path.to_owned(), encoding };
    if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, ..] | [_, 0, ..]) {
        return Err(refuse("UTF-16"));
    }
    let text = str::from_utf8(bytes).map_err(|_| refuse("not valid UTF-8"))?;
    Ok(text.split_at(if text.starts_with(BOM) { BOM.len() } else { 0 }))
}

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
