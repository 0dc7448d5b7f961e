//! A project's files as they are, as they are staged, or as a commit has them.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{fs, io};

use interlinked_obligations::hash_of_file;
use interlinked_project::Project;
use interlinked_project::git::{self, Repository};

use crate::Error;
use crate::scratch::Scratch;

/// Without ignored files.
pub struct Tree {
    pub(crate) root: PathBuf,
    /// Sorted.
    files: Vec<String>,
    _scratch: Option<Scratch>,
}

impl Tree {
    pub fn working(project: &Project) -> Result<Self, Error> {
        let files = files_of(repository(project)?, &project.root)?;
        Ok(Self { root: project.root.clone(), files, _scratch: None })
    }

    /// What `revision` holds, or without one, what is staged. It is checked out into a scratch
    /// folder, so that its line ends and filters are those of a work tree.
    pub fn stored(project: &Project, revision: Option<&str>) -> Result<Self, Error> {
        let (repository, scratch) = (repository(project)?, scratch()?);
        let git = |words: &[&str]| {
            let mut command = repository.command();
            command.arg("-C").arg(&project.root).args(words);
            command.envs(revision.map(|_| ("GIT_INDEX_FILE", scratch.path().join("index"))));
            git::output(command)
        };
        if let Some(revision) = revision {
            git(&["read-tree", "--end-of-options", revision])?;
        }
        let top = scratch.path().join("tree");
        git(&["checkout-index", "--all", &format!("--prefix={}/", top.display())])?;
        let root = top.join(project.root.strip_prefix(&repository.top).unwrap_or(Path::new("")));
        let names = String::from_utf8_lossy(&git(&["ls-files", "-z"])?).into_owned();
        let mut files = Vec::new();
        for name in names.split_terminator('\0') {
            // Git leaves a submodule's folder empty.
            files.extend(is_entry(&root.join(name)).then(|| name.into()));
        }
        Ok(Self { root, files, _scratch: Some(scratch) })
    }

    /// A copy in a scratch folder, which goes when this is dropped.
    pub fn copy(&self) -> Result<Self, Error> {
        let scratch = scratch()?;
        let root = scratch.path().join(self.root.file_name().unwrap_or("tree".as_ref()));
        for file in &self.files {
            let (from, to) = (self.root.join(file), root.join(file));
            let copy = || {
                fs::create_dir_all(to.parent().unwrap_or(&root))?;
                match from.read_link() {
                    Ok(target) => symlink(target, &to),
                    Err(_) => fs::copy(&from, &to).map(drop),
                }
            };
            copy().map_err(|cause| Error::Unreadable(file.clone(), cause))?;
        }
        Ok(Self { root, files: self.files.clone(), _scratch: Some(scratch) })
    }

    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(String::as_str)
    }

    /// Each wanted file with all that git would keep of it.
    pub(crate) fn hashes(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<String>, Error> {
        let describe = |file: &str| {
            let path = self.root.join(file);
            if let Ok(target) = path.read_link() {
                return Ok(format!("{file} -> {}", target.display()));
            }
            let is_program = path.metadata()?.permissions().mode() & 0o100 != 0;
            io::Result::Ok(format!("{file} {is_program} {}", hash_of_file(&path)?))
        };
        let wanted = self.files().filter(|file| is_wanted(file));
        wanted.map(|it| describe(it).map_err(|cause| Error::Unreadable(it.into(), cause))).collect()
    }
}

/// Those of submodules included.
fn files_of(repository: &Repository, folder: &Path) -> Result<Vec<String>, Error> {
    let mut files = Vec::new();
    for name in repository.files_below(folder)? {
        let path = folder.join(&name);
        if is_entry(&path) {
            files.push(name);
        } else if let Some(inner) = Repository::at(&path) {
            let name = name.trim_end_matches('/');
            files.extend(files_of(&inner, &path)?.iter().map(|file| format!("{name}/{file}")));
        }
    }
    Ok(files)
}

fn is_entry(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|entry| entry.is_file() || entry.is_symlink())
}

fn repository(project: &Project) -> Result<&Repository, Error> {
    project.repository.as_ref().ok_or(Error::NoRepository)
}

fn scratch() -> Result<Scratch, Error> {
    Scratch::new().map_err(Error::Scratch)
}
