use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use interlinked_model::text::sha256_hex;

use crate::git::Repository;
use crate::{Environment, files};

/// The name of our folder at a project's root.
pub const FOLDER: &str = ".interlinked";

/// Where state that belongs to no work tree is kept, from the home.
pub const STATE_FOLDER: &str = ".local/state/interlinked";

/// Ignores everything in our folder, itself included, except what a team commits.
pub const GITIGNORE: &str = "\
# Written by interlinked. Only team configuration belongs in git.
*
!check-policy.json
!config.json
!distilled-rules.json
!distilled-rules.overrides.json
!findings-floor.ndjson
!e2e-policy.json
!guard-disabled.json
!guard-rules.json
!semantic.json
!verify-suppressions.json
";

#[derive(Debug, Clone)]
pub struct Project {
    /// Free of symlinks.
    pub root: PathBuf,
    /// The repository that holds `root`, whose top may lie above it.
    pub repository: Option<Repository>,
    /// `.interlinked` at the root, unless `INTERLINKED_HOME` moves it.
    pub config_dir: PathBuf,
    pub env: Environment,
}

impl Project {
    /// The nearest folder at or above `start` that has `.interlinked` or is the top of a git
    /// work tree, so a submodule or linked worktree never borrows its parent's set-up. With
    /// neither, `start` itself.
    pub fn discover(start: &Path, env: Environment) -> Self {
        let start = start.canonicalize().unwrap_or_else(|_| start.to_owned());
        let repository = Repository::containing(&start);
        let top = repository.as_ref().map(|repository| repository.top.as_path());
        let is_root = |dir: &&Path| Some(*dir) == top || dir.join(FOLDER).is_dir();
        let root = start.ancestors().find(is_root).unwrap_or(&start).to_owned();
        let config_dir = root.join(env.get("INTERLINKED_HOME").unwrap_or(FOLDER));
        Self { root, repository, config_dir, env }
    }

    /// The top of its work tree, or without git its root.
    pub fn top(&self) -> &Path {
        self.repository.as_ref().map_or(&self.root, |repository| &repository.top)
    }

    /// Whether git tracks `path`, or a link on the way to it.
    pub fn is_tracked(&self, path: &Path) -> bool {
        self.repository.is_some() && self.is_committed(path)
    }

    /// Whether the project has our folder, from `enable` or from a teammate's commit, and we
    /// may write in it.
    pub fn is_set_up(&self) -> bool {
        let dir = &self.config_dir;
        let is_usable_link = || dir.is_dir() && !self.is_led_outside(dir);
        dir.symlink_metadata().is_ok_and(|found| found.is_dir() || is_usable_link())
    }

    /// Whether a committed symlink takes `path` out of the work tree. With one, a clone would
    /// choose where on this machine we write.
    pub fn is_led_outside(&self, path: &Path) -> bool {
        let Some(repository) = &self.repository else { return false };
        !files::resolve(path).starts_with(&repository.top) && self.is_committed(path)
    }

    /// A folder of ours in the home would make it the project of everything below it.
    pub fn is_home(&self) -> bool {
        self.env.home().and_then(|home| home.canonicalize().ok()).as_ref() == Some(&self.root)
    }

    /// Where the person's approvals are kept. It lies outside the work tree, so that a cloned
    /// repository cannot bring its own. It may not exist yet.
    pub fn private_dir(&self) -> Option<PathBuf> {
        if let Some(repository) = &self.repository {
            return Some(repository.git_dir.join("interlinked"));
        }
        Some(self.env.home()?.join(STATE_FOLDER).join(&self.id()[..16]))
    }

    /// The hash of its root, for names in folders that projects share.
    pub fn id(&self) -> String {
        sha256_hex(self.root.as_os_str().as_encoded_bytes())
    }

    /// Whether `path` may have come with a clone: git tracks it, or there is no git to say
    /// otherwise and it is not named as personal.
    pub fn is_committed(&self, path: &Path) -> bool {
        let Some(repository) = &self.repository else {
            return !path.to_string_lossy().ends_with(".local.json");
        };
        // A committed symlink or submodule in place of our folder brings all that lies in it.
        let below_top = path.ancestors().take_while(|dir| *dir != repository.top);
        let names: Vec<_> =
            below_top.filter_map(|p| p.strip_prefix(&repository.top).ok()).collect();
        !names.is_empty() && repository.tracks_any(&names).unwrap_or(true)
    }

    /// Makes `dir` ready for runtime files: private to the user if new, and ignored by git.
    /// A `.gitignore` that is already there is left alone.
    pub fn prepare(dir: &Path) -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(0o700).create(dir)?;
        let ignore = dir.join(".gitignore");
        if ignore.symlink_metadata().is_err() {
            files::write_private(&ignore, GITIGNORE.as_bytes())?;
        }
        Ok(())
    }

    /// As [`Project::prepare`], before a team's file is written there. An ignore file of ours from
    /// an earlier release may not yet let it through.
    pub fn prepare_for_team(dir: &Path) -> io::Result<()> {
        Self::prepare(dir)?;
        let ignore = dir.join(".gitignore");
        let text = String::from_utf8(files::read_optional(&ignore)?.unwrap_or_default());
        let is_ours = |text: &str| text.lines().all(|line| GITIGNORE.lines().any(|it| it == line));
        if text.is_ok_and(|text| text != GITIGNORE && text.starts_with('#') && is_ours(&text)) {
            files::write_private(&ignore, GITIGNORE.as_bytes())?;
        }
        Ok(())
    }

    /// `path` as a person would write it: from the root, or from `~`.
    pub fn display(&self, path: &Path) -> String {
        let from_home = || Some(Path::new("~").join(path.strip_prefix(self.env.home()?).ok()?));
        let short = match path.strip_prefix(&self.root) {
            Ok(inside) if inside.as_os_str().is_empty() => return "the project folder".into(),
            Ok(inside) => inside.to_owned(),
            Err(_) => from_home().unwrap_or_else(|| path.to_owned()),
        };
        short.components().as_path().display().to_string()
    }
}
