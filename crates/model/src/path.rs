use std::path::{Component, Path, PathBuf};

/// `path` without `.` and `..`, by its spelling alone: the file may be gone, or on another machine.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(tidy.pop()),
            _ => tidy.push(part),
        }
    }
    tidy
}
