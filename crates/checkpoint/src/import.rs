//! Writes blobs and trees through one `git fast-import`, which applies no filter, needs no index,
//! and reads only those folders of a tree that it changes.

use std::{fs, mem};

use crate::git::{self, Dialogue, Entry, fields, text};
use crate::worktree::Worktree;
use crate::{Error, TreePath};

/// Fast-import builds trees only inside a commit. It is reset before the end, so no ref is made.
const SCRATCH: &str = "refs/interlinked/scratch";

/// So many ids fit in the smallest pipe, so git never waits for us while we wait for it.
const MAX_UNANSWERED: usize = 60;

/// Whether git waits for the disk.
#[derive(Clone, Copy)]
pub enum Durability {
    /// As for `git add`. For hooks, on which an agent waits.
    Usual,
    Synced,
}

/// First the blobs, then [`Import::into_trees`].
pub struct Import {
    git: Dialogue,
    ids: Vec<String>,
    unanswered: usize,
}

/// Builds one tree, whose folders are filled one by one.
pub struct Trees(Dialogue);

impl Durability {
    pub fn setting(self) -> &'static str {
        match self {
            Self::Usual => "core.fsync=pack",
            Self::Synced => "core.fsync=objects,reference",
        }
    }
}

impl Import {
    pub fn start(worktree: &Worktree, durability: Durability) -> Result<Self, Error> {
        let settings = [durability.setting(), "core.ignoreCase=false", "core.compression=1"];
        let settings = settings.into_iter().flat_map(|setting| ["-c", setting]);
        // With `--done`, git makes nothing of a stream that our death cut short.
        let import = ["fast-import", "--quiet", "--done", "--depth=0"];
        let mut git = Dialogue::start(worktree.git(settings.chain(import)))?;
        git.say(format!("# {SCRATCH}\n"))?;
        remove_crash_reports(worktree);
        Ok(Self { git, ids: Vec::new(), unanswered: 0 })
    }

    pub fn blob(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.git.say(format!("# {SCRATCH}\nblob\nmark :1\ndata {}\n", bytes.len()))?;
        self.git.say(bytes)?;
        self.git.say("\nget-mark :1\n")?;
        self.unanswered += 1;
        if self.unanswered < MAX_UNANSWERED { Ok(()) } else { self.catch_up() }
    }

    /// Those of the blobs so far, in order.
    pub fn take_ids(&mut self) -> Result<Vec<String>, Error> {
        self.catch_up()?;
        Ok(mem::take(&mut self.ids))
    }

    fn catch_up(&mut self) -> Result<(), Error> {
        for _ in 0..mem::take(&mut self.unanswered) {
            self.ids.push(text(&self.git.hear()?));
        }
        Ok(())
    }

    /// `None` if the commit has no files.
    pub fn tree_of(&mut self, commit: &str) -> Result<Option<String>, Error> {
        self.catch_up()?;
        tree_id(&self.git.ask(&format!("ls {commit} \"\""))?)
    }

    pub fn into_trees(mut self) -> Result<Trees, Error> {
        self.catch_up()?;
        self.git.say(format!("commit {SCRATCH}\ncommitter interlinked <> 0 +0000\ndata 0\n"))?;
        Ok(Trees(self.git))
    }
}

impl Trees {
    /// Makes `folder` the tree `base` with the edits, where `None` removes, and returns its id.
    pub fn folder<'e>(
        &mut self,
        folder: &str,
        base: Option<&str>,
        edits: impl Iterator<Item = (&'e TreePath, Option<&'e Entry>)> + Clone,
    ) -> Result<Option<String>, Error> {
        if let Some(base) = base {
            self.0.say(format!("M {:06o} {base} {folder}\n", git::FOLDER))?;
        }
        // Removals go first, since one takes all below it, and a file may have become a folder.
        for (path, _) in edits.clone().filter(|(_, entry)| entry.is_none()) {
            self.0.say(format!("D {}\n", path.quoted_in(folder)))?;
        }
        for (path, Entry { mode, id }) in edits.filter_map(|(path, entry)| Some((path, entry?))) {
            self.0.say(format!("M {mode:06o} {id} {}\n", path.quoted_in(folder)))?;
        }
        tree_id(&self.0.ask(&format!("ls \"{folder}\""))?)
    }

    pub fn file(&mut self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        self.0.say(format!("M {:o} inline {name}\ndata {}\n", git::FILE, bytes.len()))?;
        self.0.say(bytes)?;
        self.0.say("\n")
    }

    /// The id of the whole tree so far. With nothing in it, that of the empty tree.
    pub fn root(&mut self) -> Result<String, Error> {
        let answer = self.0.ask("ls \"\"")?;
        tree_id(&answer)?.ok_or_else(|| Error::unexpected(&answer))
    }

    /// Waits until all is in the repository. The commit is emptied first, so that it is the same
    /// object every time, and `git fsck` does not list one more for each checkpoint.
    pub fn finish(self) -> Result<(), Error> {
        self.0.end(&format!("deleteall\n\nreset {SCRATCH}\n\ndone\n"))
    }
}

/// Git leaves one for each import that was cut short. It quotes the latest commands, with a star
/// before the last, and ours name [`SCRATCH`] in comments.
fn remove_crash_reports(worktree: &Worktree) {
    let is_ours = |report: &str| report.contains(SCRATCH) || !report.contains("\n* ");
    for file in worktree.repository.git_dir.read_dir().into_iter().flatten().flatten() {
        if file.file_name().as_encoded_bytes().starts_with(b"fast_import_crash_")
            && fs::read(file.path()).is_ok_and(|report| is_ours(&text(&report)))
        {
            let _ = fs::remove_file(file.path());
        }
    }
}

fn tree_id(answer: &[u8]) -> Result<Option<String>, Error> {
    if answer.starts_with(b"missing ") {
        return Ok(None);
    }
    let [_, _, rest] = fields(answer)?;
    Ok(rest.split(|byte| *byte == b'\t').next().map(text))
}
