//! A passing copy of the project as it was before some edits.
//!
//! A compiler's build scripts and plugins write where they please, and a write through a link would
//! reach the project. So for those all is copied, but for what is too large and for stores such as
//! `target`. A linter gets copies of only the folders that its files are in.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ignore::WalkBuilder;
use interlinked_project::git::Repository;
use interlinked_project::{FOLDER, Project};
use tempfile::TempDir;

use crate::Run;
use crate::place::entries;

/// What each edited file held before, by its name from the project's root. `None` for a new one.
pub type Undone = BTreeMap<String, Option<String>>;

/// How many of the repository's neighbours are linked, for dependencies such as `../other-crate`.
const MAX_NEIGHBOURS: usize = 500;
/// A larger file is linked, unless it is code.
const MAX_BYTES: u64 = 4 << 20;
/// An ignored folder that holds more is linked.
const MAX_IGNORED: usize = 2000;
const PACKAGES: &str = "node_modules";

pub struct Shadow<'a> {
    run: &'a Run,
    original: &'a Path,
    copy: PathBuf,
    home: TempDir,
}

impl<'a> Shadow<'a> {
    pub fn new(project: &'a Project, run: &'a Run, undone: &Undone) -> io::Result<Self> {
        let home = tempfile::Builder::new()
            .prefix("interlinked-before-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(std::env::temp_dir().canonicalize()?)?;
        let (original, beside) = (project.top(), home.path().join("tree"));
        let copy = beside.join(original.file_name().unwrap_or_default());
        let shadow = Self { run, original, copy, home };

        let undone: BTreeMap<_, _> =
            undone.iter().map(|(file, text)| (project.root.join(file), text)).collect();
        let mut files: Vec<_> = run.files.iter().map(|file| project.root.join(file)).collect();
        files.extend(undone.keys().cloned().chain([run.folder.join("-")]));
        if run.may_build() {
            project.repository.iter().for_each(|it| shadow.borrow_history(it));
            let mut walk = WalkBuilder::new(original);
            let walk = walk.hidden(false).filter_entry(|it| !is_store(it.path()));
            files.extend(walk.build().flatten().map(ignore::DirEntry::into_path));
        }
        let above = files.iter().flat_map(|file| file.ancestors().skip(1));
        let folders: BTreeSet<_> = above.filter(|it| it.starts_with(original)).collect();

        for folder in &folders {
            let is_wanted = |path: &Path| !folders.contains(path) && !undone.contains_key(path);
            shadow
                .fill(folder, |path| if is_wanted(path) { shadow.bring(path) } else { Ok(()) })?;
        }
        for (path, text) in undone {
            text.iter().try_for_each(|text| fs::write(shadow.twin(&path), text))?;
        }
        for neighbour in original.parent().into_iter().flat_map(entries).take(MAX_NEIGHBOURS) {
            // The repository's own name is taken, as it should be.
            let _ = symlink(&neighbour, beside.join(neighbour.file_name().unwrap_or_default()));
        }
        Ok(shadow)
    }

    /// Where a path of the project lies in the copy.
    pub fn twin(&self, path: &Path) -> PathBuf {
        path.strip_prefix(self.original)
            .map_or_else(|_| path.into(), |inside| self.copy.join(inside))
            .components()
            .collect()
    }

    pub fn scratch(&self) -> PathBuf {
        self.home.path().join("cache")
    }

    /// Undoing the edits of a move leaves behind what git ignores, such as the packages.
    pub fn move_back(&self, now: &Path, before: &Path) {
        for path in entries(&self.twin(now)).filter(|_| !before.starts_with(now)) {
            let place = self.twin(before).join(path.file_name().unwrap_or_default());
            if !place.exists() {
                let _ = fs::rename(path, place);
            }
        }
    }

    /// Build scripts ask git for a version. One that gets no answer fails the run, which says so.
    fn borrow_history(&self, repository: &Repository) {
        let clone = ["clone", "--quiet", "--shared", "--no-checkout", "--template=", "."];
        let _ = repository.run(clone.map(Path::new).into_iter().chain([&*self.copy]));
        let _ = Repository::at(&self.copy).map(|copy| copy.run(["read-tree", "HEAD"]));
    }

    fn fill(&self, folder: &Path, bring: impl Fn(&Path) -> io::Result<()>) -> io::Result<()> {
        fs::create_dir_all(self.twin(folder))?;
        entries(folder).filter(|path| !path.ends_with(".git")).try_for_each(|path| bring(&path))
    }

    fn bring(&self, path: &Path) -> io::Result<()> {
        let Ok(found) = path.symlink_metadata() else { return Ok(()) };
        let may_build = self.run.may_build();
        let is_code = || self.run.depends_on(&path.to_string_lossy());
        if found.is_file() && (may_build && found.len() <= MAX_BYTES || is_code()) {
            let Ok(mut source) = File::open(path) else { return Ok(()) };
            let mut copy = File::create(self.twin(path))?;
            io::copy(&mut source, &mut copy)?;
            // A build would take a file with an old time for unchanged.
            copy.set_modified(SystemTime::now())?;
            copy.set_permissions(found.permissions())
        } else if found.is_dir() && may_build && path.ends_with(PACKAGES) {
            self.link_packages(path)
        } else if found.is_dir() && may_build && !is_store(path) && is_small(path) {
            self.fill(path, |path| self.bring(path))
        } else {
            self.link(path)
        }
    }

    /// One by one, since a monorepo's own packages are links back into the project.
    fn link_packages(&self, folder: &Path) -> io::Result<()> {
        self.fill(folder, |path| match path.file_name().map(OsStr::as_encoded_bytes) {
            Some([b'@', ..]) if !path.is_symlink() => self.link_packages(path),
            _ => self.link(path),
        })
    }

    /// A link that leads into the project is made to lead into the copy.
    fn link(&self, path: &Path) -> io::Result<()> {
        let target = path.is_symlink().then(|| path.canonicalize().ok()).flatten();
        symlink(target.map_or_else(|| path.into(), |it| self.twin(&it)), self.twin(path))
    }
}

/// Whether it is a folder of dependencies, of a cache, or of ours.
fn is_store(path: &Path) -> bool {
    [".git", FOLDER, PACKAGES].iter().any(|name| path.ends_with(name))
        || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|mark| path.join(mark).exists())
}

fn is_small(folder: &Path) -> bool {
    WalkBuilder::new(folder).standard_filters(false).build().nth(MAX_IGNORED).is_none()
}
