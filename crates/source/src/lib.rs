//! The built-in checks and measures of Rust, TypeScript, JavaScript, Python and Go.
//!
//! A [`Source`] is one parsed file. It gives the findings of [`CHECKS`], its [`Function`]s, and
//! [`Fingerprints`], which [`repeated`] compares across files. [`is_suppressed`] reads
//! `interlinked-ignore` comments, in any language and for any check.
//!
//! Nothing here does I/O or recurses on a tree's depth, and the hook never links it.

mod checks;
mod complexity;
mod fingerprint;
mod function;
mod generated;
mod language;
mod suppression;
mod testing;
mod tree;

use interlinked_model::Finding;

pub use checks::{CHECKS, Check};
pub use fingerprint::{Fingerprints, repeated};
pub use function::Function;
pub use generated::is_generated;
pub use language::LANGUAGES;
use language::Language;
pub use suppression::{Suppressions, is_suppressed};
pub use tree::Limit;
use tree::Tree;

#[derive(Debug)]
pub struct Source {
    file: String,
    language: Language,
    is_generated: bool,
    tree: Tree,
    limit: Option<Limit>,
}

/// Whether [`Source::parse`] knows the language of `file`.
pub fn handles(file: &str) -> bool {
    Language::of(file).is_some()
}

/// One of [`LANGUAGES`], by the name of `file`.
pub fn language_of(file: &str) -> Option<&'static str> {
    Language::of(file).map(Language::name)
}

impl Source {
    /// `file` is from the project's root, and its name decides the language.
    pub fn parse(file: &str, text: &str) -> Option<Self> {
        let language = Language::of(file)?;
        let is_generated = is_generated(text);
        let parsed = if is_generated { Ok(Tree::default()) } else { Tree::parse(language, text) };
        let limit = parsed.as_ref().err().copied();
        let tree = parsed.unwrap_or_default();
        Some(Self { file: file.to_owned(), language, is_generated, tree, limit })
    }

    /// What the ranges of a [`Function`] are in.
    pub fn text(&self) -> &str {
        self.tree.text()
    }

    /// Why the file was not read. It then has no findings, and is NOT CHECKED rather than clean.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }

    /// A generated file has neither findings nor functions.
    pub fn is_generated(&self) -> bool {
        self.is_generated
    }

    /// What every check of a single file finds, default or not, less what comments suppress.
    pub fn findings(&self) -> Vec<Finding> {
        let suppressions = Suppressions::of(self.tree.text());
        let mut findings = checks::run(self);
        findings.retain(|finding| !suppressions.cover(&finding.check, finding.line));
        findings.sort_by_key(|finding| (finding.line, finding.column));
        findings
    }

    /// In the order in which they start.
    pub fn functions(&self) -> Vec<Function> {
        function::nodes(self).map(|node| Function::of(self, node)).collect()
    }

    pub fn fingerprints(&self) -> Fingerprints {
        Fingerprints::of(self)
    }
}
