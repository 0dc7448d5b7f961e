//! Tests that check nothing.
//!
//! Most tests without an assertion mean to show that something compiles or does not throw. So a
//! test counts only if it is empty, or holds a sham in place of an assertion.

use std::collections::HashSet;

use interlinked_model::text::is_listed;

use super::{Check, Find, Hit, has_comment_above};
use crate::function::{self, statements};
use crate::language::Role;
use crate::tree::Node;
use crate::{Source, testing};

pub(super) const CHECK: Check = Check {
    id: "assertion_free_test",
    about: "A test is empty, or has only a sham of an assertion",
    is_default: false,
    finds: &[
        ("a.test.ts", "it('adds', () => {})\nit('sums', () => check())"),
        ("a.test.ts", "it('adds', () => { add(1, 1); expect(true).toBe(true) })"),
        ("a.test.js", "test('adds', () => { expect(add(1, 1)) })"),
        ("a.rs", "#[test]\nfn adds() {\n    // TODO\n}\n#[test]\nfn sums() { check(); }"),
        ("a.rs", "#[test]\nfn adds() { add(1, 1); assert!(true); }"),
        ("test_a.py", "def test_adds():\n    pass  # TODO\ndef test_sums():\n    check()\n"),
        ("test_a.py", "def test_adds():\n    add(1, 1) == 2\n"),
        ("test_a.py", "def test_adds():\n    add(1, 1)\n    assert True\n"),
        ("a_test.go", "package a\nfunc TestA(t *testing.T) {}\nfunc TestB(t *testing.T) { f(t) }"),
    ],
    passes: &[
        ("a.test.ts", "it('adds', () => { expect(add(1, 1)).toBe(2) })"),
        ("a.test.ts", "it('takes a number', () => { schema.parse(1) })"),
        ("a.test.js", "test('adds', (t) => { t.is(add(1, 1), 2); assert(true) })"),
        ("a.test.js", "const sums = () => {}\nit('adds', () => { sums(2); assert(true) })"),
        ("a.test.js", "it('greets', () => { expect(screen.getByText('Hello')) })"),
        ("a.rs", "#[test]\nfn is_send() { spawn(Cart::new()); }"),
        ("a.rs", "#[test]\n#[should_panic]\nfn overflows() { add(MAX, 1); assert!(true); }"),
        ("test_a.py", "def test_collected():\n    pass\n"),
        ("test_a.py", "def test_starts(server):\n    pass\ndef test_sums():\n    check()\n"),
        ("test_a.py", "class T(Base):\n def test_a(self): pass\n def test_b(self): check()\n"),
        ("test_a.py", "def test_order():\n    with raises(TypeError):\n        a < b\n"),
        ("a_test.go", "package a\nfunc TestRace(t *testing.T) {\n\tgo add()\n\tadd()\n}\n"),
    ],
    find: Find::InFile(find),
};

/// Parts of the names of things that can fail a test.
const CHECKING: &str = "assert expect should check verif valid ensure must test fail panic unwrap \
    raise throw reject warn snapshot match compare equal done unreachable require err \
    getby getallby findby findallby waitfor promise arguments";
const SHAMS: &str = "assertTrue assert(True) assert!(true) assert(true) assert.ok(true) \
    self.assertTrue(True) expect(true).toBe(true) expect(true).toBeTruthy() \
    expect(true).toEqual(true) expect(1).toBe(1) assert_eq!(1,1)";

fn find(source: &Source) -> Vec<Hit<'_>> {
    let tests = function::nodes(source).filter(|node| testing::is_test(source, *node));
    let tests: Vec<_> = tests.filter(|test| !is_set_apart(*test)).collect();
    if tests.is_empty() {
        return Vec::new();
    }
    let declared = function::nodes(source).filter_map(function::own_name);
    let helpers: HashSet<_> = declared.map(Node::text).collect();
    // A file of nothing but empty tests is there to test a test runner.
    let is_fixture = tests.iter().all(|test| is_empty(*test));
    let is_free = |test: &Node<'_>| {
        let Some(body) = test.get("body") else { return false };
        if is_empty(*test) {
            return !is_fixture && is_unwritten(*test);
        }
        let (shams, rest): (Vec<_>, Vec<_>) = statements(body).into_iter().partition(is_sham);
        !shams.is_empty() && !rest.iter().any(|statement| may_check(*statement, *test, &helpers))
    };
    let message = |test| format!("`{}` asserts nothing", function::name(source.language, test));
    tests.into_iter().filter(is_free).map(|test| (test, message(test))).collect()
}

/// A mark may skip a test, expect it to fail, or wrap it in checks. Under a condition, it may
/// stand in for tests that cannot run.
fn is_set_apart(test: Node<'_>) -> bool {
    testing::attributes(test).any(|it| !testing::is_test_attribute(it.text()))
        || test.ancestors().any(|it| it.role() == Role::If)
        || test.ancestors().filter_map(testing::Declaration::of).any(|it| it.is_skipped())
}

/// An assertion of a constant, a comparison whose result is dropped, or `expect` with no matcher.
fn is_sham(statement: &Node<'_>) -> bool {
    let text = statement.text();
    (text.len() < 40 && is_listed(SHAMS, &text.split_whitespace().collect::<String>()))
        || statement.kind() == "comparison_operator"
            && statement.text_of("operators") == "=="
            && statement.parts().any(|side| side.kind() != "identifier")
        || statement.text_of("function") == "expect"
            && !has_part(statement.text_of("arguments"), CHECKING)
}

fn is_empty(test: Node<'_>) -> bool {
    test.get("body").into_iter().flat_map(statements).all(|it| is_listed("pass ...", it.text()))
}

/// An empty test may have a use, which a comment gives. In Python it mostly has one unsaid: its
/// fixtures run, or it hides a test that it inherits.
fn is_unwritten(test: Node<'_>) -> bool {
    let is_remark = |node: &Node<'_>| node.is_comment() || function::is_prose(*node);
    match test.walk().find(is_remark) {
        Some(remark) => has_part(remark.text(), "todo"),
        None => {
            test.kind() != "function_definition"
                && !has_comment_above(testing::attributes(test).last().unwrap_or(test))
        }
    }
}

fn may_check(statement: Node<'_>, test: Node<'_>, helpers: &HashSet<&str>) -> bool {
    // Runners hand a test its means to fail, as `t` or `done`.
    let parameters = test.get("parameters").or_else(|| test.get("parameter"));
    let is_handle = |word| {
        test.role() == Role::Closure
            && parameters.into_iter().flat_map(Node::walk).any(|it| it.text() == word)
    };
    let is_code = |node: Node<'_>| !node.is_comment() && node.role() != Role::String;
    let words = statement.walk_into(is_code).filter(|it| it.is_leaf() && is_code(*it));
    words
        .filter(|it| it.is_named() || it.text().len() > 2)
        .map(Node::text)
        .any(|word| has_part(word, CHECKING) || helpers.contains(word) || is_handle(word))
}

fn has_part(text: &str, parts: &str) -> bool {
    let text = text.to_lowercase();
    parts.split_ascii_whitespace().any(|part| text.contains(part))
}
