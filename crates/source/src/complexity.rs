//! The size of a function, and two measures of its branching.
//!
//! Cyclomatic complexity is McCabe's: one, and one more for each condition, loop, handler, case
//! and short-circuit operator. Cognitive complexity follows Campbell's rules, apart from the point
//! for recursion, which needs names resolved. What a Rust macro is given counts only as tokens.

use crate::function::{is_function, is_prose};
use crate::language::{Language, Role};
use crate::tree::Node;

pub(crate) struct Complexity {
    pub tokens: u32,
    pub cyclomatic: u32,
    pub cognitive: u32,
}

impl Complexity {
    pub fn of(language: Language, function: Node<'_>) -> Self {
        let mut sum = Self { tokens: 0, cyclomatic: 1, cognitive: 0 };
        let is_apart =
            |node: Node<'_>| node.is_comment() || is_prose(node) || is_function(language, node);
        let mut nests = Vec::<Node<'_>>::new();
        let nodes = function.walk_into(|node| !is_apart(node) && node.role() != Role::String);
        for node in nodes.skip(1).filter(|node| !is_apart(*node)) {
            while nests.pop_if(|nest| !nest.contains(node)).is_some() {}
            let (paths, effort) = weigh(node, nests.len() as u32);
            sum.cyclomatic += paths;
            sum.cognitive += effort;
            let is_token = node.is_leaf() || node.role() == Role::String;
            sum.tokens += u32::from(is_token && !node.text().trim().is_empty());
            if is_nested(node) {
                nests.push(node);
            }
        }
        sum
    }
}

/// What `node` adds to the cyclomatic and to the cognitive complexity.
fn weigh(node: Node<'_>, nesting: u32) -> (u32, u32) {
    match (node.role(), node.kind()) {
        (Role::If, "elif_clause") | (Role::Filter, _) => (1, 1),
        // Its `else` has the point.
        (Role::If, _) if is_else_if(node) => (1, 0),
        (Role::If | Role::Branch, _) => (1, 1 + nesting),
        (Role::Switch, _) => (0, 1 + nesting),
        (Role::Case, _) => (u32::from(!is_default(node)), 0),
        (_, "else") => match node.parent().map_or("", Node::kind) {
            "let_declaration" => (1, 1 + nesting),
            "conditional_expression" => (0, 0),
            _ => (0, 1),
        },
        (_, "&&" | "||" | "??" | "and" | "or") => weigh_operator(node),
        (_, "goto_statement") => (0, 1),
        (_, "break_statement" | "continue_statement") => (0, node.parts().count() as u32),
        (_, "break_expression" | "continue_expression") => {
            (0, node.parts().any(|part| part.kind() == "label").into())
        }
        _ => (0, 0),
    }
}

/// A run of one operator is read as one thought.
fn weigh_operator(operator: Node<'_>) -> (u32, u32) {
    let Some(parent) = operator.parent() else { return (0, 0) };
    let continues = match parent.kind() {
        "binary_expression" | "boolean_operator" => {
            parent.get("left").is_some_and(|left| left.text_of("operator") == operator.text())
        }
        "let_chain" => operator.earlier().any(|it| it.kind() == "&&"),
        _ => return (0, 0),
    };
    (1, u32::from(!continues))
}

fn is_else_if(node: Node<'_>) -> bool {
    node.field() == "alternative" || node.parent().is_some_and(|it| it.kind() == "else_clause")
}

/// Rust's last arm takes whatever is left, as `case _` does in Python.
fn is_default(case: Node<'_>) -> bool {
    match case.kind() {
        "match_arm" => case
            .rest()
            .find(|it| it.is_named() && !it.is_comment())
            .is_none_or(|it| it.parent() != case.parent()),
        "case_clause" => case.parts().next().is_some_and(|pattern| pattern.text() == "_"),
        _ => false,
    }
}

/// Whether what is inside `node` is one level deeper. The links of an `else if` chain are level.
fn is_nested(node: Node<'_>) -> bool {
    match node.role() {
        Role::If => node.kind() != "elif_clause" && !is_else_if(node),
        Role::Branch | Role::Switch | Role::Closure => true,
        _ => false,
    }
}
