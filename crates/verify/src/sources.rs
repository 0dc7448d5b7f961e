//! Reads and parses many files, on every core.

use std::fmt::Display;
use std::path::Path;

use interlinked_project::files;
use interlinked_source::Source;
use rayon::prelude::*;
use serde::Serialize;

/// A file that nothing is known of.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Unread {
    pub file: String,
    pub reason: String,
}

impl Unread {
    pub(crate) fn new(file: &str, reason: impl Display) -> Self {
        Self { file: file.to_owned(), reason: reason.to_string() }
    }
}

/// What `take` makes of each of `files` that is in a language we parse, in their order.
pub fn each_source<'a, T: Send>(
    root: &Path,
    files: impl IntoIterator<Item = &'a String>,
    take: impl Fn(&'a str, &Source) -> T + Sync,
) -> (Vec<T>, Vec<Unread>) {
    let files: Vec<_> = files.into_iter().filter(|it| interlinked_source::handles(it)).collect();
    let work = |&file: &&'a String| parse(root, file).map(|source| take(file, &source));
    let results: Vec<_> = files.par_iter().map(work).collect();
    let (mut taken, mut unread) = (Vec::new(), Vec::new());
    for (file, result) in files.iter().zip(results) {
        match result {
            Ok(value) => taken.push(value),
            Err(reason) => unread.push(Unread::new(file, reason)),
        }
    }
    (taken, unread)
}

fn parse(root: &Path, file: &str) -> Result<Source, String> {
    let source = Source::parse(file, &read(root, file)?).ok_or("its language is not known")?;
    source.limit().map_or(Ok(source), |limit| Err(limit.to_string()))
}

/// Bytes that are not UTF-8, as in a Latin-1 comment, change no finding.
pub(crate) fn read(root: &Path, file: &str) -> Result<String, String> {
    let bytes = files::read_optional(&root.join(file)).map_err(|error| error.to_string())?;
    match bytes.ok_or("it is gone")?.as_slice() {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, ..] | [_, 0, ..] => {
            Err("it is UTF-16 or binary; save it as UTF-8, or add it to skip_paths".into())
        }
        bytes => Ok(String::from_utf8_lossy(bytes).into_owned()),
    }
}
