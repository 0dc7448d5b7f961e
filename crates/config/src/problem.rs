use std::fmt;

use interlinked_model::text::printable;
use interlinked_project::json;
use serde::Serialize;

/// Something that was set and does not take effect as written.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Problem {
    pub severity: Severity,
    /// The file, as a person would write it, or the environment variable.
    pub source: String,
    /// The place in the file, such as `rules[2].action`; empty for the whole of it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub key: String,
    #[serde(flatten)]
    pub position: Option<Position>,
    /// What is wrong, and what follows from it.
    pub message: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The file cannot be read or parsed, and none of it applies.
    Broken,
    /// A value is not what its key takes.
    Invalid,
    Unknown,
    /// It meant something to the TypeScript tool, and means nothing here.
    Unsupported,
    /// It is committed, and inert until `interlinked trust`.
    Untrusted,
}

impl Severity {
    /// Whether the person made a mistake, as opposed to asking for something they do not get.
    pub fn is_error(self) -> bool {
        matches!(self, Self::Broken | Self::Invalid)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.source))?;
        if let Some(Position { line, column }) = self.position {
            write!(f, ", line {line}, column {column}")?;
        }
        if !self.key.is_empty() {
            write!(f, ": {}", printable(&self.key))?;
        }
        write!(f, ": {}", printable(&self.message))
    }
}

/// Up to three of `known` that may have been meant by `name`, the likeliest first.
pub fn lookalikes<'k>(name: &str, known: impl Iterator<Item = &'k str>) -> Vec<&'k str> {
    let name = name.to_lowercase();
    let likeness = |other: &str| strsim::normalized_damerau_levenshtein(&name, other);
    let mut close: Vec<_> =
        known.filter(|other| other.contains(&name) || likeness(other) >= 0.7).collect();
    close.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    close.truncate(3);
    close
}

/// Collects the problems of one file or variable.
pub(crate) struct Notes<'a> {
    pub source: String,
    pub problems: &'a mut Vec<Problem>,
}

impl Notes<'_> {
    pub fn add(&mut self, severity: Severity, key: impl fmt::Display, message: impl Into<String>) {
        self.push(severity, key.to_string(), None, message.into());
    }

    pub fn unknown<'k>(
        &mut self,
        at: impl fmt::Display,
        name: &str,
        known: impl Iterator<Item = &'k str>,
    ) {
        let guess = lookalikes(name, known).first().map(|key| format!(" (did you mean `{key}`?)"));
        self.add(
            Severity::Unknown,
            at,
            format!("unknown key{}; it is ignored", guess.unwrap_or_default()),
        );
    }

    pub fn broken(&mut self, error: &json::Error) {
        let (position, cause) = match error {
            json::Error::Read { cause, .. } => (None, format!("cannot be read: {cause}")),
            json::Error::Encoding { encoding, .. } => {
                (None, format!("it is {encoding}, and must be saved as UTF-8"))
            }
            json::Error::Syntax { message, line, column, .. } => {
                (Some(Position { line: *line, column: *column }), message.clone())
            }
            json::Error::Invalid { fault, .. } => (None, fault.clone()),
        };
        self.ignore_file(position, &cause);
    }

    pub fn ignore_file(&mut self, position: Option<Position>, cause: &str) {
        let message = format!("{cause}; the file is ignored, and the built-in guard stays on");
        self.push(Severity::Broken, String::new(), position, message);
    }

    pub fn push(
        &mut self,
        severity: Severity,
        key: String,
        position: Option<Position>,
        message: String,
    ) {
        let source = self.source.clone();
        self.problems.push(Problem { severity, source, key, position, message });
    }
}
