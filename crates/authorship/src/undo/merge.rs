use std::io::{self, Write};
use std::process::Command;

use interlinked_project::git::Repository;
use tempfile::NamedTempFile;

use crate::record::Record;

impl Record<'_> {
    /// `ours` with the changes from `base` to `theirs`. `None` on a conflict, and for binary files.
    pub(crate) fn merge(
        &self,
        ours: &[u8],
        base: &[u8],
        theirs: &[u8],
    ) -> io::Result<Option<Vec<u8>>> {
        if [ours, base, theirs].iter().any(|bytes| bytes.contains(&0)) {
            return Ok(None);
        }
        let file = |bytes: &[u8]| {
            let mut file = NamedTempFile::new_in(&self.dir)?;
            file.write_all(bytes).map(|()| file)
        };
        let files = [file(ours)?, file(base)?, file(theirs)?];
        let mut command = self.repository.map_or_else(|| Command::new("git"), Repository::command);
        let output = command
            .args(["merge-file", "-p"])
            .args(files.iter().map(NamedTempFile::path))
            .output()?;
        // The status is the number of conflicts.
        match output.status.code() {
            Some(0) => Ok(Some(output.stdout)),
            Some(1..=127) => Ok(None),
            _ => Err(io::Error::other(String::from_utf8_lossy(&output.stderr).trim().to_owned())),
        }
    }
}
