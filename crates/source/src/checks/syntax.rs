//! Text that does not parse.
//!
//! The grammars lag behind their languages: TypeScript's refuses one valid file in ten of some
//! projects. No new syntax leaves a bracket open, so in Rust, TypeScript and JavaScript a parse
//! error counts only where one is. The compilers report the rest.

use interlinked_model::text::shorten;

use super::{Check, Find, Hit};
use crate::Source;
use crate::language::Language;
use crate::tree::Node;

pub(super) const CHECK: Check = Check {
    id: "syntax_error",
    about: "The file does not parse",
    is_default: true,
    finds: &[
        ("a.rs", "fn total() -> u32 {\n    sum(1, 2\n}\n"),
        ("a.ts", "export function total() {\n  if (ready) {\n  return 1\n}\n"),
        ("a.tsx", "const Cart = () => <b>{total</b>\n"),
        ("a.js", "function total() {\n  return 1\n}\n}\n"),
        ("a.py", "def total()\n    return 1\n"),
        ("a.go", "package a\nfunc Total() int {\n\tx := \n}\n"),
    ],
    passes: &[
        ("a.rs", "unsafe extern \"C\" {\n    pub type Window;\n    pub safe fn open();\n}\n"),
        ("a.rs", "fn open() -> [char; 1] { ['('] } // )\n"),
        ("a.ts", "interface Box<in out T> { value: T }\nconst rows = sql<{ n: 1 }>`count(`\n"),
        ("a.js", "// @flow\nfunction total(items: Array<?Item>): number { return 1 }\n"),
        ("a.py", "class Box[T = int, *Ts = *tuple[int]]:\n    text = t'{value}'\n"),
        ("a.py", "try:\n    pass\nexcept* KeyError:\n    pass\n"),
        ("a.py", "try:\n    pass\nexcept KeyError, OSError:\n    pass\n"),
        ("a.py", "*(a), b = rows[*c or d]\n"),
        ("a.py", "class A:\n    x = 1\n    @property\n# @cached\n    def f(self): pass\n"),
        ("a.py", "lazy import json\nlazy from os import path\n"),
        ("a.py", "def f():\n    return (a.\nb)\n"),
        ("a.go", "package a\nvar p, q = new(42), new(f(1) + 2)\n"),
        ("a.go", "package a\nfunc (l List[T]) Map[U any](f func(T) U) List[U] { return nil }\n"),
        ("a.go", "package a\ntype Set[T comparable] = map[T]bool"),
    ],
    find: Find::InFile(find),
};

/// Only the first: what follows an error is the parser's guess.
fn find(source: &Source) -> Vec<Hit<'_>> {
    let Some(error) = source.tree.nodes().find(|node| node.is_error()) else { return Vec::new() };
    let is_trusted = matches!(source.language, Language::Python | Language::Go);
    let refusal = || (is_trusted && !is_known_gap(source, error)).then(|| describe(error));
    let bracket = unmatched_bracket(source).filter(|(it, _)| is_uneven(source, *it, error));
    bracket.or_else(refusal).into_iter().collect()
}

/// After an error, above all in an escape, the parser may read a string as code and so lose a
/// bracket. A plain count is the second opinion.
fn is_uneven(source: &Source, bracket: Node<'_>, error: Node<'_>) -> bool {
    let text = source.tree.text();
    let pairs = [['(', ')'], ['[', ']'], ['{', '}']];
    let mut its_pair = pairs.into_iter().filter(|pair| bracket.text().contains(*pair));
    !error.text().starts_with('\\')
        && its_pair.any(|[open, close]| text.matches(open).count() != text.matches(close).count())
}

fn unmatched_bracket(source: &Source) -> Option<Hit<'_>> {
    let unclosed = |opener: Node<'_>| format!("`{}` is never closed", opener.text());
    let mut open = Vec::<(Node<'_>, &str)>::new();
    for token in source.tree.nodes().filter(|it| !it.is_named() && !it.is_missing()) {
        match token.kind() {
            "(" => open.push((token, ")")),
            "[" => open.push((token, "]")),
            "{" | "${" => open.push((token, "}")),
            "{|" => open.push((token, "|}")),
            closer @ (")" | "]" | "}" | "|}") => match open.pop() {
                Some((_, wanted)) if wanted == closer => {}
                Some((opener, _)) if open.iter().any(|(_, wanted)| *wanted == closer) => {
                    return Some((opener, unclosed(opener)));
                }
                _ => return Some((token, format!("`{closer}` closes nothing"))),
            },
            _ => {}
        }
    }
    open.pop().map(|(opener, _)| (opener, unclosed(opener)))
}

/// What Python and Go are known to allow and their grammars do not.
fn is_known_gap(source: &Source, error: Node<'_>) -> bool {
    let mut lines = source.tree.text().lines().skip(error.line() as usize - 1);
    let (line, next) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
    let line = line.trim_start_matches([' ', '\t', '\u{feff}']);
    match source.language {
        Language::Go => {
            ["new(", "make("].iter().any(|it| line.contains(it))
                || line.starts_with("func (") && line.contains('[')
        }
        _ => {
            line.starts_with("lazy ")
                || line.starts_with('@') && next.trim_start().starts_with('#')
                || ["*(", "*[", "[*"].iter().any(|it| line.contains(it))
                || error.ancestors().any(|it| it.kind() == "type_parameter")
                || dedents_in_brackets(source)
        }
    }
}

/// Indentation means nothing between brackets, but Python's grammar may end a block there.
fn dedents_in_brackets(source: &Source) -> bool {
    let (mut depth, mut line, mut margin) = (0, 0, 0);
    for token in source.tree.nodes().filter(|it| it.is_leaf() && !it.is_comment()) {
        if token.line() > line && depth == 0 {
            margin = token.column();
        } else if token.line() > line && token.column() < margin {
            return true;
        }
        line = token.end_line();
        depth += i32::from(matches!(token.kind(), "(" | "[" | "{"));
        depth -= i32::from(matches!(token.kind(), ")" | "]" | "}"));
    }
    false
}

fn describe(error: Node<'_>) -> Hit<'_> {
    let message = if error.is_missing() {
        format!("expected `{}`", error.kind())
    } else {
        format!("cannot parse `{}`", shorten(error.text().lines().next().unwrap_or_default(), 60))
    };
    (error, message)
}
