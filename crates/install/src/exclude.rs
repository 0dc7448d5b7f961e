//! Our lines in `.git/info/exclude`, which keep personal files out of `git status`.

use std::path::{Path, PathBuf};

use interlinked_project::files::resolve;
use interlinked_project::git::Repository;

use crate::lines::{appended, find, without};

const COMMENT: &str = "# Personal; added by interlinked";

pub fn path(repository: &Repository) -> PathBuf {
    repository.common_dir().join("info/exclude")
}

/// The comment and pattern for `file`, if it lies in the work tree. For a folder, `within` is
/// what its `.gitignore` should have said. Linked worktrees share the exclude file, so the
/// comment says whose lines these are.
pub fn lines(repository: &Repository, file: &Path, within: &str) -> Option<String> {
    let file = resolve(file);
    let name = file.strip_prefix(&repository.top).ok()?.to_str()?;
    let pattern: String = name
        .chars()
        .map(|c| match c {
            '\\' | '*' | '?' | '[' => format!("\\{c}"),
            '\n' => "?".into(),
            _ => c.into(),
        })
        .collect();
    let is_linked = repository.git_dir != repository.common_dir();
    let worktree = repository.git_dir.file_name().filter(|_| is_linked);
    let owner = worktree.map(|name| format!(" in {}", name.display())).unwrap_or_default();
    let rules = within.lines().filter(|rule| !rule.starts_with('#'));
    let rules = rules.map(|rule| match rule.strip_prefix('!') {
        Some(kept) => format!("!/{pattern}/{kept}\n"),
        None => format!("/{pattern}/{rule}\n"),
    });
    let patterns = if within.is_empty() { format!("/{pattern}\n") } else { rules.collect() };
    Some(format!("{COMMENT}{owner}\n{patterns}"))
}

pub fn add(content: &[u8], lines: &str) -> Vec<u8> {
    if find(content, lines).is_some() { content.to_vec() } else { appended(content, lines) }
}

pub fn remove(content: &[u8], lines: &str) -> Vec<u8> {
    without(content, find(content, lines))
}

pub fn has_ours(content: &[u8]) -> bool {
    find(content, COMMENT).is_some()
}
