//! One file of JSON lines, wherever it lies and whatever it is called.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use crate::{Form, Listing, Part, Problem, Reader, Stream, catalog};

impl Reader {
    /// Reads that file alone, as a source of its own.
    pub fn of_file(path: &Path, root: &Path) -> Self {
        Self { is_file: true, ..Self::new(path, root) }
    }
}

impl Listing {
    pub(crate) fn of_file(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let part = path.metadata().and_then(|file| match file.is_file() {
            true => Part::new(&name, Form::Live, path.into(), &file),
            false => Err(ErrorKind::InvalidInput.into()),
        });
        let mut listing = Self::default();
        match part {
            Ok(part) => {
                let source = Arc::new(catalog::of_stem(name.split('.').next().unwrap_or_default()));
                listing.streams.push(Stream { source, parts: vec![part] });
            }
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => listing.problems.push(Problem::of_file(&name, error)),
        }
        listing
    }
}
