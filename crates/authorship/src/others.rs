//! What an agent should know of the other agents' changes.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use interlinked_checkpoint::TreePath;
use interlinked_model::Event;
use interlinked_slate as slate;
use jiff::Timestamp;

use crate::journal::Entry;
use crate::note::Note;
use crate::record::{Record, Shelf};
use crate::session::Session;
use crate::state::{Digest, State, look};

/// How many commits are searched for one that saved a change.
const MAX_COMMITS: &str = "--max-count=200";

/// A session, or one of its subagents.
#[derive(Clone, PartialEq, Eq)]
pub struct Author {
    pub session: String,
    pub subagent: Option<String>,
}

/// How and when one agent left each file that it changed.
pub struct Footprint {
    files: BTreeMap<TreePath, (State, Timestamp)>,
    /// It is a part of the caller's own session.
    is_sibling: bool,
    /// The second of each file's latest commit since the first change. Read when first needed.
    commits: OnceCell<BTreeMap<TreePath, i64>>,
}

impl Author {
    pub(crate) fn of(event: &Event) -> Self {
        let subagent = event.subagent.as_ref().map(|subagent| subagent.id.clone());
        Self { session: event.session.clone(), subagent }
    }
}

impl Session<'_> {
    /// That of a whole session, unless one of its subagents is named.
    pub fn footprint(&self, session: &str, subagent: Option<&str>) -> Footprint {
        self.settle_others(|_| true);
        let mut files = BTreeMap::new();
        for Entry { subagent: by, changes, at, .. } in
            self.record.entries(session).unwrap_or_default()
        {
            if subagent.is_none() || by.as_deref() == subagent {
                files.extend(changes.into_iter().map(|change| (change.name, (change.after, at))));
            }
        }
        Footprint { files, is_sibling: session == self.event.session, commits: OnceCell::new() }
    }

    /// Whether that agent's last change to the file is neither committed nor left behind by a
    /// fresh start. Someone else may have changed the file since.
    pub fn is_unsaved(&self, footprint: &Footprint, file: &Path) -> bool {
        let Some(name) = self.name(file) else { return false };
        let Some((Some(left), at)) = footprint.files.get(&name) else { return false };
        let git = &mut self.git.borrow_mut();
        // A formatter or another agent may have changed it between their edit and the commit.
        let is_overtaken = || {
            let commits = || footprint.commits.get_or_init(|| self.commits(footprint));
            look(file).state.as_ref() != Some(left)
                && commits().get(&name).is_some_and(|second| *second > at.as_second())
        };
        !git.committed(&name).flatten().is_some_and(|blob| blob.is(&left.digest))
            && (footprint.is_sibling || !self.record.is_own(&self.event.session, &name, git))
            && !is_overtaken()
    }

    /// The agent that made the file what it is, if this one last saw it otherwise.
    pub fn changed_by(&self, file: &Path) -> Option<Author> {
        let (record, me) = (self.record, Author::of(self.event));
        let name = record.name(file)?;
        let last_seen: Digest = slate::load(&record.glimpse(&me, &name))?;
        let now = look(file).state.filter(|now| now.digest != last_seen)?;
        self.settle_others(|note| note.overlaps(&name));
        record.last_author(&name, &now).filter(|author| *author != me)
    }

    /// Notes that the agent has been told what [`Self::changed_by`] found.
    pub fn catch_up(&self, file: &Path) {
        if let Some((name, now)) = self.record.name(file).zip(look(file).state) {
            self.record.mark_glimpsed(&Author::of(self.event), &name, &now.digest);
        }
    }

    fn commits(&self, footprint: &Footprint) -> BTreeMap<TreePath, i64> {
        let first = footprint.files.values().map(|(_, at)| *at).min().unwrap_or_default();
        let since = format!("--since={}", first.strftime("%FT%TZ"));
        // No file's name starts with a slash.
        let form = "log -z --name-only --no-renames --no-show-signature --format=/%ct";
        let args = form.split(' ').chain([MAX_COMMITS, &since]);
        let log = self.record.repository.and_then(|it| it.run(args).ok()).unwrap_or_default();
        let (mut commits, mut second) = (BTreeMap::new(), 0);
        for field in log.split(|byte| *byte == 0) {
            match field.strip_prefix(b"\n").unwrap_or(field) {
                [b'/', time @ ..] => second = String::from_utf8_lossy(time).parse().unwrap_or(0),
                name => {
                    _ = commits.entry(Path::new(OsStr::from_bytes(name)).into()).or_insert(second)
                }
            }
        }
        commits
    }

    /// A client may report the end of a call late, or never.
    fn settle_others(&self, is_chosen: impl Fn(&Note) -> bool) {
        if self.record.has_begun() {
            let session = &self.event.session;
            let _ =
                self.record.locked(|it| it.settle(|it| it.session != *session && is_chosen(it)));
        }
    }
}

impl Record<'_> {
    /// Notes the content that the agent last read any of, or changed.
    pub(crate) fn mark_glimpsed(&self, author: &Author, name: &TreePath, content: &Digest) {
        let _ = slate::save(&self.glimpse(author, name), content);
    }

    fn glimpse(&self, Author { session, subagent }: &Author, name: &TreePath) -> PathBuf {
        let subagent = subagent.as_deref().unwrap_or_default();
        self.slot(
            Shelf::Seen,
            &[session.as_bytes(), subagent.as_bytes(), name.as_os_str().as_bytes()],
        )
    }
}
