//! What counts as a function, and its measures.

use crate::parse;

/// Each function as `name cyclomatic cognitive`, with `test` after a test's.
#[track_caller]
fn check(file: &str, text: &str, expected: &str) {
    let shown = parse(file, text).functions().into_iter().map(|it| {
        format!(
            "{} {} {}{}",
            it.name,
            it.cyclomatic,
            it.cognitive,
            if it.is_test { " test" } else { "" }
        )
    });
    assert_eq!(shown.collect::<Vec<_>>().join(", "), expected);
}

#[test]
fn the_same_logic_weighs_the_same_in_each_language() {
    // for: 1; if: 2, and 1 for its `&&`s; else if: 1; else: 1; the innermost if: 3.
    let script =
        "function f() { for (x of xs) { if (a && b && c) {} else if (d) {} else { if (e) {} } } }";
    check("a.js", script, "f 7 9");
    check("a.ts", script, "f 7 9");
    check(
        "a.rs",
        "fn f() { for x in xs { if a && b && c {} else if d {} else { if e {} } } }",
        "f 7 9",
    );
    check(
        "a.go",
        "package a\nfunc f() { for range xs { if a && b && c {} else if d {} else { if e {} } } }",
        "f 7 9",
    );
    let python = "def f():\n for x in xs:\n  if a and b and c: pass\n  elif d: pass\n  else:\n   if e: pass\n";
    check("a.py", python, "f 7 9");
}

#[test]
fn a_switch_is_one_thought_and_many_paths() {
    check("a.js", "function f() { switch (x) { case 1: case 2: break; default: } }", "f 3 1");
    check("a.rs", "fn f() { match x { 1 => a, 2 => b, _ => c } }", "f 3 1");
    check("a.go", "package a\nfunc f() { switch x {\ncase 1:\ncase 2:\ndefault:\n} }", "f 3 1");
    check("a.py", "def f():\n match x:\n  case 1: pass\n  case 2: pass\n  case _: pass\n", "f 3 1");
}

#[test]
fn other_branches() {
    check("a.js", "function f() { return a && b || c ? 1 : 2 }", "f 4 3");
    check("a.js", "function f() { try { g() } catch { if (a) h() } }", "f 3 3");
    check("a.js", "function f() { o: for (;;) for (;;) continue o }", "f 3 4");
    check("a.rs", "fn f(x: &&u8) { let Some(y) = g(|| 1) else { return }; }", "f 2 1");
    check("a.py", "def f():\n return [x if x else 0 for x in xs if x]\n", "f 4 3");
}

#[test]
fn an_inline_closure_belongs_to_its_function_and_a_named_one_does_not() {
    check("a.js", "function f() { xs.map((x) => { if (x) g() }) }", "f 2 2");
    check("a.js", "function f() { const g = (x) => { if (x) h() } }", "f 1 0, g 2 1");
    check("a.py", "def f():\n def g():\n  if a: pass\n", "f 1 0, g 2 1");
}

#[test]
fn names() {
    check("a.rs", "impl<T> Sum for Cart<T> { fn total() {} }", "Cart::total 1 0");
    check("a.go", "package a\nfunc (c *Cart[T]) Total() {}", "Cart.Total 1 0");
    check("a.py", "class Cart:\n @property\n def total(self): pass\n", "Cart.total 1 0");
    check("a.ts", "class Cart { total() {}\n add = () => {} }", "Cart.total 1 0, Cart.add 1 0");
    check("a.tsx", "const Cart = memo(() => <b />); run(() => {})", "Cart 1 0, (anonymous) 1 0");
}

#[test]
fn tests_and_their_helpers() {
    check(
        "a.rs",
        "fn f() {}\n#[cfg(test)]\nmod tests { fn helper() {} }",
        "f 1 0, helper 1 0 test",
    );
    check("a.js", "describe('cart', () => { it('adds', () => {}) })", "adds 1 0 test");
    check("tests/util.py", "def helper(): pass\n", "helper 1 0 test");
    check("contest.py", "def test_it(): pass\n", "test_it 1 0");
}

#[test]
fn place_and_size() {
    let text = "\u{feff}# é\r\ndef f(a):\r\n    \"\"\"Prose.\"\"\"\r\n    return a + 'b c'  \r\n";
    let function = parse("a.py", text).functions().remove(0);
    assert_eq!((function.line, function.end_line, function.tokens), (2, 4, 10));
    assert!(
        text[function.bytes.clone()].starts_with("def f") && text[function.bytes].ends_with("c'")
    );
}

#[test]
fn a_preamble_is_what_stands_just_above() {
    let check = |file: &str, text: &str, expected: &str| {
        let source = parse(file, text);
        let last = source.functions().pop().unwrap();
        assert_eq!(&source.text()[last.preamble], expected, "{text}");
    };
    check("a.rs", "// Far.\n\n/// Near.\n#[inline]\nfn f() {}", "/// Near.\n#[inline]\n");
    check("a.rs", "/// Of e.\nfn e() {}\nfn f() {}", "");
    check("a.ts", "/** Near. */\nexport const f = () => {};", "/** Near. */\nexport const f = ");
    check("a.py", "x = 1\n# Near.\n@cache\ndef f(): pass", "# Near.\n@cache\n");
    check("a.py", "class A:\n    # Near.\n    def f(self): pass", "# Near.\n    ");
    check("a.go", "package a\n\n// Near.\nfunc f() {}", "// Near.\n");
}
