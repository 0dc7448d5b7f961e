//! Where the record lies, and the content that it keeps.

use std::cell::RefCell;
use std::fs;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use interlinked_checkpoint::TreePath;
use interlinked_model::Changed;
use interlinked_model::text::sha256_hex;
use interlinked_project::Project;
use interlinked_project::git::Repository;
use interlinked_secrets::{Secrecy, secrecy};
use interlinked_slate as slate;

use crate::history::Confirmed;
use crate::state::{Digest, Sight};

/// The version of all the formats below it. A release that changes one starts a new folder.
const FOLDER: &str = "authorship/v1";

/// One work tree's record. It lies in the project's private folder, so that a cloned repository
/// cannot bring claims of its own.
pub struct Record<'a> {
    pub(crate) repository: Option<&'a Repository>,
    pub(crate) top: &'a Path,
    pub(crate) dir: PathBuf,
    pub(crate) changed: RefCell<Vec<Changed>>,
    pub(crate) confirmed: RefCell<Vec<Confirmed>>,
}

/// The record's folders. Each file is found by a hash, so nothing is ever searched for.
#[derive(Clone, Copy)]
pub enum Shelf {
    /// Whose each file is.
    Claims,
    /// Files as they were before and after each change.
    Content,
    /// What each session changed.
    Journals,
    /// What each call that has not ended would show.
    Reading,
    /// An empty file for each content that a session has seen whole at a path, and a file
    /// that names the last one that it saw any of.
    Seen,
}

impl<'a> Record<'a> {
    /// Touches no file. `None` when the project has neither a repository nor a home to keep it in.
    pub fn of(project: &'a Project) -> Option<Self> {
        let dir = project.private_dir()?.join(FOLDER);
        Some(Self {
            repository: project.repository.as_ref(),
            top: project.top(),
            dir,
            changed: RefCell::default(),
            confirmed: RefCell::default(),
        })
    }

    /// `None` for what lies outside the work tree.
    pub(crate) fn name(&self, path: &Path) -> Option<TreePath> {
        path.strip_prefix(self.top).ok().map(TreePath::from)
    }

    pub fn path(&self, name: &TreePath) -> PathBuf {
        self.top.join(name)
    }

    pub(crate) fn shelf(&self, shelf: Shelf) -> PathBuf {
        self.dir.join(match shelf {
            Shelf::Claims => "claims",
            Shelf::Content => "content",
            Shelf::Journals => "journals",
            Shelf::Reading => "reading",
            Shelf::Seen => "seen",
        })
    }

    pub(crate) fn slot(&self, shelf: Shelf, key: &[&[u8]]) -> PathBuf {
        self.shelf(shelf).join(&sha256_hex(&key.join(&0))[..32])
    }

    /// Keeps what was seen at `name` for an undo, unless the file may be a secret one.
    pub(crate) fn keep(&self, name: &TreePath, sight: &Sight) {
        let Some((version, bytes)) = sight.state.as_ref().zip(sight.bytes.as_ref()) else { return };
        if secrecy(&self.path(name)) != Secrecy::Plain {
            return;
        }
        // Content that is missing is reported by the undo that needs it.
        let _ = slate::open(&self.shelf(Shelf::Content).join(version.digest.as_str())).and_then(
            |file| {
                if file.metadata()?.len() == bytes.len() as u64 {
                    file.set_modified(SystemTime::now())
                } else {
                    file.write_all_at(bytes, 0)
                }
            },
        );
    }

    pub(crate) fn kept(&self, digest: &Digest) -> Option<Vec<u8>> {
        self.content(digest.as_str())
    }

    /// `None` for what was too large or secret to keep, or has expired.
    pub fn content(&self, digest: &str) -> Option<Vec<u8>> {
        let bytes = fs::read(self.shelf(Shelf::Content).join(digest)).ok()?;
        (Digest::of(&bytes).as_str() == digest).then_some(bytes)
    }
}
