//! Which nodes count as functions, and what they are called.

use std::iter;
use std::ops::Range;

use interlinked_model::text::shorten;
use serde::Serialize;

use crate::complexity::Complexity;
use crate::language::{Language, Role};
use crate::tree::Node;
use crate::{Source, testing};

/// Many functions on one line share what stands above it, so that work is bounded.
const MAX_REMARKS: usize = 500;

/// A declared function, or a closure that is bound to a name, is a test, or stands outside any
/// function. Any other closure is part of the function around it.
///
/// `tokens` and the complexities leave out functions declared inside, which have their own.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Function {
    /// With its type's name, as in `Cart.total` or `Cart::total`.
    pub name: String,
    /// From 1.
    pub line: u32,
    /// Where its body starts, which is after a signature of several lines.
    #[serde(skip)]
    pub body_line: u32,
    pub end_line: u32,
    /// In the text as it was given, with any byte order mark.
    #[serde(skip)]
    pub bytes: Range<usize>,
    /// From the comments and attributes just above it to its start. It may be empty.
    #[serde(skip)]
    pub preamble: Range<usize>,
    /// Without comments. A string is one token.
    pub tokens: u32,
    pub cyclomatic: u32,
    pub cognitive: u32,
    /// A test, or other code that only tests use.
    pub is_test: bool,
}

impl Function {
    pub(crate) fn of(source: &Source, node: Node<'_>) -> Self {
        let Complexity { tokens, cyclomatic, cognitive } = Complexity::of(source.language, node);
        Self {
            name: name(source.language, node),
            line: node.line(),
            body_line: node.get("body").unwrap_or(node).line(),
            end_line: node.end_line(),
            bytes: node.bytes(),
            preamble: preamble(node),
            tokens,
            cyclomatic,
            cognitive,
            is_test: testing::is_test_code(source, node),
        }
    }
}

pub(crate) fn nodes(source: &Source) -> impl Iterator<Item = Node<'_>> {
    source.tree.nodes().filter(|node| is_function(source.language, *node))
}

pub(crate) fn is_function(language: Language, node: Node<'_>) -> bool {
    let is_around = |outer: Node<'_>| match outer.role() {
        Role::Closure => !testing::is_suite(outer),
        role => role == Role::Function,
    };
    match (node.role(), language) {
        (Role::Function, _) => true,
        (Role::Closure, Language::Rust | Language::Python | Language::Go) => {
            !node.ancestors().any(is_around)
        }
        (Role::Closure, _) => {
            !testing::is_suite(node)
                && (binding(node).is_some()
                    || testing::title(node).is_some()
                    || !node.ancestors().any(is_around))
        }
        _ => false,
    }
}

pub(crate) fn name(language: Language, node: Node<'_>) -> String {
    let own = own_name(node).map(Node::text);
    let name = match (own.or_else(|| testing::title(node)), owner(node)) {
        (Some(own), Some(owner)) if language == Language::Rust => format!("{owner}::{own}"),
        (Some(own), Some(owner)) => format!("{owner}.{own}"),
        (Some(own), None) => own.to_owned(),
        (None, _) => "(anonymous)".to_owned(),
    };
    tidy(&name)
}

fn preamble(function: Node<'_>) -> Range<usize> {
    // They stand before the whole statement, as with `export const total = () => {}`.
    let opens_with_it = |it: &Node<'_>| {
        it.parent().is_some()
            && (it.line() == function.line() || it.kind() == "decorated_definition")
    };
    let mut first = function;
    for whole in iter::once(function).chain(function.ancestors().take_while(opens_with_it)) {
        for above in whole.earlier().take(MAX_REMARKS) {
            let is_remark =
                above.is_comment() || matches!(above.kind(), "attribute_item" | "decorator");
            if !is_remark || above.end_line() + 1 < first.line() {
                break;
            }
            first = above;
        }
    }
    first.bytes().start..function.bytes().start
}

/// A name or title as one short line.
pub(crate) fn tidy(name: &str) -> String {
    shorten(&name.split_whitespace().collect::<Vec<_>>().join(" "), 100).into_owned()
}

/// A closure also takes the name of a call that wraps it, as in `const Cart = memo(() => {})`.
pub(crate) fn own_name(node: Node<'_>) -> Option<Node<'_>> {
    let wrapper = || node.parent().filter(|it| it.kind() == "arguments")?.parent();
    node.get("name").or_else(|| binding(node)).or_else(|| binding(wrapper()?))
}

/// The statements of a block, or the one expression that stands for it.
pub(crate) fn statements(body: Node<'_>) -> Vec<Node<'_>> {
    if !matches!(body.kind(), "block" | "statement_block") {
        return vec![body];
    }
    let list = body.parts().find(|part| part.kind() == "statement_list").unwrap_or(body);
    let statements = list.parts().filter(|it| it.kind() != "empty_statement" && !is_prose(*it));
    let bare = |it: Node<'_>| it.kind() == "expression_statement" && it.parts().count() == 1;
    statements.map(|it| it.parts().next().filter(|_| bare(it)).unwrap_or(it)).collect()
}

/// A docstring, or a directive such as `"use strict"`.
pub(crate) fn is_prose(node: Node<'_>) -> bool {
    node.kind() == "expression_statement"
        && node.parts().all(|part| part.role() == Role::String)
        && node.parent().is_some_and(|block| block.parts().next() == Some(node))
}

/// The name that a closure is assigned to.
fn binding(closure: Node<'_>) -> Option<Node<'_>> {
    let parent = closure.parent()?;
    parent.get(match parent.kind() {
        "variable_declarator" | "public_field_definition" | "static_item" | "const_item" => "name",
        "assignment_expression" | "assignment" => "left",
        "field_definition" => "property",
        "pair" => "key",
        _ => return None,
    })
}

/// The name of the type that a method belongs to.
pub(crate) fn owner(node: Node<'_>) -> Option<&str> {
    let named = match node.get("receiver") {
        Some(receiver) => receiver,
        None => {
            let is_scope =
                |it: &Node<'_>| matches!(it.role(), Role::Owner | Role::Function | Role::Closure);
            let owner = node.ancestors().find(is_scope).filter(|it| it.role() == Role::Owner)?;
            owner.get("name").or_else(|| owner.get("type"))?
        }
    };
    Some(named.walk().find(|it| it.kind() == "type_identifier").unwrap_or(named).text())
}
