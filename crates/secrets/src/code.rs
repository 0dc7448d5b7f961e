//! What follows a secret's name in source code and is not its value.
//!
//! Code puts its literals in quotes, while settings files and logs often do not. So an unquoted
//! value is spared only where the text around it is plainly code.

use std::ops::Range;

use crate::scan::{is_name, run};

const KEYWORDS: &str = "None Option String await bool boolean false new nil null number str string \
    true undefined";
const OWNERS: [&str; 3] = ["process.env.", "self.", "this."];
const DECLARERS: [&str; 4] = ["let ", "mut ", "const ", "val "];

/// Whether the unquoted text at `start`, which is given to the name at `label`, is a type or an
/// expression.
pub fn is_expression(text: &str, label: &Range<usize>, start: usize) -> bool {
    let bytes = text.as_bytes();
    let borrows = run(bytes, start, |byte| byte == b'&');
    let word = run(bytes, borrows.end, is_name);
    let (value, after) = (&text[word.clone()], &bytes[word.end..]);
    let is_owned = |name: &str| OWNERS.iter().any(|owner| name.starts_with(owner));
    if is_owned(value) || KEYWORDS.split(' ').any(|keyword| keyword == value) {
        return true;
    }
    // Passwords mostly have a digit, and names mostly do not.
    if value.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let (before, between) = (&text[..label.start], text[label.end..start].trim());
    let is_declared = between == "="
        && (is_owned(&text[label.clone()]) || DECLARERS.iter().any(|it| before.ends_with(it)))
        || between.starts_with(": ") && between.ends_with(" =");
    let is_match_arm = between == "=>" && before.ends_with("::");
    let is_member = between == "\":" && matches!(after, [b',' | b'}', ..] | [b' ', b'}', ..]);
    let is_last_on_line = !value.is_empty() && matches!(after, [b',', b'\r' | b'\n', ..] | [b',']);
    let is_borrowed = !borrows.is_empty() && after.first().is_some_and(|it| b"',)<|".contains(it));
    let is_applied = matches!(after, [b'(' | b'[', ..] | [b':', b':', ..] | [b'!', b'(', ..]);
    is_declared || is_match_arm || is_member || is_last_on_line || is_borrowed || is_applied
}

/// Whether `value` only says where the secret is, as `$TOKEN`, `${{ secrets.KEY }}` and a format
/// string's `{token}` do.
pub fn is_reference(value: &str) -> bool {
    let value = value.strip_prefix("Bearer ").unwrap_or(value);
    if let Some(slot) = value.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
        return slot.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    }
    let Some(rest) = value.strip_prefix('$') else { return false };
    let is_variable = |name: &str| {
        name.bytes().all(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || b == b'_')
    };
    match rest.strip_prefix('{') {
        Some(braced) => braced.starts_with('{') || is_variable(braced.trim_end_matches('}')),
        None => rest.starts_with('(') || is_variable(rest),
    }
}
