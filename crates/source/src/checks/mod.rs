//! The table of built-in checks.
//!
//! Each is narrow on purpose: a finding that is wrong teaches people and agents to ignore the rest.

mod assertions;
mod placeholders;
mod selection;
mod swallowed;
mod syntax;

use interlinked_model::{Finding, Severity};

use crate::tree::Node;
use crate::{Source, fingerprint};

/// How many nodes away a comment is looked for, however long the line.
const NEARBY: usize = 8;

pub static CHECKS: &[Check] = &[
    syntax::CHECK,
    selection::FOCUSED,
    selection::SKIPPED,
    assertions::CHECK,
    swallowed::CHECK,
    placeholders::CHECK,
    fingerprint::CHECK,
];

#[derive(Debug)]
pub struct Check {
    pub id: &'static str,
    pub about: &'static str,
    /// Whether it runs unless `quality_checks` says otherwise.
    pub is_default: bool,
    /// Files, by name and text, in which it finds something.
    pub finds: &'static [(&'static str, &'static str)],
    /// Near misses, in which it finds nothing.
    pub passes: &'static [(&'static str, &'static str)],
    pub(crate) find: Find,
}

#[derive(Debug)]
pub(crate) enum Find {
    InFile(for<'a> fn(&'a Source) -> Vec<Hit<'a>>),
    /// [`repeated`](crate::repeated) does it.
    AcrossFiles,
}

/// A place, and what is wrong there.
pub(crate) type Hit<'a> = (Node<'a>, String);

pub(crate) fn run(source: &Source) -> Vec<Finding> {
    let mut findings = Vec::new();
    for check in CHECKS {
        let Find::InFile(find) = check.find else { continue };
        let is_error = check.id == syntax::CHECK.id;
        findings.extend(find(source).into_iter().map(|(node, message)| Finding {
            check: check.id.to_owned(),
            code: None,
            severity: if is_error { Severity::Error } else { Severity::Warning },
            file: source.file.clone(),
            line: node.line(),
            column: node.column(),
            message,
            group: None,
        }));
    }
    findings
}

/// The comments inside `node`, and one that follows on its last line.
fn comments(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let trailing = node.rest().take_while(move |it| it.line() == node.end_line()).take(NEARBY);
    node.walk().chain(trailing).filter(|it| it.is_comment())
}

/// Whether a comment ends on the line above `node`. It need not be a sibling: Python's grammar may
/// leave it in the block before.
fn has_comment_above(node: Node<'_>) -> bool {
    let before = node.preceding().filter(|it| !it.contains(node));
    before.take_while(|it| it.end_line() + 1 >= node.line()).take(NEARBY).any(Node::is_comment)
}
