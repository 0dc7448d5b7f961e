use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fmt::{self, Write};
use std::ops::Deref;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A path from the top of the work tree. In JSON it is a string, or if it is not UTF-8, its bytes.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "Spelling", into = "Spelling")]
pub struct TreePath(PathBuf);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Spelling {
    Text(String),
    Bytes(Vec<u8>),
}

impl TreePath {
    /// As git prints it, where a folder ends in a slash.
    pub(crate) fn from_git(name: &[u8]) -> Self {
        Self(OsStr::from_bytes(name.strip_suffix(b"/").unwrap_or(name)).into())
    }

    pub(crate) fn child(&self, name: &OsStr) -> Self {
        Self(self.0.join(name))
    }

    /// Whether it is one of `roots`, or lies below one.
    pub(crate) fn is_within(&self, roots: &BTreeSet<Self>) -> bool {
        self.ancestors().any(|ancestor| roots.contains(ancestor))
    }

    /// The path below `folder`, in the C-style quotes that git reads.
    pub(crate) fn quoted_in(&self, folder: &str) -> String {
        let mut quoted = format!("\"{folder}/");
        for &byte in self.0.as_os_str().as_bytes() {
            if byte.is_ascii_graphic() && !b"\"\\".contains(&byte) {
                quoted.push(byte.into());
            } else {
                let _ = write!(quoted, "\\{byte:03o}");
            }
        }
        quoted + "\""
    }
}

impl Deref for TreePath {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.0
    }
}

impl Borrow<Path> for TreePath {
    fn borrow(&self) -> &Path {
        self
    }
}

impl AsRef<Path> for TreePath {
    fn as_ref(&self) -> &Path {
        self
    }
}

impl From<&Path> for TreePath {
    fn from(path: &Path) -> Self {
        Self(path.components().collect())
    }
}

impl fmt::Display for TreePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}

impl From<Spelling> for TreePath {
    fn from(spelling: Spelling) -> Self {
        Self(match spelling {
            Spelling::Text(text) => text.into(),
            Spelling::Bytes(bytes) => OsString::from_vec(bytes).into(),
        })
    }
}

impl From<TreePath> for Spelling {
    fn from(path: TreePath) -> Self {
        let text = path.0.into_os_string().into_string();
        text.map_or_else(|name| Self::Bytes(name.into_vec()), Self::Text)
    }
}
