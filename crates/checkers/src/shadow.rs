//! A passing copy of the project as it was before some edits.
//!
//! Only the files that a checker reads as code or settings are copied, since it may resolve a link
//! to one or write to it. All else, such as `node_modules` and `target`, is linked.

use std::collections::{BTreeMap, BTreeSet};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use ignore::WalkBuilder;
use interlinked_project::Project;
use tempfile::TempDir;

use crate::Run;
use crate::place::top;

/// What each edited file held before, by its name from the project's root. `None` for a new one.
pub type Undone = BTreeMap<String, Option<String>>;

/// How many of the repository's neighbours are linked, for dependencies such as `../shared-lib`.
const MAX_NEIGHBOURS: usize = 500;

pub struct Shadow {
    original: PathBuf,
    copy: PathBuf,
    home: TempDir,
}

impl Shadow {
    pub fn new(project: &Project, run: &Run, undone: &Undone) -> io::Result<Self> {
        let original = top(project).to_owned();
        let home =
            TempDir::with_prefix_in("interlinked-before-", std::env::temp_dir().canonicalize()?)?;
        let beside = home.path().join("tree");
        let shadow =
            Self { copy: beside.join(original.file_name().unwrap_or_default()), original, home };

        let undone: BTreeMap<_, _> =
            undone.iter().map(|(file, text)| (project.root.join(file), text)).collect();
        let mut files: Vec<_> = run.files.iter().map(|file| project.root.join(file)).collect();
        files.extend(undone.keys().cloned().chain([run.folder.join("-")]));
        if run.checker.is_heavy {
            let mut walk = WalkBuilder::new(&shadow.original);
            let walk = walk
                .hidden(false)
                .filter_entry(|it| it.file_name() != ".git" && it.file_name() != "node_modules");
            let paths = walk.build().flatten().map(ignore::DirEntry::into_path);
            files.extend(paths.filter(|path| run.depends_on(&path.to_string_lossy())));
        }
        let above = files.iter().flat_map(|file| file.ancestors().skip(1));
        let folders: BTreeSet<_> = above.filter(|it| it.starts_with(&shadow.original)).collect();

        for folder in &folders {
            fs::create_dir_all(shadow.twin(folder))?;
            for entry in fs::read_dir(folder).into_iter().flatten() {
                let path = entry?.path();
                if !folders.contains(&*path)
                    && !undone.contains_key(&path)
                    && !path.ends_with(".git")
                {
                    shadow.bring(run, &path)?;
                }
            }
        }
        for (path, text) in undone {
            text.iter().try_for_each(|text| fs::write(shadow.twin(&path), text))?;
        }
        let neighbours = shadow.original.parent().and_then(|parent| parent.read_dir().ok());
        for neighbour in neighbours.into_iter().flatten().flatten().take(MAX_NEIGHBOURS) {
            // The repository's own name is taken, as it should be.
            let _ = symlink(neighbour.path(), beside.join(neighbour.file_name()));
        }
        Ok(shadow)
    }

    /// Where a path of the project lies in the copy.
    pub fn twin(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.original)
            .map_or_else(|_| path.into(), |inside| self.copy.join(inside))
            .components()
            .collect()
    }

    pub fn scratch(&self) -> PathBuf {
        self.home.path().join("cache")
    }

    fn bring(&self, run: &Run, path: &Path) -> io::Result<()> {
        let name = path.to_string_lossy();
        let is_lock = name.ends_with(".lock") || name.ends_with(".sum");
        // Written anew, since a copy may keep the time by which a build judges it to be unchanged.
        match (is_lock || run.depends_on(&name)) && path.is_file() {
            true => fs::read(path).map_or(Ok(()), |bytes| fs::write(self.twin(path), bytes)),
            false => symlink(path, self.twin(path)),
        }
    }
}
