//! Marks that keep tests from running.

use interlinked_model::text::is_listed;

use super::{Check, Find, Hit, comments, has_comment_above};
use crate::language::{Language, Role};
use crate::testing::{self, Declaration};
use crate::tree::Node;
use crate::{Source, function};

pub(super) const FOCUSED: Check = Check {
    id: "focused_tests",
    about: "A test is marked as the only one to run",
    is_default: true,
    finds: &[
        ("a.test.ts", "it.only('adds', () => { expect(add(1, 1)).toBe(2) })"),
        ("a.test.js", "describe.only.each([1])('cart %i', (n) => {})"),
        ("a.test.js", "test.only(add.name, checksSums(add))"),
        ("a.spec.tsx", "test.describe.only('cart', () => {})"),
        ("a.spec.js", "fit('adds', function () { expect(add(1, 1)).toBe(2) })"),
    ],
    passes: &[
        ("a.test.ts", "// it.only('adds', () => {})\nconst text = \"it.only('adds', () => {})\""),
        ("a.js", "fit(points, (x) => x * 2); model.fit('linear', () => {})"),
        ("a.js", "const run = isFocused ? it.only : it"),
    ],
    find: Find::InFile(focused),
};

pub(super) const SKIPPED: Check = Check {
    id: "skipped_tests",
    about: "A test is always skipped, and nothing says why",
    is_default: true,
    finds: &[
        ("a.test.ts", "it.skip('adds', () => { expect(add(1, 1)).toBe(2) })"),
        ("a.test.js", "xdescribe('cart', () => { it('adds', () => check()) })"),
        ("a.rs", "#[test]\n#[ignore]\nfn adds() { assert_eq!(add(1, 1), 2); }"),
        ("test_a.py", "@pytest.mark.skip\ndef test_adds():\n    assert add(1, 1) == 2\n"),
        ("test_a.py", "def test_adds():\n    pytest.skip()\n    assert add(1, 1) == 2\n"),
        ("a_test.go", "package a\nfunc TestAdds(t *testing.T) {\n\tt.Skip()\n\tcheck(t)\n}\n"),
    ],
    passes: &[
        ("a.test.ts", "// The sandbox has no printer.\nit.skip('prints', () => check())"),
        ("a.test.ts", "if (isWindows) { it.skip('links', () => check()) }"),
        ("a.test.ts", "test('links', () => { test.skip(isWindows, 'no links'); check() })"),
        ("a.rs", "#[test]\n#[ignore = \"needs a printer\"]\nfn prints() { check(); }"),
        ("a.rs", "#[test]\n#[ignore] // Takes an hour.\nfn all() { check(); }"),
        ("a.rs", "#[test]\n#[cfg_attr(miri, ignore)]\nfn all() { check(); }"),
        ("test_a.py", "@pytest.mark.skip(reason='no printer')\ndef test_it():\n    check()\n"),
        ("test_a.py", "class T:\n # Takes an hour.\n @unittest.skip\n def test_all(self): f()\n"),
        ("a_test.go", "package a\nfunc TestAll(t *testing.T) {\n\tif short { t.Skip() }\n}\n"),
    ],
    find: Find::InFile(skipped),
};

const DECORATORS: &str = "@pytest.mark.skip @pytest.mark.skip() @unittest.skip @unittest.skip() \
    @mark.skip @mark.skip()";
const CALLS: &str = "t.Skip() t.SkipNow() pytest.skip() this.skip()";

fn focused(source: &Source) -> Vec<Hit<'_>> {
    let focused = declarations(source).filter(|(_, it)| it.has("only fit fdescribe"));
    let message =
        |title| format!("`{}` is focused, so the other tests do not run", function::tidy(title));
    focused.map(|(call, declaration)| (call, message(declaration.title))).collect()
}

fn skipped(source: &Source) -> Vec<Hit<'_>> {
    let declared = declarations(source)
        .filter(|(call, it)| it.is_skipped() && is_bare(*call))
        .map(|(call, declaration)| (call, function::tidy(declaration.title)));
    let marked = function::nodes(source)
        .filter(|node| testing::is_test(source, *node))
        .filter_map(|test| Some((mark(test)?, function::name(source.language, test))));
    let message = |name| format!("`{name}` is skipped without a reason; run it, or say why not");
    declared.chain(marked).map(|(node, name)| (node, message(name))).collect()
}

fn declarations(source: &Source) -> impl Iterator<Item = (Node<'_>, Declaration<'_>)> {
    let is_script = !matches!(source.language, Language::Rust | Language::Python | Language::Go);
    let calls = source.tree.nodes().filter(move |it| is_script && it.kind() == "call_expression");
    calls.filter_map(|call| Some((call, Declaration::of(call)?)))
}

/// Whether a skipping call has neither a condition around it nor a comment at its head.
fn is_bare(call: Node<'_>) -> bool {
    !call.ancestors().any(|it| matches!(it.role(), Role::If | Role::Branch | Role::Switch))
        && !has_comment_above(call)
        && !comments(call).any(|comment| comment.line() <= call.line() + 1)
}

/// The attribute or first statement that skips `test`, unless a comment may explain it.
fn mark(test: Node<'_>) -> Option<Node<'_>> {
    let is_skip = |it: &Node<'_>| it.text() == "#[ignore]" || is_listed(DECORATORS, it.text());
    let first = function::statements(test.get("body")?).into_iter().next();
    let call = first.filter(|it| is_listed(CALLS, it.text()));
    let mark = testing::attributes(test).find(is_skip).or(call)?;
    let head = testing::attributes(test).last().unwrap_or(test);
    let is_near = |it: &Node<'_>| it.line() <= test.line().max(mark.line()) + 1;
    let is_explained = has_comment_above(head)
        || head.walk().chain(head.rest()).take_while(is_near).any(Node::is_comment);
    (!is_explained).then_some(mark)
}
