//! Keeps what Cargo makes for our runs out of the person's changes.

use std::fs;
use std::path::{Path, PathBuf};

const LOCK: &str = "Cargo.lock";

/// Tidies up when it is dropped.
pub struct Litter<'a> {
    folder: &'a Path,
    /// Where a lock file that we caused is kept.
    kept: &'a Path,
    had_lock: bool,
    had_targets: Vec<PathBuf>,
}

impl<'a> Litter<'a> {
    /// A copy gets the kept lock file, without which it could not share the project's builds.
    pub fn expect(folder: &'a Path, kept: &'a Path, is_copy: bool) -> Self {
        let had_lock = folder.join(LOCK).exists();
        if is_copy && !had_lock {
            let _ = fs::copy(kept.join(LOCK), folder.join(LOCK));
        }
        Self { folder, kept, had_lock: had_lock || is_copy, had_targets: targets(folder) }
    }
}

impl Drop for Litter<'_> {
    fn drop(&mut self) {
        let lock = self.folder.join(LOCK);
        if !self.had_lock && fs::copy(&lock, self.kept.join(LOCK)).is_ok() {
            let _ = fs::remove_file(lock);
        }
        for target in targets(self.folder).iter().filter(|it| !self.had_targets.contains(it)) {
            let _ = fs::write(target.join(".gitignore"), "*\n");
        }
    }
}

fn targets(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    entries.filter(|path| path.join("CACHEDIR.TAG").exists()).collect()
}
