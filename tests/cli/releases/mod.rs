//! What earlier releases stored still opens. `tests/fixtures/releases/README.md` has the layout.

mod home;
mod server;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/releases");

/// Each release's folder and its file `name`. If this version lacks that file, `store` fills the
/// folder and gives the file's content.
fn releases(name: &str, store: impl FnOnce(&Path) -> Value) -> Vec<(PathBuf, Value)> {
    let newest = Path::new(FIXTURES).join(env!("CARGO_PKG_VERSION"));
    if !newest.join(name).exists() {
        let is_asked = std::env::var_os("REFRESH_GENERATED").is_some();
        assert!(is_asked, "this version has stored no {name}; see {FIXTURES}/README.md");
        fs::create_dir_all(&newest).unwrap();
        fs::write(newest.join(name), format!("{:#}\n", store(&newest))).unwrap();
    }
    let folders = fs::read_dir(FIXTURES).unwrap().map(|entry| entry.unwrap().path());
    let with_file = |folder: PathBuf| {
        let stored = serde_json::from_slice(&fs::read(folder.join(name)).unwrap()).unwrap();
        (folder, stored)
    };
    folders.filter(|folder| folder.is_dir()).map(with_file).collect()
}

/// Whether `now` says all that `then` did. It may have more fields, and more items in a list.
fn says_all(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(name, then)| now.get(name).is_some_and(|now| says_all(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            let mut now = now.iter();
            then.iter().all(|then| now.any(|now| says_all(now, then)))
        }
        _ => now == then,
    }
}

#[track_caller]
fn assert_answers(release: &Path, answers: &Value, ask: impl Fn(&str) -> Value) {
    for (question, then) in answers.as_object().unwrap() {
        let now = ask(question);
        assert!(says_all(&now, then), "{release:?}: {question}\nthen: {then}\nnow: {now}");
    }
}

#[test]
fn an_answer_may_grow_but_not_shrink_or_change() {
    let then = json!({ "rows": [{ "id": 1 }, { "id": 2 }] });
    assert!(says_all(&json!({ "rows": [{ "id": 1, "new": 0 }, 0, { "id": 2 }], "new": 0 }), &then));
    assert!(!says_all(&json!({ "rows": [{ "id": 1 }] }), &then));
    assert!(!says_all(&json!({ "rows": [{ "id": 2 }, { "id": 1 }] }), &then));
    assert!(!says_all(&json!({ "rows": [{ "id": 1 }, { "key": 2 }] }), &then));
}
