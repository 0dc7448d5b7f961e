//! Which files are searched, and their text.

use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, WINDOWS_1252};
use ignore::overrides::{Override, OverrideBuilder};
use ignore::types::{Types, TypesBuilder};
use ignore::{DirEntry, WalkBuilder};
use interlinked_project::{FOLDER, Project, files};
use interlinked_secrets::disk::is_in_secret;

use crate::{Error, Query, Unsearched};

const MAX_MIB: u64 = 16;

pub(crate) enum Content<T> {
    Text(T),
    Binary,
    Unread(String),
}

impl<T> Content<T> {
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Content<U> {
        match self {
            Self::Text(text) => Content::Text(change(text)),
            Self::Binary => Content::Binary,
            Self::Unread(reason) => Content::Unread(reason),
        }
    }
}

/// The regular files that are not ignored, hidden ones included, in order. A query only narrows
/// that: unlike ripgrep's, its globs bring back nothing that is ignored.
pub(crate) fn list(
    project: &Project,
    query: &Query,
    unlisted: &mut Vec<Unsearched>,
) -> Result<Vec<PathBuf>, Error> {
    let globs = globs(project, query).map_err(Error::Glob)?;
    let types = types(query).map_err(Error::Type)?;
    let wanted = project.root.join(&query.path);
    let ours = project.config_dir.clone();
    let is_kept = move |entry: &DirEntry| {
        let (path, is_dir) = (entry.path(), entry.file_type().is_some_and(|it| it.is_dir()));
        (path.starts_with(&wanted) || wanted.starts_with(path))
            && !(path.ends_with(".git") || path.ends_with(FOLDER) || path == ours)
            && !globs.matched(path, is_dir).is_ignore()
            && !types.matched(path, is_dir).is_ignore()
    };
    let has_git = project.repository.is_some();
    let mut walk = WalkBuilder::new(&project.root);
    walk.hidden(false).require_git(has_git).parents(has_git).filter_entry(is_kept);

    let mut paths = Vec::new();
    for entry in walk.build() {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|it| it.is_file()) => {
                paths.push(entry.into_path());
            }
            Ok(_) => {}
            Err(ignore::Error::WithPath { path, err }) => {
                unlisted.push(Unsearched { file: project.display(&path), reason: err.to_string() });
            }
            Err(other) => unlisted.push(Unsearched { file: ".".into(), reason: other.to_string() }),
        }
    }
    paths.sort();
    Ok(paths)
}

fn globs(project: &Project, query: &Query) -> Result<Override, ignore::Error> {
    let mut globs = OverrideBuilder::new(&project.root);
    for glob in &query.globs {
        globs.add(glob)?;
    }
    globs.build()
}

fn types(query: &Query) -> Result<Types, ignore::Error> {
    let mut types = TypesBuilder::new();
    types.add_defaults();
    for name in &query.types {
        types.select(name);
    }
    types.build()
}

pub(crate) fn read(root: &Path, path: &Path) -> Content<String> {
    if is_in_secret(root, path) {
        return Content::Unread("it is a secret file".into());
    }
    if path.metadata().is_ok_and(|it| it.len() > MAX_MIB << 20) {
        return Content::Unread(format!("it is larger than {MAX_MIB} MiB"));
    }
    match files::read_optional(path) {
        Ok(bytes) => decode(bytes.unwrap_or_default()).map_or(Content::Binary, Content::Text),
        Err(error) => Content::Unread(error.to_string()),
    }
}

/// By its byte-order mark, or else as UTF-8, or else as Latin-1. Lines end in LF or CRLF.
fn decode(bytes: Vec<u8>) -> Option<String> {
    let text = match Encoding::for_bom(&bytes) {
        Some((encoding, _)) => encoding.decode(&bytes).0.into_owned(),
        None if bytes.contains(&0) => return None,
        None => String::from_utf8(bytes)
            .unwrap_or_else(|other| WINDOWS_1252.decode(other.as_bytes()).0.into_owned()),
    };
    Some(if text.contains('\n') { text } else { text.replace('\r', "\n") })
}
