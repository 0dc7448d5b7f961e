//! Text that does not parse.

use interlinked_model::text::shorten;

use super::{Check, Find, Hit};
use crate::Source;

pub(super) const CHECK: Check = Check {
    id: "syntax_error",
    about: "The file does not parse",
    is_default: true,
    finds: &[("a.py", "def total(:\n    return 1\n")],
    passes: &[("a.py", "def total():\n    return 1\n")],
    find: Find::InFile(find),
};

/// Only the first: what follows an error is the parser's guess.
fn find(source: &Source) -> Vec<Hit<'_>> {
    let Some(error) = source.tree.nodes().find(|node| node.is_error()) else { return Vec::new() };
    let message = if error.is_missing() {
        format!("expected `{}`", error.kind())
    } else {
        format!("cannot parse `{}`", shorten(error.text().lines().next().unwrap_or_default(), 60))
    };
    vec![(error, message)]
}
