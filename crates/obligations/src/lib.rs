//! One ledger of what is owed: a test for new lines, a look at a watched file, a scenario's run.
//!
//! An [`Obligation`] is for certain bytes, and only a clean [`Receipt`] for those very bytes meets
//! it. The [`Ledger`] appends both to `obligations.jsonl`, and [`read`] adds the rows up to a
//! [`Book`]. The hook reads neither, only the short list in [`gate`].
//!
//! Nothing here rewrites a row, takes a damaged ledger for an empty one, or honours a receipt that
//! another checkout wrote.

mod book;
pub mod gate;
mod ledger;
mod obligation;
mod row;

use std::io;
use std::path::Path;

use interlinked_model::text::sha256_hex;
use interlinked_project::files;

pub use book::{Book, Damage};
pub use ledger::{Error, Ledger, REPAIR, read};
pub use obligation::{Obligation, Receipt, Standing};

/// The kinds that we open. The TypeScript tool has others.
pub mod kind {
    pub const COVERAGE: &str = "coverage";
    pub const SCENARIO: &str = "e2e";
    pub const WATCHED: &str = "watched";
}

/// Stands for the hash of what does not exist.
pub const ABSENT: &str = "absent";

pub fn hash_of_file(path: &Path) -> io::Result<String> {
    match files::read_optional(path) {
        Err(error) if error.kind() == io::ErrorKind::NotADirectory => Ok(ABSENT.into()),
        bytes => Ok(bytes?.map_or_else(|| ABSENT.into(), |bytes| sha256_hex(&bytes))),
    }
}

/// Whether `glob` names `file`, or a folder above it. Both are from the project's root.
pub fn covers(glob: &str, file: &str) -> bool {
    let is_named = |path: &Path| {
        path == Path::new(glob) || fast_glob::glob_match(glob, path.as_os_str().as_encoded_bytes())
    };
    Path::new(file).ancestors().any(is_named)
}
