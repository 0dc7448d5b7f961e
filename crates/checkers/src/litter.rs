//! Keeps what a build tool makes for our runs out of the person's changes.

use std::fs;
use std::path::{Path, PathBuf};

use crate::place::entries;

/// Tidies up when it is dropped.
pub struct Litter<'a> {
    folder: &'a Path,
    lock: PathBuf,
    /// Where a lock file that we caused is kept.
    kept: PathBuf,
    had_lock: bool,
    had_targets: Vec<PathBuf>,
}

impl<'a> Litter<'a> {
    /// A copy gets the lock file from `cache`, without which it could not share the project's builds.
    pub fn expect(lock: &str, folder: &'a Path, cache: &Path, is_copy: bool) -> Self {
        let (lock, kept) = (folder.join(lock), cache.join(lock));
        let had_lock = lock.exists();
        if is_copy && !had_lock {
            let _ = fs::copy(&kept, &lock);
        }
        Self { folder, lock, kept, had_lock: had_lock || is_copy, had_targets: targets(folder) }
    }
}

impl Drop for Litter<'_> {
    fn drop(&mut self) {
        if !self.had_lock && fs::copy(&self.lock, &self.kept).is_ok() {
            let _ = fs::remove_file(&self.lock);
        }
        for target in targets(self.folder).iter().filter(|it| !self.had_targets.contains(it)) {
            let _ = fs::write(target.join(".gitignore"), "*\n");
        }
    }
}

fn targets(folder: &Path) -> Vec<PathBuf> {
    entries(folder).filter(|path| path.join("CACHEDIR.TAG").exists()).collect()
}
