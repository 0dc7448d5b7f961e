//! Functions that were left to be written later.

use interlinked_model::text::is_listed;

use super::{Check, Find, Hit};
use crate::function::{self, statements};
use crate::language::Role;
use crate::tree::Node;
use crate::{Source, testing};

pub(super) const CHECK: Check = Check {
    id: "placeholder_body",
    about: "A function has a note in place of its body",
    is_default: true,
    finds: &[
        ("a.rs", "fn total() -> u32 { todo!() }"),
        ("a.ts", "function total() { throw new Error('TODO') }"),
        ("a.js", "const total = () => {\n  // TODO: implement\n  return null\n}"),
        ("a.py", "def total():\n    # TODO\n    pass\n"),
        ("a.py", "def total():\n    raise NotImplementedError('not yet implemented')\n"),
        ("a.go", "package a\nfunc Total() int {\n\tpanic(\"TODO\")\n}\n"),
    ],
    passes: &[
        ("a.rs", "fn seek() -> u32 { unimplemented!(\"pipes cannot seek\") }"),
        ("a.rs", "#[cfg(test)]\nmod tests { fn fake() -> u32 { todo!() } }"),
        ("a.ts", "function total() {\n  // TODO: cache this\n  return sum(items)\n}"),
        ("a.py", "class Shape:\n    def area(self):\n        raise NotImplementedError\n"),
        ("a.py", "def on_start():\n    pass\n"),
        ("a.py", "def offset():\n    # TODO: chunks are implemented now\n    return 0\n"),
        ("a.py", "def on_start():\n    # TODO: drop this hook in 3.0\n    pass\n"),
    ],
    find: Find::InFile(find),
};

const UNFINISHED: &[&str] = &[
    "not yet implemented",
    "not implemented yet",
    "implement me",
    "implementation goes here",
    "rest of the implementation",
    "existing code",
];

fn find(source: &Source) -> Vec<Hit<'_>> {
    let placeholders = function::nodes(source)
        .filter(|node| is_placeholder(*node) && !testing::is_test_code(source, *node));
    let message =
        |node| format!("`{}` is only a placeholder", function::name(source.language, node));
    placeholders.map(|node| (node, message(node))).collect()
}

fn is_placeholder(function: Node<'_>) -> bool {
    let Some(body) = function.get("body") else { return false };
    // Python's grammar leaves a comment at the top of a body outside it.
    let inside = function.walk_into(|it| it == body || body.contains(it));
    let mut comments = inside.filter(|it| it.is_comment());
    let mut has_note = || comments.any(|comment| is_note(comment.text()));
    match statements(body)[..] {
        [] => has_note(),
        [only] if only.text_of("macro") == "todo" => true,
        [only] if gives_up(only) => {
            has_note() || only.walk().any(|it| it.role() == Role::String && is_note(it.text()))
        }
        [only] => does_nothing(only) && has_note(),
        _ => false,
    }
}

fn is_note(text: &str) -> bool {
    let text = text.to_lowercase();
    let words: Vec<_> =
        text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    // A TODO about anything else may sit in a body that is meant to be as it is. The middle word
    // is an owner, as in `TODO(ada): implement`.
    matches!(
        words[..],
        ["todo"] | ["todo", "implement", ..] | ["todo", _, "implement" | "implemented", ..]
    ) || UNFINISHED.iter().any(|phrase| text.contains(phrase))
}

fn gives_up(statement: Node<'_>) -> bool {
    matches!(statement.kind(), "throw_statement" | "raise_statement")
        || matches!(statement.text_of("macro"), "panic" | "unimplemented")
        || statement.text_of("function") == "panic"
}

/// `pass`, or a result that says nothing.
fn does_nothing(statement: Node<'_>) -> bool {
    const EMPTY: &str = "pass ... return null undefined None nil false False true True 0 Ok \
        ( ) [ ] { } , ; \" '";
    let mut words = statement.walk().filter(|it| it.is_leaf() && !it.is_comment());
    words.all(|word| is_listed(EMPTY, word.text()))
}
