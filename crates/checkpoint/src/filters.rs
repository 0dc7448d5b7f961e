//! Git's filters. Most may lose bytes, so a checkpoint holds their files raw. Git LFS and the
//! encrypting ones lose none, and exist to keep a file's bytes out of git, so it does not.

use std::collections::HashMap;
use std::path::Path;

use interlinked_project::git::Repository;

use crate::git;
use crate::worktree::Worktree;
use crate::{Error, TreePath};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Filter {
    Lfs,
    /// That of git-crypt or transcrypt.
    Encrypting,
    /// Any other, or another encoding in the work tree.
    Lossy,
}

impl Worktree<'_> {
    /// Of those `paths` that have one, by the attributes in `tree` or else in the work tree.
    pub fn filters<'p>(
        &self,
        paths: impl IntoIterator<Item = &'p Path>,
        tree: Option<&str>,
    ) -> Result<HashMap<TreePath, Filter>, Error> {
        let names = paths.into_iter().map(|path| path.as_os_str().as_encoded_bytes());
        let input: Vec<u8> = names.flat_map(|name| name.iter().chain(&[0])).copied().collect();
        let mut command =
            self.git(["check-attr", "-z", "--stdin", "working-tree-encoding", "filter"]);
        command.envs(tree.map(|tree| ("GIT_ATTR_SOURCE", tree)));
        let output = git::run(command, &input)?.stdout;
        let fields: Vec<_> = output.split(|byte| *byte == 0).collect();
        let filter = |&[path, _, value]: &[&[u8]; 3]| {
            let filter = match value {
                b"unspecified" | b"unset" => return None,
                b"lfs" => Filter::Lfs,
                name if git::text(name).contains("crypt") => Filter::Encrypting,
                _ => Filter::Lossy,
            };
            Some((TreePath::from_git(path), filter))
        };
        Ok(fields.as_chunks().0.iter().filter_map(filter).collect())
    }

    /// A blob's bytes as a checkout would write them. Git before 2.41 does not take the
    /// attributes from `tree`, but from the work tree.
    pub fn checked_out(&self, tree: &str, path: &Path, blob: &str) -> Result<Vec<u8>, Error> {
        let mut command = self.git(["cat-file", "--filters", "--path"]);
        command.arg(path).arg(blob).env("GIT_ATTR_SOURCE", tree);
        Ok(git::run(command, b"")?.stdout)
    }

    /// Only a repository that has such a tool's keys pays for the process. In a nested one that
    /// has them, any file may be.
    pub fn is_encrypted(&self, path: &Path) -> bool {
        let mut folders = path.ancestors().skip(1).filter(|folder| *folder != Path::new(""));
        if let Some(nested) = folders.find_map(|folder| Repository::at(&self.absolute(folder))) {
            return has_keys(&nested.common_dir());
        }
        self.has_keys
            && self.filters([path], None).map_or(true, |f| f.get(path) == Some(&Filter::Encrypting))
    }
}

/// Whether git-crypt or transcrypt is set up in a git folder.
pub fn has_keys(common_dir: &Path) -> bool {
    ["git-crypt", "crypt"].iter().any(|name| common_dir.join(name).exists())
}
