//! How each language's tests are recognised.

use interlinked_model::text::is_listed;

use crate::Source;
use crate::language::{Language, Role};
use crate::tree::Node;

const TEST_FOLDERS: &str = "test tests __tests__ __mocks__ spec specs e2e testdata benches";
const SCRIPT_TESTS: &str = "it test specify fit xit xtest xspecify";
const SCRIPT_SUITES: &str = "describe context suite fdescribe xdescribe xcontext";
const MODIFIERS: &str = "only skip each for concurrent sequential serial parallel failing fails \
    describe skipIf runIf";

/// Whether a runner would run `function` as a test.
pub(crate) fn is_test(source: &Source, function: Node<'_>) -> bool {
    let name = function.text_of("name");
    match source.language {
        Language::Rust => attributes(function).any(|it| is_test_attribute(it.text())),
        Language::Python => {
            name.starts_with("test")
                && is_test_file(&source.file)
                && function.ancestors().all(|it| it.role() != Role::Function)
                && !attributes(function).any(|it| it.text().contains("fixture"))
        }
        Language::Go => {
            name.starts_with("Test")
                && source.file.ends_with("_test.go")
                && function.text_of("parameters").ends_with(".T)")
        }
        _ => title(function).is_some(),
    }
}

/// Whether only tests use `node`.
pub(crate) fn is_test_code(source: &Source, node: Node<'_>) -> bool {
    let is_marked = |node: Node<'_>| match source.language {
        Language::Rust => {
            matches!(node.kind(), "function_item" | "mod_item" | "impl_item")
                && attributes(node).map(Node::text).any(|text| {
                    is_test_attribute(text)
                        || text.starts_with("#[cfg(test")
                        || text.starts_with("#[cfg(all(test")
                })
        }
        _ => node.role() == Role::Closure && (is_suite(node) || title(node).is_some()),
    };
    is_test_file(&source.file) || is_marked(node) || node.ancestors().any(is_marked)
}

fn is_test_file(file: &str) -> bool {
    let (folders, name) = file.rsplit_once('/').unwrap_or(("", file));
    let stem = name.rsplit_once('.').map_or(name, |it| it.0);
    folders.split('/').any(|folder| is_listed(TEST_FOLDERS, folder))
        || is_listed("test tests conftest", stem)
        || stem.starts_with("test_")
        || ["_test", "_tests", ".test", ".spec", ".cy"].iter().any(|end| stem.ends_with(end))
}

/// `#[test]`, and those of the runtimes, such as `#[tokio::test(start_paused = true)]`.
pub(crate) fn is_test_attribute(text: &str) -> bool {
    let path = text.trim_start_matches("#[").split(['(', ']']).next().unwrap_or_default();
    is_listed("test rstest wasm_bindgen_test", path.rsplit("::").next().unwrap_or(path))
}

/// The attributes of a Rust item, or the decorators of a Python one.
pub(crate) fn attributes(item: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let code = item.earlier().filter(|it| !it.is_comment());
    code.take_while(|it| matches!(it.kind(), "attribute_item" | "decorator"))
}

/// A call that declares a test or a suite in JavaScript, such as `it.only("adds", () => {})`.
pub(crate) struct Declaration<'a> {
    /// `it` and `only`.
    pub words: Vec<&'a str>,
    pub title: &'a str,
}

impl<'a> Declaration<'a> {
    pub fn of(call: Node<'a>) -> Option<Self> {
        let arguments = call.get("arguments")?;
        let title = arguments.parts().next()?;
        arguments.parts().nth(1)?;
        let mut words = Vec::new();
        let mut callee = call.get("function")?;
        while callee.kind() != "identifier" {
            let property = callee.get("property").map(Node::text);
            if property.is_some_and(|word| !is_listed(MODIFIERS, word)) {
                return None;
            }
            words.extend(property);
            callee = callee.get("object").or_else(|| callee.get("function"))?;
        }
        words.insert(0, callee.text());
        let is_known = is_listed(SCRIPT_TESTS, words[0]) || is_listed(SCRIPT_SUITES, words[0]);
        // Such names are common, so the arguments must fit too, unless `only` leaves no doubt.
        let fits =
            title.role() == Role::String && arguments.parts().any(|it| it.role() == Role::Closure);
        (is_known && (fits || words.contains(&"only")))
            .then(|| Self { words, title: title.text().trim_matches(['"', '\'', '`']) })
    }

    fn around(callback: Node<'a>) -> Option<Self> {
        Self::of(callback.parent().filter(|it| it.kind() == "arguments")?.parent()?)
    }

    pub fn is_suite(&self) -> bool {
        self.words.iter().any(|word| is_listed(SCRIPT_SUITES, word))
    }

    pub fn is_skipped(&self) -> bool {
        self.has("skip xit xtest xspecify xdescribe xcontext")
    }

    pub fn has(&self, words: &str) -> bool {
        self.words.iter().any(|word| is_listed(words, word))
    }
}

/// The title of the test whose callback this is.
pub(crate) fn title(callback: Node<'_>) -> Option<&str> {
    Declaration::around(callback).filter(|it| !it.is_suite()).map(|it| it.title)
}

pub(crate) fn is_suite(callback: Node<'_>) -> bool {
    Declaration::around(callback).is_some_and(|it| it.is_suite())
}
