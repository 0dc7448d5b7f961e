//! Each checker's output, as findings.

mod compilers;
mod linters;
mod text;

use std::path::{Path, PathBuf};

use interlinked_model::Severity;
use serde_json::Value;

pub use self::compilers::{cargo, go_vet, mypy, pyright, tsc};
pub use self::linters::{biome, eslint, ruff, shellcheck};
pub use self::text::any_tool;
use crate::process::Output;

#[derive(Default)]
pub struct Reading {
    pub found: Vec<Found>,
    /// `None` when the checker does not say what it looked at.
    pub reach: Option<Reach>,
    /// Why `found` cannot be taken for all that there is.
    pub failure: Option<String>,
    /// The failure came of looking at the whole project, and need not of looking at a few files.
    pub is_too_wide: bool,
}

/// A finding, in the checker's own terms.
#[derive(Debug, PartialEq)]
pub struct Found {
    /// Absolute, or from where it ran. `None` stands for its settings.
    pub path: Option<PathBuf>,
    pub line: u32,
    pub column: u32,
    pub severity: Severity,
    pub code: Option<String>,
    pub message: String,
}

/// What a checker looked at.
pub enum Reach {
    Files(Vec<PathBuf>),
    /// The first file of each Cargo target that was compiled.
    Targets(Vec<PathBuf>),
    /// All but the folders of these files, which are given from where it ran.
    AllBeside(Vec<PathBuf>),
}

impl Reading {
    /// A checker that fails and finds nothing has not checked. `highest` is the greatest exit status
    /// with which it ends an ordinary run that has findings.
    fn of(found: Vec<Found>, output: &Output, highest: i32) -> Self {
        let is_explained =
            output.status == Some(0) || output.status <= Some(highest) && !found.is_empty();
        Self { found, failure: (!is_explained).then(|| output.complaint()), ..Self::default() }
    }

    /// For a checker that prints one JSON document, which `read` turns into findings.
    fn of_json(output: &Output, read: impl Fn(&Value) -> Option<Vec<Found>>) -> Self {
        // A launcher may have had its say first.
        let lines = || output.stdout.split_inclusive('\n');
        let preamble: usize =
            lines().take_while(|it| !it.starts_with(['{', '['])).map(str::len).sum();
        match documents(&output.stdout[preamble..]).next().as_ref().and_then(read) {
            Some(found) => Self::of(found, output, 1),
            None => Self { failure: Some(output.complaint()), ..Self::default() },
        }
    }
}

impl Found {
    pub fn at_top_of(file: &Path, message: String) -> Self {
        let (path, severity) = (Some(file.into()), Severity::Warning);
        Self { path, line: 1, column: 1, severity, code: None, message }
    }

    /// From the members of `item` at these JSON pointers, which spaces separate: the path, line,
    /// column, code and message.
    fn at(item: &Value, pointers: &str, is_error: bool) -> Option<Self> {
        let mut members = pointers.split(' ').map(|pointer| item.pointer(pointer));
        let [path, line, column, code, message] = [(); 5].map(|()| members.next().flatten());
        let number =
            |it: Option<&Value>| it.and_then(Value::as_u64).and_then(|it| it.try_into().ok());
        let text =
            |it: &Value| it.as_str().map(Into::into).or(it.as_u64().map(|it| it.to_string()));
        Some(Self {
            path: path.and_then(Value::as_str).map(Into::into),
            line: number(line).unwrap_or(1),
            column: number(column).unwrap_or(1),
            severity: if is_error { Severity::Error } else { Severity::Warning },
            code: code.and_then(text),
            message: text(message?)?,
        })
    }
}

impl Reach {
    pub fn has(&self, file: &Path, ran_in: &Path) -> bool {
        match self {
            Self::AllBeside(files) => {
                files.iter().all(|it| ran_in.join(it).parent() != file.parent())
            }
            Self::Files(files) => files.iter().any(|reached| ran_in.join(reached) == file),
            // A program shares its folder with the library that it waits for.
            Self::Targets(roots) if file.ends_with("main.rs") => roots.iter().any(|it| it == file),
            Self::Targets(roots) => roots.iter().any(|root| {
                root == file
                    || !root.ends_with("build.rs")
                        && root.parent().is_some_and(|it| file.starts_with(it))
            }),
        }
    }
}

/// The JSON documents that `text` starts with.
fn documents(text: &str) -> impl Iterator<Item = Value> {
    serde_json::Deserializer::from_str(text).into_iter().map_while(Result::ok)
}

fn json_lines(text: &str) -> impl Iterator<Item = Value> {
    text.lines().filter_map(|line| serde_json::from_str(line).ok())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
