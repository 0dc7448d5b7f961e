//! What the `.gitignore` files of a checkpoint say of files that came after it.

use std::collections::BTreeSet;
use std::fs;

use crate::git::{self, Objects};
use crate::worktree::Worktree;
use crate::{Error, TreePath};

pub const RULES: &str = ".gitignore";

impl Worktree<'_> {
    /// Those of `paths` that git would ignore if it had the rules in `tree`.
    pub fn ignored_in<'p>(
        &self,
        tree: &str,
        paths: impl Iterator<Item = &'p TreePath>,
    ) -> Result<BTreeSet<TreePath>, Error> {
        // Git reads its rules only from a work tree, so it gets one with nothing else in it.
        let scratch = tempfile::tempdir().map_err(Error::writing(std::env::temp_dir()))?;
        let mut objects = Objects::open(self)?;
        for (path, entry) in self.entries(tree)? {
            if path.ends_with(RULES) && [git::FILE, git::EXECUTABLE].contains(&entry.mode) {
                let rules = objects.read(&entry.id)?.ok_or(Error::MissingObject(entry.id))?;
                let file = scratch.path().join(&path);
                fs::create_dir_all(file.parent().unwrap_or(&file))
                    .and_then(|()| fs::write(&file, rules))
                    .map_err(Error::writing(&file))?;
            }
        }

        // This command refuses `--literal-pathspecs`, and after `./` a colon is no magic.
        let line = |path: &TreePath| [b"./", path.as_os_str().as_encoded_bytes(), b"\0"].concat();
        let mut command = self.repository.command();
        command.arg("--work-tree").arg(scratch.path());
        command.args(["check-ignore", "--no-index", "-z", "--stdin"]);
        let output = git::exchange(command, &paths.flat_map(line).collect::<Vec<_>>())?;
        if !matches!(output.status.code(), Some(0 | 1)) {
            return Err(git::failure(&output.stderr));
        }
        let names = git::records(&output.stdout).filter_map(|name| name.strip_prefix(b"./"));
        Ok(names.map(TreePath::from_git).collect())
    }
}
