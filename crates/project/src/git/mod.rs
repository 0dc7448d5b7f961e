//! Finds repositories from their files, and runs git in them without side effects.

mod index;
mod listing;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub use index::{Index, IndexEntry};
pub use listing::Uncommitted;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Repository {
    /// The top of the work tree.
    pub top: PathBuf,
    /// This work tree's own git folder.
    pub git_dir: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run git: {0}")]
    Spawn(#[from] std::io::Error),
    #[error("git failed: {0}")]
    Failed(String),
}

impl Repository {
    /// The innermost work tree that holds `path`. Starts no process.
    pub fn containing(path: &Path) -> Option<Self> {
        path.ancestors().find_map(Self::at)
    }

    /// The work tree whose top is `dir`.
    pub fn at(dir: &Path) -> Option<Self> {
        let dot_git = dir.join(".git");
        let git_dir = if fs::metadata(&dot_git).ok()?.is_dir() {
            dot_git
        } else {
            let link = fs::read_to_string(&dot_git).ok()?;
            dir.join(link.strip_prefix("gitdir:")?.trim()).canonicalize().ok()?
        };
        Some(Self { top: dir.to_owned(), git_dir })
    }

    /// The git folder that all linked worktrees share: refs, objects, config, `info/exclude`.
    pub fn common_dir(&self) -> PathBuf {
        let link = fs::read_to_string(self.git_dir.join("commondir")).ok();
        let linked = link.and_then(|link| self.git_dir.join(link.trim()).canonicalize().ok());
        linked.unwrap_or_else(|| self.git_dir.clone())
    }

    /// The branch that is checked out; `None` when HEAD is detached.
    pub fn current_branch(&self) -> Option<String> {
        let head = fs::read_to_string(self.git_dir.join("HEAD")).ok()?;
        match head.trim().strip_prefix("ref: refs/heads/")? {
            // With reftable storage the file is only a placeholder.
            ".invalid" => self.line(["symbolic-ref", "--short", "-q", "HEAD"]),
            name => Some(name.to_owned()),
        }
    }

    /// Whether the index has exactly one of these paths, given from the top.
    pub fn tracks_any(&self, paths: &[&Path]) -> Result<bool, Error> {
        if let Some(tracked) = Index::open(self).and_then(|index| index.has_any(paths)) {
            return Ok(tracked);
        }
        let mut command = self.command();
        command.args(["--literal-pathspecs", "ls-files", "-z", "--"]).args(paths);
        let is_asked = |name: &[u8]| paths.iter().any(|p| p.as_os_str().as_encoded_bytes() == name);
        Ok(output(command)?.split(|&byte| byte == 0).any(is_asked))
    }

    /// Git's output, or what it said when it failed.
    pub fn run(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<Vec<u8>, Error> {
        let mut command = self.command();
        command.args(args);
        output(command)
    }

    /// Git's output as trimmed text; `None` when it failed or said nothing.
    pub fn line(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Option<String> {
        let text = String::from_utf8_lossy(&self.run(args).ok()?).trim().to_owned();
        (!text.is_empty()).then_some(text)
    }

    /// A git command for this work tree that runs none of the repository's hooks and leaves
    /// the index alone, whatever repository the inherited environment points to.
    pub fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.top).arg("--no-optional-locks").stdin(Stdio::null());
        for setting in ["core.hooksPath=/dev/null", "core.fsmonitor=false", "core.splitIndex=false"]
        {
            command.args(["-c", setting]);
        }
        forget_repository(&mut command);
        command
    }
}

/// Keeps from `command` the variables with which git tells its hooks where their repository is.
pub fn forget_repository(command: &mut Command) {
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"] {
        command.env_remove(name);
    }
}

/// Runs a [`Repository::command`] to its end.
pub fn output(mut command: Command) -> Result<Vec<u8>, Error> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    Err(Error::Failed(said.lines().next().map_or_else(|| output.status.to_string(), Into::into)))
}
