//! The session's files, on their way back.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use interlinked_checkpoint::TreePath;
use interlinked_guard::is_disposable;
use interlinked_project::git;

use super::steps::Step;
use super::{Content, Error, Reason, Undo};
use crate::record::Record;
use crate::state::{Digest, Kind, State, Version, look};

pub struct Tree<'a> {
    record: &'a Record<'a>,
    undo: Undo,
    files: BTreeMap<TreePath, File>,
    /// Those that are on the disk now, and the results of merges.
    contents: BTreeMap<Digest, Vec<u8>>,
}

struct File {
    on_disk: State,
    wanted: State,
}

/// Why a step cannot be taken back.
enum Obstacle {
    Conflict,
    Left(Reason),
    Failed(io::Error),
}

impl<'a> Tree<'a> {
    pub fn new(record: &'a Record, undo: Undo) -> Self {
        Self { record, undo, files: BTreeMap::new(), contents: BTreeMap::new() }
    }

    pub fn take_back(&mut self, step: &Step) -> Result<(), Error> {
        let (name, result) = match step {
            Step::Change { name, before, after } => (name, self.revert(name, before, after)),
            Step::Move { from, to, replaced } => (to, self.move_back(from, to, replaced)),
        };
        let path = name.clone();
        match result {
            Ok(()) => {}
            Err(Obstacle::Conflict) => self.undo.conflicts.push(path),
            Err(Obstacle::Left(reason)) => _ = self.undo.left.insert(path, reason),
            Err(Obstacle::Failed(cause)) => return Err(Error::Merge { path, cause }),
        }
        Ok(())
    }

    fn revert(&mut self, name: &TreePath, before: &State, after: &State) -> Result<(), Obstacle> {
        let now = self.state(name).clone();
        *self.state(name) = match (&now, before, after) {
            _ if now == *before || before == after => return Ok(()),
            _ if now == *after => self.available(before)?,
            // What stayed of a later change is no one else's doing.
            _ if self.undo.left.get(name) == Some(&Reason::NotKept) => return Ok(()),
            (Some(now), Some(before), Some(after)) => Some(self.merge(now, after, before)?),
            (None, ..) => return Err(Obstacle::Left(Reason::Gone)),
            _ => return Err(Obstacle::Conflict),
        };
        Ok(())
    }

    /// Whatever others have since made of the file goes back with it.
    fn move_back(
        &mut self,
        from: &TreePath,
        to: &TreePath,
        replaced: &State,
    ) -> Result<(), Obstacle> {
        let (there, now) = (self.state(from).clone(), self.state(to).clone());
        match (there, &now) {
            (Some(_), _) if now == *replaced => {
                // It is back already, which is why later changes to it were not found.
                self.undo.left.retain(|path, reason| (path, *reason) != (to, Reason::Gone));
                return Ok(());
            }
            (Some(_), _) => return Err(Obstacle::Conflict),
            (None, None) if replaced.is_none() => return Err(Obstacle::Left(Reason::Gone)),
            (None, _) => *self.state(from) = self.available(&now)?,
        }
        let restored = self.available(replaced);
        *self.state(to) = restored.as_ref().ok().cloned().flatten();
        restored.map(drop)
    }

    fn merge(
        &mut self,
        now: &Version,
        base: &Version,
        wanted: &Version,
    ) -> Result<Version, Obstacle> {
        let kind = choose(&now.kind, &base.kind, &wanted.kind).ok_or(Obstacle::Conflict)?;
        let has_symlink = [now, base, wanted].iter().any(|version| version.kind == Kind::Symlink);
        if has_symlink {
            return Err(Obstacle::Conflict);
        }
        let bytes = match choose(&now.digest, &base.digest, &wanted.digest) {
            Some(digest) => self.content(&digest)?,
            None => {
                let [now, base, wanted] = [now, base, wanted].map(|it| self.content(&it.digest));
                let merged =
                    self.record.merge(&now?, &base?, &wanted?).map_err(Obstacle::Failed)?;
                merged.ok_or(Obstacle::Conflict)?
            }
        };
        let digest = Digest::of(&bytes);
        self.contents.insert(digest.clone(), bytes);
        Ok(Version { digest, kind })
    }

    fn state(&mut self, name: &TreePath) -> &mut State {
        let file = self.files.entry(name.clone()).or_insert_with(|| {
            let sight = look(&self.record.path(name));
            self.contents.extend(sight.state.clone().map(|it| it.digest).zip(sight.bytes));
            File { on_disk: sight.state.clone(), wanted: sight.state }
        });
        &mut file.wanted
    }

    /// `state`, if there is content to write it from.
    fn available(&mut self, state: &State) -> Result<State, Obstacle> {
        if let Some(Version { digest, .. }) = state {
            self.contents.insert(digest.clone(), self.content(digest)?);
        }
        Ok(state.clone())
    }

    fn content(&self, digest: &Digest) -> Result<Vec<u8>, Obstacle> {
        let bytes = self.contents.get(digest).cloned().or_else(|| self.record.kept(digest));
        bytes.ok_or(Obstacle::Left(Reason::NotKept))
    }

    pub fn finish(self) -> Undo {
        let Self { record, mut undo, mut files, contents } = self;
        undo.conflicts.sort();
        undo.conflicts.dedup();
        // The next build makes these again, so they must not hold up the rest.
        for name in build_output(record, &undo.conflicts) {
            files.remove(&name);
            undo.conflicts.retain(|conflict| *conflict != name);
            undo.left.insert(name, Reason::Rebuilt);
        }
        if undo.conflicts.is_empty() {
            let content =
                |it: Version| Content { kind: it.kind, bytes: contents[&it.digest].clone() };
            for (name, file) in files.into_iter().filter(|(_, file)| file.wanted != file.on_disk) {
                undo.writes.insert(name.clone(), file.wanted.map(content));
                undo.found.push((name, file.on_disk));
            }
        }
        undo
    }
}

/// Those of `names` that git ignores and a tool writes.
fn build_output(record: &Record, names: &[TreePath]) -> Vec<TreePath> {
    let is_likely = |name: &&TreePath| is_disposable(&record.path(name), name, true);
    let likely: Vec<_> = names.iter().filter(is_likely).collect();
    let Some(repository) = record.repository.filter(|_| !likely.is_empty()) else {
        return Vec::new();
    };
    let mut command = repository.command();
    command.args(["--literal-pathspecs", "ls-files", "-z", "--others", "--ignored"]);
    command.args(["--exclude-standard", "--"]).args(likely.iter().map(|name| name.as_os_str()));
    let ignored = git::output(command).unwrap_or_default();
    let ignored: BTreeSet<_> = ignored.split(|&byte| byte == 0).collect();
    let is_ignored = |name: &&TreePath| ignored.contains(name.as_os_str().as_encoded_bytes());
    likely.into_iter().filter(is_ignored).cloned().collect()
}

/// A three-way merge of a value that has no parts.
fn choose<T: PartialEq + Clone>(ours: &T, base: &T, theirs: &T) -> Option<T> {
    if ours == base {
        return Some(theirs.clone());
    }
    (theirs == base || theirs == ours).then(|| ours.clone())
}
