use std::path::PathBuf;

use serde_json::Value;

#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    /// The client's own name for the tool.
    pub name: String,
    pub id: Option<String>,
    /// The arguments as the client sent them, for the record and for custom rules.
    pub input: Value,
    pub action: Action,
}

/// What a tool does, whatever its client calls it. Relative paths start at the event's `cwd`.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Shell(String),
    PowerShell(String),
    Read(PathBuf),
    /// Prints the matching lines of `path`, or of the files below it that `glob` selects.
    Search {
        path: PathBuf,
        glob: Option<String>,
    },
    Change(Vec<FileChange>),
    Mcp {
        server: String,
        tool: String,
    },
    CreateWorktree {
        name: String,
    },
    /// A built-in tool that touches no file and runs nothing itself, such as a to-do list.
    Inert,
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FileChange {
    /// Creates the file, or replaces all of it.
    Write {
        path: PathBuf,
        content: String,
    },
    Edit {
        path: PathBuf,
        replacements: Vec<Replacement>,
    },
    Move {
        from: PathBuf,
        to: PathBuf,
    },
    Delete {
        path: PathBuf,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
}

impl FileChange {
    /// Every path that the change touches.
    pub fn paths(&self) -> Vec<&PathBuf> {
        match self {
            Self::Write { path, .. } | Self::Edit { path, .. } | Self::Delete { path } => {
                vec![path]
            }
            Self::Move { from, to } => vec![from, to],
        }
    }
}

impl ToolCall {
    pub fn shell(command: &str) -> Self {
        Self {
            name: "Bash".into(),
            id: None,
            input: serde_json::json!({ "command": command }),
            action: Action::Shell(command.into()),
        }
    }

    /// The call as a person would name it: its command, its files or its tool. Not redacted.
    pub fn summary(&self) -> String {
        match &self.action {
            Action::Shell(command) | Action::PowerShell(command) => command.clone(),
            Action::Read(path) | Action::Search { path, .. } => path.display().to_string(),
            Action::Change(changes) => {
                let paths = changes.iter().flat_map(FileChange::paths);
                let mut names: Vec<_> = paths.map(|path| path.to_string_lossy()).collect();
                names.dedup();
                names.join(", ")
            }
            Action::CreateWorktree { name } => name.clone(),
            Action::Mcp { .. } | Action::Inert | Action::Unknown => self.name.clone(),
        }
    }
}
