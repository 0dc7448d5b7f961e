//! Where a client keeps its hooks, and in what form.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Client;

/// Who gets the hooks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    /// This person in this project.
    Local,
    /// Everyone who checks the project out.
    Project,
    /// This person in every project.
    User,
}

/// A file from which a client loads hooks.
#[derive(Debug)]
pub struct File {
    /// From the home for [`Scope::User`], and otherwise from the project's root.
    pub path: &'static str,
    pub scopes: &'static [Scope],
    pub format: Format,
    pub choice: Choice,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// A list for each event, in the object `under` or at the top. The client may insist on a
    /// top-level `"version": 1`.
    Json { under: Option<&'static str>, is_versioned: bool },
    /// One list, `hooks`, whose tables name their events.
    Toml,
    /// A whole file of ours, made from this source.
    Bridge(&'static str),
}

/// When a file gets our entries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Usual,
    /// Once it has any hook, because the client then ignores the usual file.
    Overriding,
    /// While it has hooks that an entry in the usual file would switch off.
    Overridden,
    /// Never. The TypeScript tool put its own there.
    Former,
}

impl File {
    pub(crate) const fn new(path: &'static str, scopes: &'static [Scope], format: Format) -> Self {
        Self { path, scopes, format, choice: Choice::Usual }
    }

    pub(crate) const fn when(self, choice: Choice) -> Self {
        Self { choice, ..self }
    }
}

impl Client {
    /// Whether the client loads no hooks from a project. Its hooks then run in every project,
    /// and do nothing in those that are not enabled for it.
    pub fn is_user_only(&self) -> bool {
        !self.files.is_empty() && self.files_in(Scope::Project).next().is_none()
    }

    pub fn files_in(&self, scope: Scope) -> impl Iterator<Item = &'static File> + use<> {
        self.files.iter().filter(move |file| file.scopes.contains(&scope))
    }

    /// The scope's usual file, which comes first. A client that lacks the scope has only one.
    pub fn usual_file(&self, scope: Scope) -> &'static File {
        self.files_in(scope).next().unwrap_or(&self.files[0])
    }

    /// The scope's usual file, where no variable moves it.
    pub fn settings_path(&self, scope: Scope, root: &Path, home: &Path) -> PathBuf {
        self.locate(self.usual_file(scope), root, home, |_| None)
    }

    /// `variable` looks into the client's environment.
    pub fn locate<'e>(
        &self,
        file: &File,
        root: &Path,
        home: &Path,
        variable: impl Fn(&str) -> Option<&'e str>,
    ) -> PathBuf {
        match file.scopes {
            [Scope::User] => self.in_home(file.path, home, variable),
            _ => root.join(file.path),
        }
    }

    /// Where the client's `path` from the home really is.
    pub fn in_home<'e>(
        &self,
        path: &str,
        home: &Path,
        variable: impl Fn(&str) -> Option<&'e str>,
    ) -> PathBuf {
        let moved = self.moved_by.iter().find_map(|(name, start)| {
            let rest = Path::new(path).strip_prefix(start).ok()?;
            Some(home.join(variable(name)?).iter().chain(rest).collect())
        });
        moved.unwrap_or_else(|| home.join(path))
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Local => "local",
            Self::Project => "project",
            Self::User => "user",
        })
    }
}
