//! What the disk and git say. Each fact is looked up when an effect first needs it, and git's
//! status at most once for each repository.

mod disposable;
mod journal;
mod matching;
mod pathspec;
pub mod refs;
mod status;
mod zones;

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use interlinked_config::GuardConfig;
use interlinked_project::Project;

pub use self::disposable::{is_always_disposable, is_disposable};
pub use self::journal::{Journal, rebase};
pub use self::matching::fixed_start;
pub use self::pathspec::{Pathspec, is_excluded};
use self::status::Tree;
pub use self::status::{Kinds, Step, Work};
pub use self::zones::{Zone, is_remote_scratch};

/// How many files one call may make us look at. Past it, a target counts as unknown.
const MAX_LOOKS: usize = 500_000;

pub struct Facts<'a> {
    pub project: &'a Project,
    config: &'a GuardConfig,
    /// By the top of each work tree.
    trees: BTreeMap<PathBuf, Tree>,
    /// Symlinks that the command makes, with where they lead.
    links: BTreeMap<PathBuf, PathBuf>,
    landmarks: std::cell::OnceCell<zones::Landmarks>,
    looks: usize,
}

impl<'a> Facts<'a> {
    pub fn new(project: &'a Project, config: &'a GuardConfig) -> Self {
        let (trees, links, landmarks) = Default::default();
        Self { project, config, trees, links, landmarks, looks: 0 }
    }

    /// Whether there is room to look at one more file.
    fn look(&mut self) -> bool {
        self.looks += 1;
        self.looks <= MAX_LOOKS
    }

    pub fn add_link(&mut self, link: PathBuf, original: PathBuf) {
        self.links.insert(link, original);
    }

    /// The file that opening `path` reaches, whether or not it exists.
    pub fn resolve(&self, path: &Path) -> PathBuf {
        const MAX_LINKS: usize = 40;
        let mut resolved = PathBuf::from("/");
        let mut pending: Vec<_> =
            path.components().rev().map(|name| name.as_os_str().to_owned()).collect();
        let mut followed = 0;
        while let Some(name) = pending.pop() {
            match Path::new(&name).components().next() {
                Some(Component::ParentDir) => _ = resolved.pop(),
                Some(Component::Normal(_) | Component::RootDir) => resolved.push(&name),
                _ => continue,
            }
            // What lies behind `/dev/stdout` is the hook's own, not the command's.
            if followed == MAX_LINKS
                || resolved.starts_with("/dev")
                || resolved.starts_with("/proc")
            {
                continue;
            }
            if let Some(link) =
                self.links.get(&resolved).cloned().or_else(|| resolved.read_link().ok())
            {
                followed += 1;
                resolved.pop();
                pending.extend(link.components().rev().map(|name| name.as_os_str().to_owned()));
            }
        }
        resolved
    }

    /// The entry that removing `path` takes away: a symlink itself, unless a slash follows it.
    pub fn resolve_entry(&self, path: &Path) -> PathBuf {
        let text = path.as_os_str().as_encoded_bytes();
        match (path.parent(), path.file_name()) {
            (Some(dir), Some(name)) if !text.ends_with(b"/") && !text.ends_with(b"/.") => {
                self.resolve(dir).join(name)
            }
            _ => self.resolve(path),
        }
    }
}
