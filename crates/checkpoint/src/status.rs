//! What `git status` knows: the one pass over the whole work tree that a checkpoint costs.

use std::collections::BTreeSet;

use crate::git::{self, Entry, fields, text};
use crate::worktree::Worktree;
use crate::{Error, TreePath};

#[derive(Default)]
pub struct Status {
    pub head: Option<String>,
    pub branch: Option<String>,
    /// All that may differ from HEAD: changed, staged, unmerged, deleted or untracked.
    pub changed: BTreeSet<TreePath>,
    /// Where the index differs from HEAD.
    pub staged: Vec<(TreePath, Option<Entry>)>,
    /// The common ancestor, ours and theirs.
    pub unmerged: Vec<(TreePath, [Option<Entry>; 3])>,
    /// Whole folders, where a pattern names one.
    pub ignored: BTreeSet<TreePath>,
    /// Folders that git could not look into.
    pub unreadable: Vec<TreePath>,
}

impl Status {
    /// Of the project, and of those of `whole` that lie outside it.
    pub fn read(worktree: &Worktree, whole: &BTreeSet<TreePath>) -> Result<Self, Error> {
        let flags = "status --porcelain=v2 -z --branch --no-ahead-behind --no-renames \
            --untracked-files=all --ignored=matching --ignore-submodules=dirty --";
        let mut command = worktree.git(flags.split(' '));
        let outside = whole.iter().filter(|path| !path.starts_with(&worktree.root));
        let scope: Vec<_> = outside.chain([&worktree.root]).map(|path| path.as_os_str()).collect();
        if !scope.iter().any(|path| path.is_empty()) {
            command.args(scope);
        }
        let output = git::run(command, b"")?;

        let mut status = Self::default();
        git::records(&output.stdout).try_for_each(|record| status.add(record))?;
        status.changed.retain(|path| !worktree.is_off_limits(path));
        status.unreadable = output.stderr.split(|b| *b == b'\n').filter_map(unreadable).collect();
        Ok(status)
    }

    fn add(&mut self, record: &[u8]) -> Result<(), Error> {
        match fields(record)? {
            [b"#", header] => match fields(header)? {
                [_, b"(initial)" | b"(detached)"] => {}
                [b"branch.oid", commit] => self.head = Some(text(commit)),
                [b"branch.head", branch] => self.branch = Some(text(branch)),
                _ => {}
            },
            [b"1", rest] => {
                let [state, _, _, mode, _, _, id, name] = fields(rest)?;
                if !state.starts_with(b".") {
                    self.staged.push((TreePath::from_git(name), Entry::parse(mode, id)));
                }
                self.changed.insert(TreePath::from_git(name));
            }
            [b"u", rest] => {
                let [_, _, mode1, mode2, mode3, _, id1, id2, id3, name] = fields(rest)?;
                let sides = [(mode1, id1), (mode2, id2), (mode3, id3)];
                let sides = sides.map(|(mode, id)| Entry::parse(mode, id));
                self.unmerged.push((TreePath::from_git(name), sides));
                self.changed.insert(TreePath::from_git(name));
            }
            [b"?", name] => drop(self.changed.insert(TreePath::from_git(name))),
            [b"!", name] => drop(self.ignored.insert(TreePath::from_git(name))),
            _ => return Err(Error::unexpected(record)),
        }
        Ok(())
    }
}

fn unreadable(warning: &[u8]) -> Option<TreePath> {
    let rest = warning.strip_prefix(b"warning: could not open directory '")?;
    Some(TreePath::from_git(&rest[..rest.iter().rposition(|byte| *byte == b'\'')?]))
}
