//! Who wrote the lines that a file has now, by replaying the changes that authorship has kept.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use interlinked_authorship::{Record, Revision};
use interlinked_project::git::{Error, Repository};
use interlinked_project::{Project, files};
use jiff::Timestamp;
use serde::Serialize;
use similar::{DiffOp, TextDiff};

use crate::{Evidence, worktree};

/// Authorship keeps no content of a larger file.
const MAX_BYTES: u64 = 4 << 20;
/// A diff that takes longer becomes coarser.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Lines {
    pub total: usize,
    /// The numbers of the lines that each session wrote, committed or not.
    pub sessions: BTreeMap<String, Vec<usize>>,
    /// Those of the uncommitted lines that no session is known to have written. They are a
    /// person's, or come from a program whose effects the guard cannot read.
    pub others: Vec<usize>,
}

pub struct Authors<'a> {
    repository: &'a Repository,
    record: Record<'a>,
    revisions: BTreeMap<PathBuf, Vec<Revision>>,
}

impl<'a> Authors<'a> {
    /// `None` outside a repository.
    pub fn of(project: &'a Project) -> Option<Self> {
        let (repository, record) = (project.repository.as_ref()?, Record::of(project)?);
        Some(Self { repository, revisions: record.revisions(), record })
    }

    /// The files that a session has changed since then, and then all else that is uncommitted.
    pub fn files(&self, since: Timestamp) -> Result<Vec<PathBuf>, Error> {
        let is_recent = |revisions: &[Revision]| revisions.iter().any(|one| one.at >= since);
        let recent = self.revisions.iter().filter(|(_, revisions)| is_recent(revisions));
        let mut files: Vec<_> = recent.map(|(path, _)| path.clone()).collect();
        let tracked = match worktree::resolve(self.repository, "HEAD") {
            Some(head) => worktree::differences(self.repository, &head)?,
            None => Vec::new(),
        };
        let rest = tracked.into_iter().map(|one| one.path);
        let rest = rest.chain(worktree::untracked(self.repository)?);
        let rest = rest.map(|path| self.repository.top.join(path));
        files.extend(rest.filter(|path| !self.revisions.get(path).is_some_and(|it| is_recent(it))));
        files.retain(|path| path.symlink_metadata().is_ok_and(|file| file.is_file()));
        Ok(files)
    }

    /// `file` is absolute.
    pub fn lines(&self, file: &Path) -> Evidence<Lines> {
        self.attribute(file).into()
    }

    fn attribute(&self, file: &Path) -> Result<Lines, String> {
        let name =
            file.strip_prefix(&self.repository.top).map_err(|_| "it is not in the project")?;
        if file.metadata().is_ok_and(|file| file.len() > MAX_BYTES) {
            return Err("it is over 4 MiB".into());
        }
        let now = files::read_optional(file).map_err(|error| error.to_string())?;
        let now = now.ok_or("there is no such file now")?;
        if now.contains(&0) {
            return Err("it is binary".into());
        }
        let written = self.replay(file, Timestamp::MAX).ok_or("its earlier content is not kept")?;
        let written = written.changed_to(&now, None);
        let committed = worktree::committed(self.repository, "HEAD", name).unwrap_or_default();
        let is_new = Blame::default().changed_to(&committed, false).changed_to(&now, true);

        let mut lines = Lines { total: written.authors.len(), ..Lines::default() };
        for (number, authors) in (1..).zip(written.authors.into_iter().zip(is_new.authors)) {
            match authors {
                (Some(session), _) => {
                    lines.sessions.entry(session.into()).or_default().push(number)
                }
                (None, true) => lines.others.push(number),
                (None, false) => {}
            }
        }
        Ok(lines)
    }

    /// The file as the last change before `until` left it.
    fn replay(&self, file: &Path, until: Timestamp) -> Option<Blame<Option<&str>>> {
        let revisions = self.revisions.get(file).map_or(&[][..], Vec::as_slice);
        let revisions = &revisions[..revisions.partition_point(|one| one.at < until)];
        let last_move = revisions.iter().rposition(|one| one.moved_from.is_some());
        let mut blame = Blame::default();
        for revision in &revisions[last_move.unwrap_or(0)..] {
            let [before, after] = self.record.contents(revision)?;
            blame = match &revision.moved_from {
                // To move lines is not to write them.
                Some(source) => self.replay(source, revision.at)?.changed_to(&after, None),
                None => {
                    let author = revision.is_sure.then_some(revision.session.as_str());
                    blame.changed_to(&before, None).changed_to(&after, author)
                }
            };
        }
        Some(blame)
    }
}

/// A text, and the author of each of its lines.
#[derive(Default)]
struct Blame<A> {
    text: String,
    authors: Vec<A>,
}

impl<A: Copy> Blame<A> {
    fn changed_to(self, content: &[u8], author: A) -> Self {
        // Git may check a file out with other line ends than it stores.
        let text = String::from_utf8_lossy(content);
        let (old, new): (Vec<_>, Vec<_>) = (self.text.lines().collect(), text.lines().collect());
        let mut authors = vec![author; new.len()];
        for op in TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new).ops() {
            if let DiffOp::Equal { .. } = op {
                authors[op.new_range()].copy_from_slice(&self.authors[op.old_range()]);
            }
        }
        Self { text: text.into_owned(), authors }
    }
}
