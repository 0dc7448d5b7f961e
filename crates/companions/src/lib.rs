//! Which files are source, which are tests, and whether a source file has a test.
//!
//! A file's name gives its [`Language`]. [`wants_test`] says whether its text calls for a test, and
//! a project's [`Tests`] whether it has one.
//!
//! The hook links this, so it goes by names and lines and never parses. In doubt, it takes a file
//! to need no test, or to have one.

mod language;

use std::cell::OnceCell;
use std::fs;
use std::path::Path;

use interlinked_project::Project;

pub use language::Language;

/// In a comment, it says that a file needs no test.
pub const EXEMPT: &str = "interlinked-tdd: exempt";
/// How many test files are opened for one source file, the nearest first.
const MAX_OPENED: usize = 500;

/// A project's tests. Git is asked for them on first need; without git there are none.
pub struct Tests<'a> {
    project: &'a Project,
    files: OnceCell<Vec<String>>,
}

/// Whether `text`, as `file`, is code that a test could run, and has not been excused.
pub fn wants_test(file: &str, text: &str) -> bool {
    let is_generated = |line: &str| line.contains("@generated") || line.contains("DO NOT EDIT");
    Language::of_source(file).is_some_and(|it| text.lines().any(|line| it.starts_function(line)))
        && !text.contains(EXEMPT)
        && !text.lines().take(10).any(is_generated)
}

impl<'a> Tests<'a> {
    pub fn of(project: &'a Project) -> Self {
        Self { project, files: OnceCell::new() }
    }

    pub fn exist_in(&self, language: Language) -> bool {
        let words = ["grep", "-lz", "--untracked", "-E", r"#\[([a-z_]+::)?test\b", "--", "*.rs"];
        let has_inline_tests = || {
            let repository = self.project.repository.as_ref();
            repository.is_some_and(|it| it.names_in(&self.project.root, &words).is_ok())
        };
        self.in_language(language).next().is_some()
            || language == Language::Rust && has_inline_tests()
    }

    /// Where a test for `file` could go, if it wants one and has none, in a project that has
    /// others in its language. The file need not exist yet.
    pub fn missing_for(&self, file: &str, text: &str) -> Option<String> {
        let language = Language::of_source(file).filter(|_| wants_test(file, text))?;
        if language.has_inline_test(text) || !self.exist_in(language) {
            return None;
        }
        let subject = language::subject(file);
        let mut tests: Vec<_> = self.in_language(language).collect();
        let shared =
            |test: &str| test.bytes().zip(file.bytes()).take_while(|(a, b)| a == b).count();
        tests.sort_by_key(|test| std::cmp::Reverse(shared(test)));

        // Go's tests import nothing of their own package, and Rust's reach it through re-exports.
        let names: Vec<_> = text.lines().filter_map(|line| language.declared(line)).collect();
        let is_about_it = |test: &&str| {
            let is_in_reach =
                language != Language::Go || Path::new(test).parent() == Path::new(file).parent();
            let path = self.project.root.join(test);
            let text = path.is_file().then(|| fs::read(path).ok()).flatten().unwrap_or_default();
            String::from_utf8_lossy(&text).lines().any(|line| {
                language::is_import(line) && mentions(line, subject)
                    || is_in_reach && names.iter().any(|name| mentions(line, name))
            })
        };
        let has_test = tests.iter().any(|test| language::subject(test) == subject)
            || tests.iter().take(MAX_OPENED).any(is_about_it);
        (!has_test).then(|| language.place_for_test(file))
    }

    fn in_language(&self, language: Language) -> impl Iterator<Item = &str> {
        let files = self.files.get_or_init(|| {
            let repository = self.project.repository.as_ref();
            let all = repository.and_then(|it| it.files_below(&self.project.root).ok());
            all.into_iter().flatten().filter(|file| language::is_test(file)).collect()
        });
        files.iter().map(String::as_str).filter(move |file| Language::of(file) == Some(language))
    }
}

fn mentions(line: &str, name: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    line.match_indices(name).any(|(at, _)| {
        !line[..at].ends_with(is_in_name) && !line[at + name.len()..].starts_with(is_in_name)
    })
}
