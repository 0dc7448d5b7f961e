//! Which files a run is about.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use interlinked_config::Config;
use interlinked_model::Finding;
use interlinked_project::git::{self, Repository};
use interlinked_project::{FOLDER, Project};

use crate::Unread;

/// Files are named from the project's root. None is ignored by git, covered by `skip_paths`, a
/// symlink, or in a submodule.
#[derive(Debug, Clone)]
pub struct Scope {
    /// The whole project, in which repeated code is looked for.
    pub all: BTreeSet<String>,
    /// Those that were asked about.
    pub chosen: BTreeSet<String>,
    /// Changed files that no longer exist, which may have broken others.
    pub(crate) gone: Vec<String>,
    /// The file or folder that was asked about. Empty for the root.
    pub(crate) path: PathBuf,
    pub(crate) is_changes: bool,
    /// Folders that could not be listed, and files whose names are not text.
    pub unlisted: Vec<Unread>,
}

#[derive(Debug, thiserror::Error)]
pub enum ScopeError {
    #[error("there is no git repository to say what changed")]
    NoRepository,
    #[error("{0:?} names no commit that shares history with HEAD")]
    NoCommit(String),
    #[error("cannot list the project's files")]
    Git(#[from] git::Error),
}

impl Scope {
    pub fn of(project: &Project, config: &Config) -> Result<Self, ScopeError> {
        let mut unlisted = Vec::new();
        let paths = match &project.repository {
            Some(repository) => listed(repository, "ls-files -z --cached --others")?,
            None => walked(project, &mut unlisted),
        };
        let skip_paths = config.skip_paths(project);
        let mut all = BTreeSet::new();
        for path in paths {
            let Ok(file) = path.strip_prefix(&project.root) else { continue };
            // Git still lists a file that was deleted. Any other failure is for the reader to name.
            let is_file = match path.symlink_metadata() {
                Ok(found) => found.is_file(),
                Err(error) => error.kind() == std::io::ErrorKind::PermissionDenied,
            };
            if !is_file || file.iter().any(|part| part == FOLDER) || skip_paths.covers(file) {
                continue;
            }
            match (file.to_str(), file.to_string_lossy()) {
                (Some(file), _) => drop(all.insert(file.to_owned())),
                (None, shown) if interlinked_source::handles(&shown) => {
                    unlisted.push(Unread::new(&shown, "its name is not UTF-8"));
                }
                (None, _) => {}
            }
        }
        let (gone, path) = Default::default();
        Ok(Self { chosen: all.clone(), all, gone, path, is_changes: false, unlisted })
    }

    /// Keeps what is at or below `path`, which is from the root.
    pub fn narrow_to(&mut self, path: &Path) {
        self.chosen.retain(|file| Path::new(file).starts_with(path));
        let may_hold =
            |it: &Unread| Path::new(&it.file).starts_with(path) || path.starts_with(&it.file);
        self.unlisted.retain(may_hold);
        self.path = path.to_owned();
    }

    /// Keeps what is untracked, or differs from where HEAD and `base` part ways.
    pub fn narrow_to_changed(&mut self, project: &Project, base: &str) -> Result<(), ScopeError> {
        let repository = project.repository.as_ref().ok_or(ScopeError::NoRepository)?;
        self.is_changes = true;
        let Some(commit) = repository.line(["merge-base", "--end-of-options", base, "HEAD"]) else {
            // Before the first commit, everything is new.
            return if base == "HEAD" { Ok(()) } else { Err(ScopeError::NoCommit(base.into())) };
        };
        // Without `--numstat`, a file that was only touched would be listed too.
        let differing = repository.run(["diff-index", "--numstat", "-z", &commit, "--"])?;
        let records = differing.split(|&byte| byte == 0);
        let names = records.filter_map(|record| record.splitn(3, |&byte| byte == b'\t').nth(2));
        let mut changed: BTreeSet<_> =
            names.map(|name| repository.top.join(OsStr::from_bytes(name))).collect();
        changed.extend(listed(repository, "ls-files -z --others")?);
        self.chosen.retain(|file| changed.contains(&project.root.join(file)));
        let gone = changed.iter().filter(|path| path.symlink_metadata().is_err());
        let gone = gone.filter_map(|path| path.strip_prefix(&project.root).ok()?.to_str());
        self.gone = gone.filter(|file| self.holds(file)).map(Into::into).collect();
        Ok(())
    }

    /// A change can break a file that it did not touch, so an error counts there too.
    pub(crate) fn admits(&self, finding: &Finding) -> bool {
        self.chosen.contains(&finding.file) || finding.is_error() && self.holds(&finding.file)
    }

    fn holds(&self, file: &str) -> bool {
        Path::new(file).starts_with(&self.path)
    }
}

fn listed(repository: &Repository, command: &str) -> Result<Vec<PathBuf>, git::Error> {
    let output = repository.run(command.split(' ').chain(["--exclude-standard"]))?;
    let names = output.split(|&byte| byte == 0).filter(|name| !name.is_empty());
    Ok(names.map(|name| repository.top.join(OsStr::from_bytes(name))).collect())
}

/// Outside git, `.gitignore` files still count, and so do the marks that tools leave in their
/// caches and environments.
fn walked(project: &Project, unlisted: &mut Vec<Unread>) -> Vec<PathBuf> {
    let is_made =
        |dir: &Path| ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|it| dir.join(it).exists());
    let mut walk = ignore::WalkBuilder::new(&project.root);
    walk.require_git(false).parents(false).git_global(false).ignore(false);
    walk.filter_entry(move |entry| {
        !entry.file_type().is_some_and(|it| it.is_dir())
            || !(entry.file_name() == "node_modules" || is_made(entry.path()))
    });
    let mut paths = Vec::new();
    for entry in walk.build() {
        match entry {
            Ok(entry) => paths.push(entry.into_path()),
            Err(error) => unlisted.push(Unread::new(&failed_folder(project, &error), error)),
        }
    }
    paths
}

fn failed_folder(project: &Project, error: &ignore::Error) -> String {
    match error {
        ignore::Error::WithPath { path, .. } => project.display(path),
        ignore::Error::WithDepth { err, .. } => failed_folder(project, err),
        _ => String::new(),
    }
}
