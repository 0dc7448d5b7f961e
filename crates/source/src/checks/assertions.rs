//! Tests that check nothing.

use std::collections::HashSet;

use super::{Check, Find, Hit};
use crate::language::{Language, Role};
use crate::tree::Node;
use crate::{Source, function, testing};

pub(super) const CHECK: Check = Check {
    id: "assertion_free_test",
    about: "A test checks no result",
    is_default: false,
    finds: &[("a.test.ts", "it('adds', () => { add(1, 1) })")],
    passes: &[("a.test.ts", "it('adds', () => { expect(add(1, 1)).toBe(2) })")],
    find: Find::InFile(find),
};

/// Parts of the names of things that can fail a test.
const CHECKING: &str = "assert expect should check verif valid ensure must test fail panic unwrap \
    raise throw reject warn snapshot match compare equal done unreachable require err";

fn find(source: &Source) -> Vec<Hit<'_>> {
    let tests = function::nodes(source).filter(|node| testing::is_test(source, *node));
    let helpers: HashSet<_> = function::nodes(source).map(|it| it.text_of("name")).collect();
    let is_free = |test: &Node<'_>| {
        let Some(body) = test.get("body") else { return false };
        let parameters = test.get("parameters").into_iter().flat_map(Node::walk);
        let handles: Vec<_> = parameters
            .filter(|it| it.kind() == "identifier" && source.language != Language::Python)
            .map(Node::text)
            .collect();
        let words = body.walk_into(|it| !it.is_comment() && it.role() != Role::String);
        testing::attributes(*test).all(|it| it.text() == "#[test]")
            && !words.filter(|it| it.is_leaf() && !it.is_comment()).map(Node::text).any(|word| {
                let lower = word.to_lowercase();
                CHECKING.split(' ').any(|part| lower.contains(part))
                    || helpers.contains(word)
                    || handles.contains(&word)
                    || matches!(word, "?" | "!")
            })
    };
    let message = |test| format!("`{}` asserts nothing", function::name(source.language, test));
    tests.filter(is_free).map(|test| (test, message(test))).collect()
}
