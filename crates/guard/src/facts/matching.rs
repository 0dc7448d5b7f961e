//! The files that a glob or a `find` expression selects.

use std::fs;
use std::path::{Path, PathBuf};

use interlinked_model::{Search, Test, glob};

use super::Facts;
use super::disposable::{is_always_disposable, is_marked};

/// The folder that a pattern starts from, before its first wildcard.
pub fn fixed_start(pattern: &str) -> PathBuf {
    let fixed = pattern.split('/').map_while(glob::literal);
    fixed.fold(PathBuf::from("/"), |dir, name| dir.join(name))
}

impl Facts<'_> {
    /// What exists and matches. `**` goes down any number of folders, as it does in zsh. `None`
    /// when there is too much to look at.
    pub fn glob(&mut self, pattern: &str, hidden: bool) -> Option<Vec<PathBuf>> {
        let mut paths = vec![PathBuf::from("/")];
        let mut components =
            pattern.split('/').filter(|component| !component.is_empty()).peekable();
        while let Some(component) = components.next() {
            if let Some(name) = glob::literal(component) {
                paths.iter_mut().for_each(|path| path.push(&name));
                continue;
            }
            let is_deep = component == "**" && components.peek().is_some();
            let mut pending = std::mem::take(&mut paths);
            while let Some(dir) = pending.pop() {
                for child in fs::read_dir(&dir).into_iter().flatten().flatten() {
                    let name = child.file_name();
                    let text = name.to_string_lossy();
                    let is_visible = hidden || !text.starts_with('.') || component.starts_with('.');
                    if !self.look() {
                        return None;
                    } else if is_visible && is_deep {
                        let is_dir = child.file_type().is_ok_and(|kind| kind.is_dir());
                        pending.extend(
                            (is_dir && !is_always_disposable(name.as_ref())).then(|| child.path()),
                        );
                    } else if is_visible && (glob::matches(component, &text) || component == text) {
                        paths.push(child.path());
                    }
                }
                paths.extend(is_deep.then_some(dir));
            }
        }
        let wants_dir = pattern.ends_with('/');
        paths
            .retain(|path| if wants_dir { path.is_dir() } else { path.symlink_metadata().is_ok() });
        paths.sort();
        Some(paths)
    }

    /// What `search` may select under `root`. It does not look into caches or git's objects,
    /// since nothing in them changes a verdict. `None` when there is too much to look at.
    pub fn find(&mut self, root: &Path, search: &Search) -> Option<Vec<PathBuf>> {
        let mut selected = Vec::new();
        let Ok(metadata) = root.metadata() else { return Some(selected) };
        let mut pending = vec![(root.to_owned(), metadata.file_type(), 0)];
        while let Some((path, kind, depth)) = pending.pop() {
            if !self.look() {
                return None;
            }
            let below = path.strip_prefix(root).unwrap_or(&path).to_string_lossy();
            let shown = if depth == 0 {
                search.written.clone()
            } else {
                format!("{}/{below}", search.written.trim_end_matches('/'))
            };
            let mut visit = Visit { shown: &shown, kind, selects: false, prunes: false };
            if search.depth.contains(&depth) {
                visit.evaluate(&search.test, true);
            }
            let is_cache = || {
                depth > 0
                    && (is_always_disposable(Path::new(&*below))
                        || path.ends_with(".git/objects")
                        || is_marked(&path))
            };
            if kind.is_dir() && !visit.prunes && depth < *search.depth.end() && !is_cache() {
                let children = fs::read_dir(&path).into_iter().flatten().flatten();
                pending.extend(
                    children.filter_map(|child| {
                        Some((child.path(), child.file_type().ok()?, depth + 1))
                    }),
                );
            }
            if visit.selects {
                selected.push(path);
            }
        }
        selected.sort();
        Some(selected)
    }
}

struct Visit<'a> {
    /// As find would print it.
    shown: &'a str,
    kind: fs::FileType,
    selects: bool,
    prunes: bool,
}

impl Visit<'_> {
    /// `None` when it may go either way. What may be reached selects, but only what is `surely`
    /// reached prunes.
    fn evaluate(&mut self, test: &Test, surely: bool) -> Option<bool> {
        let matches = |pattern: &str, text: &str, ignore_case: bool| match ignore_case {
            true => glob::matches(&pattern.to_lowercase(), &text.to_lowercase()),
            false => glob::matches(pattern, text),
        };
        match test {
            Test::Name { pattern, ignore_case } => {
                let name = self.shown.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
                Some(matches(pattern, name, *ignore_case))
            }
            Test::Path { pattern, ignore_case } => Some(matches(pattern, self.shown, *ignore_case)),
            Test::Kind('f') => Some(self.kind.is_file()),
            Test::Kind('d') => Some(self.kind.is_dir()),
            Test::Kind('l') => Some(self.kind.is_symlink()),
            Test::Kind(_) => Some(false),
            // What is empty holds nothing to lose or show, so it need not be selected.
            Test::Empty => Some(false),
            Test::Maybe => None,
            Test::Prune => {
                self.prunes |= surely;
                Some(true)
            }
            Test::Select => {
                self.selects = true;
                Some(true)
            }
            Test::Not(test) => self.evaluate(test, surely).map(|holds| !holds),
            Test::All(tests) => self.until(tests, false, surely),
            Test::Any(tests) => self.until(tests, true, surely),
        }
    }

    /// Evaluates `tests` in turn until one gives `decisive`.
    fn until(&mut self, tests: &[Test], decisive: bool, surely: bool) -> Option<bool> {
        let mut is_certain = true;
        for test in tests {
            match self.evaluate(test, surely && is_certain) {
                Some(value) if value == decisive => return Some(decisive),
                Some(_) => {}
                None => is_certain = false,
            }
        }
        is_certain.then_some(!decisive)
    }
}
