use std::fmt;
use std::path::PathBuf;

/// The files that an effect lands on.
#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    /// Absolute, and otherwise as written: `..`, symlinks and a trailing slash need the disk.
    Path(PathBuf),
    /// An absolute pattern for [`crate::glob`]. `hidden` lets wildcards match a leading dot.
    Glob { pattern: String, hidden: bool },
    /// What `find` would select.
    Found(Box<Search>),
    /// Only the running shell knows. `within` holds every file that it can be, if that is known.
    Unknown { shown: String, within: Option<Box<Target>> },
    /// A path on another host or in a container.
    Remote { path: String, place: String },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Search {
    pub root: Target,
    /// The root as it was written, which is how `-path` sees it.
    pub written: String,
    pub depth: std::ops::RangeInclusive<usize>,
    /// Selects each file for which its evaluation reaches [`Test::Select`].
    pub test: Test,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Test {
    Name {
        pattern: String,
        ignore_case: bool,
    },
    Path {
        pattern: String,
        ignore_case: bool,
    },
    /// One of find's letters: `f`, `d`, `l`.
    Kind(char),
    Empty,
    /// Age, size and whatever else may go either way.
    Maybe,
    Prune,
    Select,
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Target {
    pub fn unknown(shown: impl Into<String>) -> Self {
        Self::Unknown { shown: shown.into(), within: None }
    }

    /// Some of the files of `self`, but it is not known which.
    pub fn some_of(self, shown: impl Into<String>) -> Self {
        match self {
            Self::Unknown { .. } | Self::Remote { .. } => self,
            known => Self::Unknown { shown: shown.into(), within: Some(Box::new(known)) },
        }
    }
}

impl Test {
    /// The name patterns that a selected file may have matched.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Name { pattern, .. } | Self::Path { pattern, .. } => vec![pattern],
            Self::All(tests) | Self::Any(tests) => tests.iter().flat_map(Self::names).collect(),
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(f),
            Self::Glob { pattern: text, .. } | Self::Unknown { shown: text, .. } => text.fmt(f),
            Self::Found(search) => write!(f, "what find selects in {}", search.written),
            Self::Remote { path, place } => write!(f, "{path} on {place}"),
        }
    }
}
