//! The card and every note in one file, named by its hash, so that a card which is older than the
//! vault still points to the very bytes that it came with. Nothing here is ever read back as a card.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use interlinked_model::text::sha256_hex;
use interlinked_project::{Project, files};

use crate::{Card, Cause, Failure};

const FOLDER: &str = "bundles-v1";
/// From the last load that pointed to it.
const LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);

#[derive(Debug, Clone)]
pub struct Bundle {
    pub path: PathBuf,
    text: String,
}

impl Bundle {
    pub fn new(project: &Project, text: String) -> Result<Self, Failure> {
        let nowhere = "the bundle has nowhere to go: there is no git repository and no HOME";
        let folder = folder(project).ok_or_else(|| Cause::ServiceUnavailable.because(nowhere))?;
        Ok(Self { path: folder.join(format!("{}.md", sha256_hex(text.as_bytes()))), text })
    }
}

/// Writes the card's bundle, also over a file that no longer holds what its name says.
pub fn store(card: &Card) -> Result<(), Failure> {
    let Some(Bundle { path, text }) = &card.bundle else { return Ok(()) };
    if files::read_optional(path).is_ok_and(|bytes| bytes.as_deref() == Some(text.as_bytes())) {
        let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
        return Ok(());
    }
    path.parent().inspect(|folder| files::remove_older_than(folder, LIFETIME));
    files::write_private(path, text.as_bytes()).map_err(|cause| {
        Cause::ServiceUnavailable.because(format_args!("cannot write {}: {cause}", path.display()))
    })
}

pub fn remove_all(project: &Project) {
    let _ = folder(project).map(fs::remove_dir_all);
}

pub fn remove_empty_folder(project: &Project) {
    let _ = project.private_dir().map(|private| fs::remove_dir(private.join(FOLDER)));
}

/// Outside the work tree, so that git never sees it and no clone brings one. Projects that share
/// a repository each have their own.
fn folder(project: &Project) -> Option<PathBuf> {
    Some(project.private_dir()?.join(FOLDER).join(project_key(project)))
}

pub fn project_key(project: &Project) -> String {
    project.id()[..8].into()
}
