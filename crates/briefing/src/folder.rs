//! A vault that is a folder: `card.md`, and Markdown notes at any depth.

use std::fs::{self, DirBuilder};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use interlinked_model::text::printable;
use interlinked_project::{Project, files};
use walkdir::{DirEntry, WalkDir};

use crate::bundle::Bundle;
use crate::card::words;
use crate::{Card, Cause, Failure};

pub const CARD: &str = "card.md";
/// The vault is read afresh for every prompt.
const MAX_BYTES: u64 = 4 << 20;
const MAX_ENTRIES: usize = 10_000;

const FIRST_CARD: &str = "\
# Identity

You are my coding agent. Say what you changed and what you did not check, and ask before doing
anything that cannot be undone.
";

/// Makes a vault in `folder`. Returns false, and changes nothing, if it is one already.
pub fn create(folder: &Path) -> io::Result<bool> {
    let card = folder.join(CARD);
    if card.symlink_metadata().is_ok() {
        return Ok(false);
    }
    DirBuilder::new().recursive(true).mode(0o700).create(folder.join("notes"))?;
    files::write_preserving(&card, FIRST_CARD.as_bytes()).map(|()| true)
}

pub fn read(project: &Project, folder: &Path) -> Result<Card, Failure> {
    folder.read_dir().map_err(|cause| unreadable(folder, &cause))?;
    let mut room = MAX_BYTES;
    let card_path = folder.join(CARD);
    let card = read_text(&card_path, &mut room)?;
    if card.is_empty() {
        return Err(Cause::Invalid.because(format_args!("{} is empty", card_path.display())));
    }
    let mut whole = format!("{card}\n");
    for note in notes(folder)?.iter().filter(|note| **note != card_path) {
        let name = note.strip_prefix(folder).unwrap_or(note).to_string_lossy();
        whole += &format!("\n<!-- {} -->\n\n{}\n", printable(&name), read_text(note, &mut room)?);
    }
    Ok(Card::new(&card, Some(Bundle::new(project, whole)?)))
}

/// In the order of their names. Hidden files and folders are an editor's or git's.
fn notes(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|it| it.as_encoded_bytes()[0] == b'.');
    let is_shown = |entry: &DirEntry| entry.depth() == 0 || !is_hidden(entry.path());
    let is_note = |path: &Path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("md"));
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let mut notes = Vec::new();
    for (count, entry) in walk.into_iter().filter_entry(is_shown).enumerate() {
        if count > MAX_ENTRIES {
            let detail = format!("{} holds more than {MAX_ENTRIES} files", folder.display());
            return Err(Cause::TooLarge.because(detail));
        }
        match entry {
            Ok(entry) if entry.file_type().is_dir() || !is_note(entry.path()) => {}
            Ok(entry) => notes.push(entry.into_path()),
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                // A link that leads in a circle, or to nothing, hides no note unless it is one.
                let may_hide_notes = is_note(path) && !is_hidden(path) || path.is_dir();
                if let Some(cause) = error.io_error().filter(|_| may_hide_notes) {
                    return Err(unreadable(path, cause));
                }
            }
        }
    }
    Ok(notes)
}

fn read_text(path: &Path, room: &mut u64) -> Result<String, Failure> {
    let size = fs::metadata(path).map_or(0, |file| file.len());
    *room = room.checked_sub(size).ok_or_else(|| {
        let limit = MAX_BYTES >> 20;
        Cause::TooLarge.because(format_args!("{} takes the vault past {limit} MiB", path.display()))
    })?;
    match files::read_optional(path) {
        Ok(Some(bytes)) => words(path, &bytes),
        Ok(None) => Err(Cause::Invalid.because(format_args!("there is no {}", path.display()))),
        Err(cause) => Err(unreadable(path, &cause)),
    }
}

fn unreadable(path: &Path, cause: &io::Error) -> Failure {
    Cause::ServiceUnavailable.because(format_args!("cannot read {}: {cause}", path.display()))
}
