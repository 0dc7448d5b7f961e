//! Whether a file on disk is a secret one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Secrecy, redact, secrecy};

/// By its name, or where that leaves it open, by its content.
pub fn is_secret(path: &Path) -> bool {
    match secrecy(path) {
        Secrecy::Plain => false,
        // A virtual environment is often called `.env`.
        Secrecy::Secret => !path.join("pyvenv.cfg").exists(),
        Secrecy::Possible => match head(path, 256 << 10) {
            Some(text) => text.contains("PRIVATE KEY") || redact(&text) != text,
            None => is_named_as_key(path),
        },
    }
}

/// Whether `path` is a secret file, or lies in a folder of secrets at or below `root`.
pub fn is_in_secret(root: &Path, path: &Path) -> bool {
    path.ancestors().take_while(|it| it.starts_with(root)).any(is_secret)
}

/// For a file that we cannot look into.
pub fn is_secret_by_name(path: &Path) -> bool {
    secrecy(path) == Secrecy::Secret || secrecy(path) == Secrecy::Possible && is_named_as_key(path)
}

fn is_named_as_key(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_public = name.starts_with("ca")
        || ["cert", "chain", "pub", "crt"].iter().any(|word| name.contains(word));
    name.ends_with(".key") || name.ends_with(".pem") && !is_public || name == ".pypirc"
}

/// The start of a regular file as text. A FIFO would never end.
pub fn head(path: &Path, limit: u64) -> Option<String> {
    let mut bytes = Vec::new();
    path.is_file().then(|| File::open(path).ok())??.take(limit).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into())
}
