//! Functions that do the same thing in the same words.
//!
//! A function's hash leaves out its name, its comments, whatever a formatter may change, and the
//! names of its parameters and variables. Types, literals and all other names count.

use std::collections::{BTreeMap, HashMap, HashSet};

use interlinked_model::text::{is_listed, sha256_hex};
use interlinked_model::{Finding, Severity};
use serde::{Deserialize, Serialize};

use crate::checks::{Check, Find};
use crate::function::{self, is_prose};
use crate::language::Role;
use crate::tree::Node;
use crate::{Source, Suppressions, testing};

pub(crate) const CHECK: Check = Check {
    id: "repeated_implementation",
    about: "Functions with the same code, apart from the names of their variables",
    is_default: false,
    finds: &[],
    passes: &[],
    find: Find::AcrossFiles,
};

/// Below this many tokens in the body, a shared function would save little.
const MIN_TOKENS: usize = 70;

/// What formatters add and remove. The tree's shape says all that these do.
const PUNCTUATION: &str = ", ; ( ) { } \" ' `";
const WRAPPERS: &str = "parenthesized_expression formal_parameters required_parameter \
    expression_statement string_start string_end empty_statement";

/// Where an identifier is bound: its parent's kind, and its field if that matters.
const BINDERS: &str = "parameter.pattern let_declaration.pattern for_expression.pattern \
    closure_parameters formal_parameters required_parameter.pattern optional_parameter.pattern \
    variable_declarator.name arrow_function.parameter for_in_statement.left catch_clause.parameter \
    array_pattern tuple_pattern parameters lambda_parameters typed_parameter default_parameter.name \
    typed_default_parameter.name assignment.left for_statement.left for_in_clause.left pattern_list \
    as_pattern_target parameter_declaration.name var_spec.name";

/// What [`repeated`] needs of one file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprints {
    functions: Vec<Fingerprint>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Fingerprint {
    hash: String,
    name: String,
    line: u32,
    end_line: u32,
    column: u32,
}

/// One finding for each function that has a twin in `files`, with their hash as its `group`.
pub fn repeated(files: &[(&str, &Fingerprints)]) -> Vec<Finding> {
    let mut groups = BTreeMap::<&str, Vec<_>>::new();
    for (file, fingerprints) in files {
        for function in &fingerprints.functions {
            groups.entry(&function.hash).or_default().push((*file, function));
        }
    }
    let mut findings = Vec::new();
    for members in groups.values_mut().filter(|members| members.len() > 1) {
        members.sort_by_key(|(file, function)| (*file, function.line, function.column));
        for (index, (file, function)) in members.iter().enumerate() {
            let (twin_file, twin) = members[usize::from(index == 0)];
            let place = if twin_file == *file { "this file" } else { twin_file };
            findings.push(Finding {
                check: CHECK.id.to_owned(),
                code: None,
                severity: Severity::Warning,
                file: (*file).to_owned(),
                line: function.line,
                column: function.column,
                message: format!(
                    "`{}` has the same code as `{}` in {place}; consider sharing one",
                    function.name, twin.name
                ),
                group: Some(function.hash.clone()),
            });
        }
    }
    findings.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    findings
}

impl Fingerprints {
    /// Changes when the same text would give other fingerprints, so a cache must store it.
    pub const VERSION: u32 = 1;

    pub(crate) fn of(source: &Source) -> Self {
        let suppressions = Suppressions::of(source.tree.text());
        let is_compared = |node: &Node<'_>| {
            node.get("body").is_some_and(|body| words(body).count() >= MIN_TOKENS)
                && !testing::is_test_code(source, *node)
                && !suppressions.cover(CHECK.id, node.line())
                && !node.walk().any(Node::is_error)
        };
        let functions = function::nodes(source).filter(is_compared).map(|node| Fingerprint {
            hash: sha256_hex(outline(node).as_bytes()),
            name: function::name(source.language, node),
            line: node.line(),
            end_line: node.end_line(),
            column: node.column(),
        });
        Self { functions: functions.collect() }
    }
}

fn code(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let is_code = |node: Node<'_>| !node.is_comment() && !is_prose(node);
    node.walk_into(is_code).filter(move |node| is_code(*node) && !is_layout(*node))
}

fn words(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    code(node).filter(|node| node.is_leaf())
}

fn is_layout(node: Node<'_>) -> bool {
    match node.kind() {
        // rustfmt adds and drops the braces around a closure's or an arm's one expression.
        "block" => {
            node.parts().count() == 1
                && node.parent().is_some_and(|it| matches!(it.role(), Role::Closure | Role::Case))
        }
        kind if node.is_named() => is_listed(WRAPPERS, kind),
        kind => is_listed(PUNCTUATION, kind) || node.text().trim().is_empty(),
    }
}

/// The function's parameters, result and body as one line of text.
fn outline(function: Node<'_>) -> String {
    let bound: HashSet<_> = function.walk().filter(|it| is_bound(*it)).map(Node::text).collect();
    let mut numbers = HashMap::new();
    let mut outline = String::new();
    let mut open = Vec::<Node<'_>>::new();
    let parts = function.parts().filter(|it| !matches!(it.field(), "name" | ""));
    for node in parts.flat_map(code) {
        while open.pop_if(|outer| !outer.contains(node)).is_some() {
            outline.push(')');
        }
        if !node.is_leaf() {
            open.push(node);
            outline.push('(');
            outline.push_str(node.kind());
        } else if node.kind() == "identifier" && bound.contains(node.text()) {
            let next = numbers.len();
            outline.push_str(&format!("${}", numbers.entry(node.text()).or_insert(next)));
        } else if node.kind() == "jsx_text" {
            outline.extend(node.text().split_whitespace());
        } else {
            outline.extend(node.text().split('\r'));
        }
        outline.push('\0');
    }
    outline
}

fn is_bound(node: Node<'_>) -> bool {
    let Some(parent) = node.parent().filter(|_| node.kind() == "identifier") else { return false };
    if parent.kind() == "expression_list" && parent.field() == "left" {
        return parent.parent().is_some_and(|it| it.children().any(|it| it.kind() == ":="));
    }
    BINDERS.split(' ').any(|binder| match binder.split_once('.') {
        Some((kind, field)) => kind == parent.kind() && field == node.field(),
        None => binder == parent.kind(),
    })
}
