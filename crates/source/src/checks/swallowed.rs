//! Handlers that catch every error and do nothing.

use interlinked_model::text::is_listed;

use super::{Check, Find, Hit, comments, has_comment_above};
use crate::function::{self, statements};
use crate::tree::Node;
use crate::{Source, testing};

pub(super) const CHECK: Check = Check {
    id: "swallowed_error",
    about: "Every error is caught and dropped, and nothing says why",
    is_default: false,
    finds: &[
        ("a.ts", "try { save(order) } catch (error) {}"),
        ("a.py", "try:\n    save(order)\nexcept Exception:\n    pass\n"),
        ("a.py", "try:\n    save(order)\nexcept:\n    ...\n"),
        ("a.go", "package a\nfunc f() {\n\tif err := save(); err != nil {\n\t}\n}\n"),
        ("a.rs", "fn f() { if let Err(_) = save() {} }"),
    ],
    passes: &[
        ("a.ts", "try { save(order) } catch { /* The next run saves it. */ }"),
        ("a.ts", "try { save(order) } catch (error) { report(error) }"),
        ("a.py", "try:\n    save(order)\nexcept FileExistsError:\n    pass\n"),
        ("a.py", "try:\n    save(order)\nexcept Exception:  # The next run saves it.\n    pass\n"),
        ("a.go", "package a\nfunc f() {\n\tif err != nil {\n\t} else {\n\t\tsave()\n\t}\n}\n"),
        ("a.js", "function close() { try { socket.end() } catch {} }"),
        ("a.rs", "fn f() { if let Err(Busy) = save() {} }"),
    ],
    find: Find::InFile(find),
};

/// Parts of the names of functions that tidy up, where nothing more can be done about an error.
const TIDYING: &str = "__del__ __exit__ close clean dispose destroy";

fn find(source: &Source) -> Vec<Hit<'_>> {
    let hit = |handler| {
        let is_function = |it: &Node<'_>| function::is_function(source.language, *it);
        let around = Node::ancestors(handler).find(is_function);
        let place = around.map(|it| format!(" in `{}`", function::name(source.language, it)));
        let place = place.unwrap_or_default();
        let is_tidying = TIDYING.split(' ').any(|part| place.to_lowercase().contains(part));
        let message = format!("every error is dropped{place}; handle it, or say why not");
        (!is_tidying).then_some((handler, message))
    };
    let handlers = source.tree.nodes().filter(|node| is_swallowing(*node));
    handlers.filter(|node| !testing::is_test_code(source, *node)).filter_map(hit).collect()
}

fn is_swallowing(node: Node<'_>) -> bool {
    let (body, whole) = match node.kind() {
        "catch_clause" => (node.get("body"), node.parent()),
        "except_clause" if catches_all(node) => (node.parts().last(), node.parent()),
        "if_statement" | "if_expression" if tests_for_error(node) => {
            (node.get("consequence"), Some(node))
        }
        _ => return false,
    };
    let (Some(body), Some(whole)) = (body, whole) else { return false };
    statements(body).iter().all(|it| matches!(it.kind(), "pass_statement" | "ellipsis"))
        && !body.walk().any(function::is_prose)
        && comments(whole).next().is_none()
        && !has_comment_above(whole)
}

fn catches_all(clause: Node<'_>) -> bool {
    let caught = clause.parts().next().filter(|it| it.kind() != "block");
    let name = caught.and_then(|it| it.text().split_whitespace().next());
    name.is_none_or(|name| is_listed("Exception BaseException", name))
}

fn tests_for_error(node: Node<'_>) -> bool {
    let Some(condition) = node.get("condition") else { return false };
    let pattern = condition.text_of("pattern");
    let binding = pattern.strip_prefix("Err(").and_then(|it| it.strip_suffix(')'));
    let binds_all = |name: &str| name.chars().all(|it| it == '_' || it.is_ascii_lowercase());
    node.get("alternative").is_none()
        && (condition.text() == "err != nil" || binding.is_some_and(binds_all))
}
