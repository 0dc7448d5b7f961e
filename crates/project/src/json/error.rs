use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {}", path.display(), self.cause())]
    Read { path: PathBuf, cause: std::io::Error },
    #[error("cannot read {}: {}", path.display(), self.cause())]
    Encoding { path: PathBuf, encoding: &'static str },
    #[error("cannot parse {}: {}", path.display(), self.cause())]
    Syntax { path: PathBuf, message: String, line: usize, column: usize },
    /// It parses, and is not what it should be.
    #[error("cannot use {}: {fault}", path.display())]
    Invalid { path: PathBuf, fault: String },
}

impl Error {
    /// A mistake at byte `offset` of `text`, in any syntax.
    pub fn at(path: &Path, text: &str, offset: usize, message: &str) -> Self {
        let (line, column) = position(text, offset);
        Self::Syntax { path: path.to_owned(), message: message.into(), line, column }
    }

    pub fn invalid(path: &Path, fault: impl ToString) -> Self {
        Self::Invalid { path: path.to_owned(), fault: fault.to_string() }
    }

    /// What is wrong, for a message that has named the file already.
    pub fn cause(&self) -> String {
        match self {
            Self::Read { cause, .. } => cause.to_string(),
            Self::Encoding { encoding, .. } => format!("it is {encoding}; save it as UTF-8"),
            Self::Syntax { message, line, column, .. } => {
                format!("{message} at line {line}, column {column}")
            }
            Self::Invalid { fault, .. } => fault.clone(),
        }
    }

    pub fn path(&self) -> &Path {
        let (Self::Read { path, .. }
        | Self::Encoding { path, .. }
        | Self::Syntax { path, .. }
        | Self::Invalid { path, .. }) = self;
        path
    }

    pub(super) fn not_an_object(path: &Path) -> Self {
        Self::invalid(path, "expected an object, `{ … }`")
    }

    pub(super) fn syntax(path: &Path, error: &jsonc_parser::errors::ParseError) -> Self {
        Self::Syntax {
            path: path.to_owned(),
            message: error.kind().to_string(),
            line: error.line_display(),
            column: error.column_display(),
        }
    }
}

/// The line and column, both from 1.
pub(super) fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = text.get(..offset).unwrap_or_default();
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, last_line.chars().count() + 1)
}
