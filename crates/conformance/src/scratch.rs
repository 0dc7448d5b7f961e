//! A throwaway home and repository, which is all that a client under trial is shown.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use interlinked_clients::Client;
use interlinked_evidence::{Log, Row};
use interlinked_install::{HOOK_PROGRAM, Transaction};
use interlinked_project::{Project, git};
use tempfile::TempDir;

use crate::Error;

pub struct Scratch {
    pub root: PathBuf,
    pub home: PathBuf,
    pub project: PathBuf,
    /// Of the person's environment, it has only the `PATH`.
    pub env: Vec<(String, String)>,
    _cleanup: TempDir,
}

impl Scratch {
    /// An empty home, and a repository with one empty commit. Unless told to `keep` them, they
    /// are removed when this is dropped.
    pub fn new(search_path: &str, keep: bool) -> io::Result<Self> {
        let cleanup = tempfile::Builder::new()
            .prefix("conformance-")
            .permissions(Permissions::from_mode(0o700))
            .disable_cleanup(keep)
            .tempdir()?;
        let root = cleanup.path().canonicalize()?;
        let [home, project, temp] = ["home", "project", "tmp"].map(|name| root.join(name));
        [&home, &project, &temp].into_iter().try_for_each(fs::create_dir)?;
        let env = [
            ("HOME", &*home.to_string_lossy()),
            ("TMPDIR", &*temp.to_string_lossy()),
            ("PATH", search_path),
            ("SHELL", "/bin/bash"),
            ("LANG", "C.UTF-8"),
            ("TERM", "dumb"),
            ("GIT_CONFIG_NOSYSTEM", "1"),
        ]
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .into();
        let scratch = Self { root, home, project, env, _cleanup: cleanup };
        let author = "[user]\nname = interlinked\nemail = interlinked@localhost\n";
        fs::write(scratch.home.join(".gitconfig"), author)?;
        scratch.git(&["init", "--quiet"])?;
        scratch.git(&["commit", "--quiet", "--allow-empty", "--message=Start"])?;
        Ok(scratch)
    }

    /// Installs as `enable` does, but through a link to `hook` that can be deleted.
    pub fn install(&self, client: &'static Client, hook: &Path) -> Result<(), Error> {
        let link = self.root.join(HOOK_PROGRAM);
        symlink(hook, &link).map_err(Error::Scratch)?;
        let project = self.as_project();
        let mut transaction = Transaction::begin(&project)?;
        transaction.install(client, None, &link)?;
        Ok(transaction.commit()?)
    }

    pub fn delete_hook(&self) -> io::Result<()> {
        fs::remove_file(self.root.join(HOOK_PROGRAM))
    }

    /// A path in the repository.
    pub fn path(&self, name: &str) -> PathBuf {
        self.project.join(name)
    }

    /// What the hook has logged. A damaged row is left out, which fails the probe that needs it.
    pub fn rows(&self) -> io::Result<Vec<Row>> {
        let entries = Log::new(&self.as_project().config_dir).newest_first()?;
        let entries: Vec<_> = entries.collect::<io::Result<_>>()?;
        Ok(entries.into_iter().rev().flatten().map(|entry| entry.row).collect())
    }

    pub fn as_project(&self) -> Project {
        Project::discover(&self.project, self.env.iter().cloned().collect())
    }

    fn git(&self, arguments: &[&str]) -> io::Result<()> {
        let mut command = Command::new("git");
        command.args(arguments).current_dir(&self.project);
        command.env_clear().envs(self.env.iter().cloned());
        git::output(command).map(drop).map_err(io::Error::other)
    }
}
