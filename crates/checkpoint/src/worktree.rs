use std::fs::{DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use interlinked_config::Config;
use interlinked_project::git::Repository;
use interlinked_project::{FOLDER, GITIGNORE, Project, files};

use crate::limits::Limits;
use crate::{Error, TreePath, filters};

/// A project that can have checkpoints.
pub struct Worktree<'a> {
    pub project: &'a Project,
    pub repository: &'a Repository,
    /// The project's root.
    pub root: TreePath,
    pub limits: Limits,
    pub has_keys: bool,
    /// Where configuration has moved our own files to.
    moved_folders: Vec<TreePath>,
    common_dir: PathBuf,
}

impl<'a> Worktree<'a> {
    pub fn of(project: &'a Project) -> Result<Self, Error> {
        if project.is_home() {
            return Err(Error::Home);
        }
        let no_repository = || Error::NoRepository(project.root.clone());
        let repository = project.repository.as_ref().ok_or_else(no_repository)?;
        let inside = |path: &Path| path.strip_prefix(&repository.top).ok().map(TreePath::from);
        let config = Config::load(project);
        let folders = [&project.config_dir, &config.data_dir].into_iter();
        let folders = folders.filter(|folder| !project.root.starts_with(folder));
        let common_dir = repository.common_dir();
        Ok(Self {
            project,
            repository,
            root: inside(&project.root).ok_or_else(no_repository)?,
            limits: Limits::of(&config),
            moved_folders: folders.filter_map(|folder| inside(folder)).collect(),
            has_keys: filters::has_keys(&common_dir),
            common_dir,
        })
    }

    /// The name that git gave this worktree, if it is a linked one.
    pub fn name(&self) -> Option<String> {
        let git_dir = &self.repository.git_dir;
        git_dir.file_name().filter(|_| *git_dir != self.common_dir).map(|n| n.display().to_string())
    }

    pub fn git<'w>(&self, args: impl IntoIterator<Item = &'w str>) -> Command {
        let mut command = self.repository.command();
        command.envs(self.project.env.home().map(|home| ("HOME", home)));
        // We read some of git's warnings, and a partial clone must not go to the network for us.
        command.env("LC_ALL", "C").env("GIT_NO_LAZY_FETCH", "1");
        command.args(["--literal-pathspecs", "--no-replace-objects"]).args(args);
        command
    }

    pub fn absolute(&self, path: &Path) -> PathBuf {
        self.repository.top.join(path)
    }

    /// Where an absolute path lies, with symlinks resolved in all but its last part.
    pub fn locate(&self, path: &Path) -> Option<TreePath> {
        let resolve =
            |base: &Path| Some(base.canonicalize().ok()?.join(path.strip_prefix(base).ok()?));
        let real = path.ancestors().skip(path.file_name().is_some().into()).find_map(resolve)?;
        let inside = real.strip_prefix(&self.repository.top).ok()?;
        inside.components().all(|part| matches!(part, Component::Normal(_))).then(|| inside.into())
    }

    /// Whether it is git's own, or one of our runtime files. Neither is snapshotted or restored.
    pub fn is_off_limits(&self, path: &Path) -> bool {
        let is_ours = |folder: &Path| {
            folder.ends_with(FOLDER) || self.moved_folders.iter().any(|moved| **moved == *folder)
        };
        let is_team_file = || {
            let mut names = GITIGNORE.lines().filter_map(|line| line.strip_prefix('!'));
            path.parent().is_some_and(is_ours) && names.any(|name| path.ends_with(name))
        };
        path.iter().any(|part| part.eq_ignore_ascii_case(".git"))
            || path.ancestors().any(is_ours) && !is_team_file()
    }

    /// A file of ours about this worktree alone.
    pub fn own_file(&self, name: &str) -> PathBuf {
        self.repository.git_dir.join("interlinked/checkpoints").join(name)
    }

    /// A file of ours about all worktrees, which share their refs.
    pub fn shared_file(&self, name: &str) -> PathBuf {
        self.common_dir.join("interlinked/checkpoints").join(name)
    }

    /// Whether a ref exists. One that is still a file of its own costs no process.
    pub fn has_ref(&self, name: &str) -> bool {
        self.common_dir.join(name).is_file() || self.resolve(name).is_some()
    }

    /// Held while checkpoints are added or removed. It ends with the file, or with the process.
    pub fn lock(&self) -> Result<File, Error> {
        let path = self.shared_file("lock");
        let lock = || {
            DirBuilder::new().recursive(true).mode(0o700).create(self.shared_file(""))?;
            let file = files::open_append(&path)?;
            file.lock().map(|()| file)
        };
        lock().map_err(Error::writing(&path))
    }
}
