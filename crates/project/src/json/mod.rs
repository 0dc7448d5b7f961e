//! JSON files as people save them: with a BOM, CRLF, comments or trailing commas, or empty.
//!
//! [`read`] takes another program's file as that program would. [`read_own`] and [`read_as`] take
//! one of ours, where nothing that a person wrote may get lost. A [`Document`] edits either.

mod document;
mod error;
mod repeats;

use std::path::Path;

use jsonc_parser::ParseOptions;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::document::{Document, input, member, set_member, updated};
pub use self::error::Error;
pub use self::repeats::{Repeat, repeats};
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

/// The file's value; `None` when it is absent or holds only white space and comments.
pub fn read(path: &Path) -> Result<Option<Value>, Error> {
    parse(path, &bytes_of(path)?)
}

/// As [`read`], and refuses a key that is given twice, whose earlier value would be lost.
pub fn read_own(path: &Path) -> Result<Option<Value>, Error> {
    let bytes = bytes_of(path)?;
    match repeats(&bytes).into_iter().find(|repeat| !repeat.is_remark) {
        Some(Repeat { key, line, column, .. }) => {
            let message = format!("{key:?} is given twice, the second time");
            Err(Error::Syntax { path: path.to_owned(), message, line, column })
        }
        None => parse(path, &bytes),
    }
}

/// As [`read_own`], for an object of settings. Remarks are left out, and `null` means "not set".
pub fn read_as<T: DeserializeOwned>(path: &Path) -> Result<Option<T>, Error> {
    let Some(mut value) = read_own(path)? else { return Ok(None) };
    let members = value.as_object_mut().ok_or_else(|| Error::not_an_object(path))?;
    members.retain(|key, value| !is_remark(key) && !value.is_null());
    serde_path_to_error::deserialize(value).map(Some).map_err(|fault| Error::invalid(path, fault))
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

/// Keys such as `$schema`, `_comment` and `//`, which people add to JSON for other readers.
pub fn is_remark(name: &str) -> bool {
    name.starts_with(['$', '_']) || name.starts_with("//")
}

/// Whether `value` says `version`, however an editor or a person has spelled the number.
pub fn is_version(value: &Value, version: u32) -> bool {
    *value == f64::from(version) || value.as_str() == Some(&version.to_string())
}

/// Whether a file that cannot be parsed has `key` anywhere, and so may have been meant to set it.
pub fn mentions(path: &Path, key: &str) -> bool {
    // Without its zero bytes, UTF-16 can be searched too.
    bytes_of(path).is_ok_and(|it| String::from_utf8_lossy(&it).replace('\0', "").contains(key))
}

/// An absent file is an empty one.
fn bytes_of(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = files::read_optional(path);
    Ok(bytes.map_err(|cause| Error::Read { path: path.to_owned(), cause })?.unwrap_or_default())
}
