use std::path::Path;

use fast_glob::glob_match;
use interlinked_project::Project;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::shape::Shape::{self, Choice, List, Prose, Record, Text};
use crate::shape::{optional, required};

pub(crate) const PROTECTED_FILE: Shape = Record(&[
    required("glob", Text, "From the project's root, `/` or `~`. With no slash, at any depth."),
    required("operations", List(&Choice("Read Write Edit Delete")), "What is forbidden."),
    optional("reason", Prose, "What the agent is told."),
    optional("check", Choice("secrets"), "Object only to a write that holds a secret."),
]);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    Read,
    Write,
    Edit,
    Delete,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ProtectedFile {
    /// As it was written.
    pub glob: String,
    pub operations: Vec<Operation>,
    pub reason: String,
    pub only_secrets: bool,
    #[serde(skip)]
    globs: Globs,
}

/// Each names files or folders, from the root or from `/`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Globs(Vec<String>);

impl ProtectedFile {
    /// From an entry that has the shape [`PROTECTED_FILE`].
    pub(crate) fn new(project: &Project, entry: &Value) -> Option<Self> {
        let glob = entry["glob"].as_str()?;
        let reason = entry["reason"].as_str().filter(|reason| !reason.trim().is_empty());
        Some(Self {
            glob: glob.into(),
            operations: Vec::deserialize(&entry["operations"]).ok()?,
            reason: reason.unwrap_or("the project protects it").into(),
            only_secrets: entry["check"] == "secrets",
            globs: Globs::new(project, glob),
        })
    }

    pub(crate) fn covers(&self, root: &Path, path: &Path, operation: Operation) -> bool {
        self.operations.contains(&operation) && self.globs.cover(root, path, operation)
    }
}

impl Globs {
    pub fn new(project: &Project, text: &str) -> Self {
        Self(text.split('|').map(|glob| pattern(glob.trim(), project.env.home())).collect())
    }

    /// A folder covers what lies in it, and a path covers the deletion of the folders that its
    /// glob spells out.
    pub fn cover(&self, root: &Path, path: &Path, operation: Operation) -> bool {
        let inside = path.strip_prefix(root).ok();
        let matches = |pattern: &String| {
            let path = match inside {
                _ if pattern.starts_with('/') => path,
                Some(inside) => inside,
                None if pattern.starts_with("**") => path.strip_prefix("/").unwrap_or(path),
                None => return false,
            };
            // A path such as `app/[id]` names itself too.
            let named = |path: &Path| {
                path == Path::new(pattern)
                    || glob_match(pattern, path.as_os_str().as_encoded_bytes())
            };
            let holds_it = operation == Operation::Delete
                && !path.as_os_str().is_empty()
                && Path::new(pattern).starts_with(path);
            holds_it || path.ancestors().filter(|p| !p.as_os_str().is_empty()).any(named)
        };
        self.0.iter().any(matches)
    }
}

/// Why `glob` will not match what its author meant, as a sentence that starts with it.
pub fn glob_fault(glob: &str) -> Option<String> {
    // A backslash escapes the next character, and few names need that of anything but a bracket.
    let is_separator = |after: &str| !after.starts_with(|c| "[]{}()!?, #".contains(c));
    if glob.split('\\').skip(1).any(is_separator) {
        return Some(format!("{glob} has a backslash where folders are separated by `/`"));
    }
    let cause = fast_glob::validate(glob).err()?;
    Some(format!("{glob} is not a valid glob ({cause})"))
}

fn pattern(glob: &str, home: Option<&Path>) -> String {
    let is_anchored = glob.trim_end_matches('/').contains('/');
    let glob = glob.trim_start_matches("./").trim_end_matches("/**").trim_end_matches('/');
    match (glob.strip_prefix("~/"), home) {
        (Some(rest), Some(home)) => home.join(rest).to_string_lossy().into_owned(),
        // To the matcher a leading `!` means "all else", which would protect the whole project.
        _ if is_anchored && glob.starts_with('!') => format!("\\{glob}"),
        _ if is_anchored => glob.into(),
        _ => format!("**/{glob}"),
    }
}
