//! How the work tree differs from a commit, as git tells it.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use interlinked_project::FOLDER;
use interlinked_project::git::{Error, Repository};

/// A tracked file that differs.
pub struct Difference {
    /// From the top of the work tree.
    pub path: PathBuf,
    /// Added and removed. `None` for a binary file.
    pub lines: Option<(u64, u64)>,
}

pub fn resolve(repository: &Repository, name: &str) -> Option<String> {
    let commit = format!("{name}^{{commit}}");
    repository.line(["rev-parse", "--quiet", "--verify", "--end-of-options", &commit])
}

pub fn differences(repository: &Repository, commit: &str) -> Result<Vec<Difference>, Error> {
    // Plumbing, since `git diff` would rewrite the index to refresh it.
    let output = repository.run(["diff-index", "--numstat", "-z", "--no-renames", commit, "--"])?;
    let parse = |record: &[u8]| {
        let mut fields = record.splitn(3, |&byte| byte == b'\t');
        let mut count = || str::from_utf8(fields.next()?).ok()?.parse().ok();
        let (added, removed) = (count(), count());
        Some(Difference { lines: added.zip(removed), path: path(fields.next()?) })
    };
    Ok(output.split(|&byte| byte == 0).filter_map(parse).collect())
}

/// Without ignored files and our own.
pub fn untracked(repository: &Repository) -> Result<Vec<PathBuf>, Error> {
    let output = repository.run(["ls-files", "-z", "--others", "--exclude-standard"])?;
    let paths = output.split(|&byte| byte == 0).filter(|name| !name.is_empty()).map(path);
    Ok(paths.filter(|path| path.iter().all(|part| part != FOLDER)).collect())
}

/// The file as a commit has it.
pub fn committed(repository: &Repository, commit: &str, file: &Path) -> Option<Vec<u8>> {
    let name = [commit.as_ref(), file.as_os_str()].join(OsStr::new(":"));
    repository.run([OsStr::new("cat-file"), OsStr::new("blob"), &name]).ok()
}

fn path(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}
