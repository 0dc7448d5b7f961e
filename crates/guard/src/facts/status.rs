//! The work that git does not hold: changes, untracked files, and ignored files that nothing remakes.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use interlinked_project::git::{self, Index, Repository};

use super::disposable::{is_always_disposable, is_disposable};
use super::{Facts, Pathspec};

/// Past this many files in one folder, the rest are not listed one by one.
const MAX_LISTED: usize = 5000;

/// A file whose content git does not hold.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Work {
    pub path: PathBuf,
    /// The index differs from HEAD.
    pub staged: bool,
    /// The file differs from the index.
    pub changed: bool,
    pub unmerged: bool,
    pub untracked: bool,
    pub ignored: bool,
    /// It lies in a folder that git tracks nothing of.
    pub in_folder: bool,
}

/// Which files to list beside the tracked ones. Listing them may mean walking folders.
#[derive(Clone, Copy)]
pub struct Kinds {
    pub untracked: bool,
    pub ignored: bool,
}

impl Kinds {
    pub const TRACKED: Self = Self { untracked: false, ignored: false };
    pub const VISIBLE: Self = Self { untracked: true, ignored: false };
    pub const ALL: Self = Self { untracked: true, ignored: true };
}

/// What an earlier part of the command does to the state of files.
#[derive(Debug)]
pub enum Step {
    Stage { paths: Pathspec, untracked: bool },
    Unstage,
    Commit { all: bool },
    Stash { paths: Pathspec, untracked: bool },
}

#[derive(Default)]
pub struct Tree {
    /// `None` until it is needed. Folders that git lists whole are entries too.
    entries: Option<BTreeMap<PathBuf, Work>>,
    steps: Vec<Step>,
}

impl Facts<'_> {
    pub fn add_step(&mut self, repository: &Repository, step: Step) {
        self.trees.entry(repository.top.clone()).or_default().steps.push(step);
    }

    /// Stops counting on the commits and stashes that the command has made.
    pub fn forget_saves(&mut self) {
        for tree in self.trees.values_mut() {
            tree.steps.retain(|step| matches!(step, Step::Stage { .. } | Step::Unstage));
        }
    }

    /// The unsaved work at or below `path`. Where there is no git, that is every file.
    pub fn work_at(&mut self, path: &Path, kinds: Kinds) -> Vec<Work> {
        let root = self.project.root.clone();
        let Ok(metadata) = path.symlink_metadata() else { return Vec::new() };
        if metadata.is_symlink() || path.strip_prefix(&root).is_ok_and(is_always_disposable) {
            return Vec::new();
        }
        // A repository inside the project goes whole, so it is judged by the one around it.
        let holder = if root.starts_with(path) { path } else { path.parent().unwrap_or(path) };
        match Repository::containing(holder) {
            Some(repository) => self.work_in(&repository, path, kinds),
            None => self.files_of(&untracked(path), &root, &BTreeMap::new()),
        }
    }

    /// The unsaved work of one repository, at or below `path`.
    pub fn work_in(&mut self, repository: &Repository, path: &Path, kinds: Kinds) -> Vec<Work> {
        let mut tree = self.trees.remove(&repository.top).unwrap_or_default();
        let entries =
            tree.entries.get_or_insert_with(|| status(repository, self.project.env.home()));
        let around = path.ancestors().skip(1).find_map(|dir| entries.get(dir));
        let around = around.filter(|_| !entries.contains_key(path));
        let around =
            around.map(|folder| Work { path: path.into(), in_folder: true, ..folder.clone() });
        let below = entries.range(path.to_owned()..).map(|(_, work)| work);
        let staged_later =
            tree.steps.iter().any(|step| matches!(step, Step::Stage { untracked: true, .. }));

        let mut found = Vec::new();
        for entry in around.iter().chain(below.take_while(|work| work.path.starts_with(path))) {
            if entry.ignored && kinds.ignored
                || entry.untracked && (kinds.untracked || staged_later)
            {
                found.extend(self.files_of(entry, &repository.top, entries));
            } else if entry.changed || entry.staged {
                found.push(entry.clone());
            }
        }
        found.retain_mut(|work| {
            tree.steps.iter().for_each(|step| step.apply(work));
            work.staged || work.changed || work.ignored || work.untracked && kinds.untracked
        });
        self.trees.insert(repository.top.clone(), tree);
        found
    }

    /// The files of an untracked or ignored entry that are worth keeping.
    fn files_of(
        &mut self,
        entry: &Work,
        top: &Path,
        listed: &BTreeMap<PathBuf, Work>,
    ) -> Vec<Work> {
        let (mut files, mut pending) = (Vec::new(), vec![entry.path.clone()]);
        while let Some(path) = pending.pop() {
            let Ok(metadata) = path.symlink_metadata() else { continue };
            let is_inner = path != entry.path;
            let is_empty = !metadata.is_dir() && (!metadata.is_file() || metadata.len() == 0);
            if is_empty
                || is_inner && listed.contains_key(&path)
                || is_disposable(&path, path.strip_prefix(top).unwrap_or(&path), entry.ignored)
            {
                continue;
            }
            let is_listable = metadata.is_dir()
                && !path.ends_with(".git")
                && files.len() < MAX_LISTED
                && self.look();
            match is_listable.then(|| fs::read_dir(&path).ok()).flatten() {
                Some(children) => pending.extend(children.flatten().map(|child| child.path())),
                None => files.push(Work {
                    path,
                    in_folder: entry.in_folder || is_inner,
                    ..entry.clone()
                }),
            }
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }
}

impl Step {
    fn apply(&self, work: &mut Work) {
        let is_tracked = !work.untracked && !work.ignored;
        let covers = |paths: &Pathspec, untracked: bool| {
            (is_tracked || untracked && work.untracked) && paths.matches(&work.path)
        };
        match self {
            Self::Stage { paths, untracked } if covers(paths, *untracked) => {
                work.staged |= work.changed || work.untracked;
                (work.changed, work.untracked) = (false, false);
            }
            Self::Stash { paths, untracked } if covers(paths, *untracked) => {
                (work.staged, work.changed, work.untracked) = (false, false, false);
            }
            Self::Unstage => (work.staged, work.changed) = (false, work.changed || work.staged),
            Self::Commit { all } => (work.staged, work.changed) = (false, work.changed && !all),
            Self::Stage { .. } | Self::Stash { .. } => {}
        }
    }
}

fn untracked(path: &Path) -> Work {
    Work { path: path.into(), untracked: true, ..Work::default() }
}

/// Unknown is not clean: when git cannot answer, the whole work tree counts as unsaved.
fn status(repository: &Repository, home: Option<&Path>) -> BTreeMap<PathBuf, Work> {
    let mut command = repository.command();
    command.args([
        "status",
        "--porcelain",
        "-z",
        "--no-renames",
        "--untracked-files=normal",
        "--ignored=matching",
    ]);
    command.envs(home.map(|home| ("HOME", home)));
    let top = &repository.top;
    let Ok(output) = git::output(command) else {
        return [(top.clone(), Work { changed: true, ..untracked(top) })].into();
    };
    let entry = |line: &[u8]| {
        let [index, tree, b' ', name @ ..] = line else { return None };
        let relative = Path::new(OsStr::from_bytes(name.strip_suffix(b"/").unwrap_or(name)));
        let mut work = Work { path: top.join(relative), ..Work::default() };
        match (index, tree) {
            (b'?', _) => work.untracked = true,
            (b'!', _) => work.ignored = true,
            _ if is_always_disposable(relative) => return None,
            (b'U', _) | (_, b'U') | (b'A', b'A') => {
                (work.unmerged, work.changed) = (true, is_resolved(&work.path));
            }
            _ => (work.staged, work.changed) = (b"MAT".contains(index), b"MAT".contains(tree)),
        }
        Some(work)
    };
    let listed = output.split(|byte| *byte == 0).filter_map(entry);
    listed.chain(unwatched_edits(repository)).map(|work| (work.path.clone(), work)).collect()
}

/// A conflict that still has its markers holds nothing that git cannot make again.
fn is_resolved(file: &Path) -> bool {
    fs::read(file).is_ok_and(|bytes| {
        !bytes.split(|byte| *byte == b'\n').any(|line| line.starts_with(b"<<<<<<< "))
    })
}

/// Edits to files marked assume-unchanged or skip-worktree, which `git status` hides.
fn unwatched_edits(repository: &Repository) -> Vec<Work> {
    let mut edits = Vec::new();
    let Some(mut index) = Index::open(repository) else { return edits };
    while let Ok(Some(entry)) = index.next_entry() {
        if !entry.unwatched {
            continue;
        }
        let path = repository.top.join(OsStr::from_bytes(&entry.path));
        let differs = |file: fs::Metadata| {
            file.is_file()
                && (file.len() as u32, file.mtime() as u32) != (entry.size, entry.mtime.0)
        };
        if path.symlink_metadata().is_ok_and(differs) {
            edits.push(Work { path, changed: true, ..Work::default() });
        }
    }
    edits
}
