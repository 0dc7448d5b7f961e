use std::path::{Path, PathBuf};

use interlinked_model::glob;

use super::Facts;

/// The files that git's pathspecs select. As in git, `*` matches across folders.
#[derive(Debug, Clone, Default)]
pub struct Pathspec {
    /// Absolute. With none, everything is included.
    pub included: Vec<PathBuf>,
    excluded: Vec<PathBuf>,
}

impl Pathspec {
    /// `dir` is where git runs, and `top` the top of its work tree.
    pub fn new(specs: &[String], dir: &Path, top: &Path, facts: &Facts) -> Self {
        let mut pathspec = Self::default();
        for spec in specs {
            let (magic, path) = match spec.strip_prefix(':') {
                Some(long) if long.starts_with('(') => long.split_once(')').unwrap_or((long, "")),
                Some(short) => {
                    short.split_at(short.find(|c| !"/!^".contains(c)).unwrap_or(short.len()))
                }
                None => ("", spec.as_str()),
            };
            let base = if magic.contains('/') || magic.contains("top") { top } else { dir };
            let excludes = magic.contains(['!', '^']) || magic.contains("exclude");
            let list = if excludes { &mut pathspec.excluded } else { &mut pathspec.included };
            list.push(facts.resolve_entry(&base.join(path)));
        }
        pathspec
    }

    pub fn matches(&self, file: &Path) -> bool {
        let selects = |spec: &PathBuf| {
            let pattern = spec.to_string_lossy().replace("**/", "*");
            file.starts_with(spec)
                || file.ancestors().any(|path| glob::matches(&pattern, &path.to_string_lossy()))
        };
        (self.included.is_empty() || self.included.iter().any(selects))
            && !self.excluded.iter().any(selects)
    }

    /// Whether it is plain without asking git that nothing on disk is selected.
    pub fn names_nothing(&self) -> bool {
        !self.included.is_empty()
            && self
                .included
                .iter()
                .all(|spec| !Self::is_pattern(spec) && spec.symlink_metadata().is_err())
    }

    pub fn is_pattern(spec: &Path) -> bool {
        glob::literal(&spec.to_string_lossy()).is_none()
    }
}

/// Whether a gitignore pattern covers the file or a folder above it.
pub fn is_excluded(pattern: &str, file: &Path, top: &Path) -> bool {
    let (relative, pattern) = (file.strip_prefix(top).unwrap_or(file), pattern.trim_matches('/'));
    let names = relative.iter().map(Path::new);
    relative.ancestors().chain(names).any(|part| glob::matches(pattern, &part.to_string_lossy()))
}
