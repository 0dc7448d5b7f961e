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
use crate::language::{Language, Role};
use crate::tree::Node;
use crate::{Source, Suppressions, testing};

/// An example that is long enough to count.
macro_rules! total {
    ($name:literal, $base:literal) => {
        concat!(
            "def ",
            $name,
            "(items, rate):\n",
            "    paid = [it.count * it.price for it in items if it.count > 0 and not it.is_gift]\n",
            "    owed = [it.refund.amount * it.refund.share for it in items if it.refund]\n",
            "    log.debug('paid %s, owed %s', paid, owed, extra=rate.region.name)\n",
            "    return round((sum(paid) - sum(owed)) * (",
            $base,
            " + rate.value), rate.digits)\n",
        )
    };
}

pub(crate) const CHECK: Check = Check {
    id: "repeated_implementation",
    about: "Functions with the same code, apart from the names of their variables",
    is_default: false,
    finds: &[("a.py", concat!(total!("total", "1"), total!("cost", "1")))],
    passes: &[("a.py", concat!(total!("total", "1"), total!("cost", "2")))],
    find: Find::AcrossFiles,
};

/// Below this many tokens in the body, a shared function would save little.
const MIN_TOKENS: usize = 70;

/// A function is hashed with all that is inside it, so each level costs another pass.
const MAX_NESTING: usize = 4;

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

const GO_PLATFORMS: &str = "aix android darwin dragonfly freebsd illumos ios js linux netbsd \
    openbsd plan9 solaris wasip1 windows 386 amd64 arm arm64 loong64 mips mips64 ppc64 ppc64le \
    riscv64 s390x wasm";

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
    column: u32,
    /// The hash of the function around it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    outer: Option<String>,
}

/// One finding for each function that has a twin in `files`, with their hash as its `group`.
pub fn repeated(files: &[(&str, &Fingerprints)]) -> Vec<Finding> {
    let mut groups = BTreeMap::<&str, Vec<_>>::new();
    for (file, fingerprints) in files {
        for function in &fingerprints.functions {
            groups.entry(&function.hash).or_default().push((*file, function));
        }
    }
    groups.retain(|_, members| members.len() > 1);
    // Functions inside twins are twins too, which is no news.
    let twins: HashSet<_> = groups.keys().copied().collect();
    let is_inner = |it: &Fingerprint| it.outer.as_deref().is_some_and(|hash| twins.contains(hash));
    groups.retain(|_, members| !members.iter().all(|(_, function)| is_inner(function)));

    let mut findings = Vec::new();
    for members in groups.values_mut() {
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
        if stands_alone(source) {
            return Self::default();
        }
        let suppressions = Suppressions::of(source.tree.text());
        let is_compared = |node: &Node<'_>| {
            let is_function = |it: &Node<'_>| matches!(it.role(), Role::Function | Role::Closure);
            node.ancestors().filter(is_function).nth(MAX_NESTING).is_none()
                && node.get("body").is_some_and(|body| words(body).nth(MIN_TOKENS - 1).is_some())
                && !testing::is_test_code(source, *node)
                && !testing::attributes(*node).any(|it| it.text().starts_with("#[cfg("))
                && !suppressions.cover(CHECK.id, node.line())
                && !node.walk().any(Node::is_error)
        };
        let (mut functions, mut open) = (Vec::new(), Vec::<(Node<'_>, String)>::new());
        for node in function::nodes(source).filter(is_compared) {
            while open.pop_if(|(outer, _)| !outer.contains(node)).is_some() {}
            // The same words in methods of two Rust types are about different fields.
            let owner = function::owner(node).filter(|_| source.language == Language::Rust);
            let hash = sha256_hex((outline(node) + owner.unwrap_or_default()).as_bytes());
            functions.push(Fingerprint {
                hash: hash.clone(),
                name: function::name(source.language, node),
                line: node.line(),
                column: node.column(),
                outer: open.last().map(|(_, hash)| hash.clone()),
            });
            open.push((node, hash));
        }
        Self { functions }
    }
}

/// An example, or a Go file for some platforms only, has to stand by itself.
fn stands_alone(source: &Source) -> bool {
    let stem = source.file.strip_suffix(".go").and_then(|stem| stem.rsplit_once('_'));
    let mut head = source.tree.nodes().skip(1).take_while(|node| node.is_comment());
    source.file.split('/').any(|part| is_listed("example examples migrations", part))
        || stem.is_some_and(|(_, platform)| is_listed(GO_PLATFORMS, platform))
        || head.any(|comment| comment.text().starts_with("//go:build"))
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
    let is_async = |it: Node<'_>| matches!(it.kind(), "async" | "function_modifiers");
    let parts =
        function.children().filter(|it| is_async(*it) || !matches!(it.field(), "name" | ""));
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
