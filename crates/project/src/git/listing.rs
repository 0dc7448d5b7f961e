//! The files below a folder of the work tree, named from that folder. Ignored ones are left out.

use std::path::Path;

use super::{Error, Repository, output};

/// A file that differs from the last commit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Uncommitted {
    pub file: String,
    pub is_staged: bool,
    pub is_untracked: bool,
    /// Whether the last commit has it under no name.
    pub is_new: bool,
}

impl Repository {
    /// Sorted. A tracked file that has been deleted is among them, and a submodule is one name.
    pub fn files_below(&self, folder: &Path) -> Result<Vec<String>, Error> {
        let words = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
        let mut files = self.names_in(folder, &words)?;
        files.sort();
        files.dedup();
        Ok(files)
    }

    pub fn uncommitted_below(&self, folder: &Path) -> Result<Vec<Uncommitted>, Error> {
        let words = ["status", "--porcelain", "-z", "--untracked-files=all", "--renames", "."];
        let (mut records, mut all) = (self.names_in(folder, &words)?.into_iter(), Vec::new());
        while let Some(record) = records.next() {
            let Some((state, name)) = record.split_at_checked(3) else { continue };
            if state.contains(['R', 'C']) {
                // Its former name.
                records.next();
            }
            all.extend(self.top.join(name).strip_prefix(folder).ok().map(|file| Uncommitted {
                file: file.to_string_lossy().into(),
                is_staged: !state.starts_with([' ', '?']),
                is_untracked: state.starts_with('?'),
                is_new: state.contains(['?', 'A']),
            }));
        }
        Ok(all)
    }

    /// What git prints in `folder`, for `words` that include `-z`.
    pub fn names_in(&self, folder: &Path, words: &[&str]) -> Result<Vec<String>, Error> {
        let mut command = self.command();
        command.arg("-C").arg(folder).args(words);
        let printed = output(command)?;
        Ok(String::from_utf8_lossy(&printed).split_terminator('\0').map(Into::into).collect())
    }
}
