//! What may hold a commit back, in a file whose size follows what is owed and not the history.

use std::io;
use std::path::{Path, PathBuf};

use interlinked_project::{Project, files};
use serde::{Deserialize, Serialize};

use crate::{Book, Obligation, ledger};

#[derive(Default, Serialize, Deserialize)]
struct List {
    /// Of the ledger that it was made from.
    ledger_bytes: u64,
    owed: Vec<Obligation>,
}

/// The required obligations that are not met. `None` when the ledger has changed behind the list,
/// as a damaged one has.
pub fn owed(project: &Project, data_dir: &Path) -> Option<Vec<Obligation>> {
    let attempt = || {
        let list = match files::read_optional(&path(project)?).ok()? {
            Some(bytes) => serde_json::from_slice(&bytes).ok()?,
            None => List::default(),
        };
        (list.ledger_bytes == ledger::log(data_dir).size()).then_some(list.owed)
    };
    // A writer may be between the two files.
    attempt().or_else(|| ledger::lock(project).ok().and_then(|_lock| attempt()))
}

pub(crate) fn write(project: &Project, book: &Book, ledger_bytes: u64) -> io::Result<()> {
    let owed = book.owed().filter(|obligation| obligation.required);
    let owed = owed.map(|obligation| Obligation { lines: Vec::new(), ..obligation.clone() });
    let bytes = serde_json::to_vec(&List { ledger_bytes, owed: owed.collect() })?;
    files::write_private(&path(project).ok_or(io::ErrorKind::NotFound)?, &bytes)
}

fn path(project: &Project) -> Option<PathBuf> {
    Some(project.private_dir()?.join("owed-v1.json"))
}
