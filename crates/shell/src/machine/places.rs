//! Where the running command is: in which folder, and on which host or in which container.

use std::path::Path;

use interlinked_model::Target;

use super::Shell;
use crate::holes;

/// Where the running command's files are.
#[derive(Debug, Clone, PartialEq)]
pub enum Place {
    Here,
    /// Another host, or a container that lives on.
    Remote(String),
    /// A service of the project's Compose file, and the folder here that it probably mounts.
    Service {
        name: String,
        dir: String,
    },
    /// A new container, whose files are no one's except where something is mounted.
    Container(Vec<Mount>),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Mount {
    pub inside: String,
    /// An absolute path on this machine, or the name of a volume.
    pub source: String,
}

impl Shell<'_> {
    /// What a path in a container stands for outside it.
    pub(super) fn mounted(&self, mounts: &[Mount], path: &str) -> Vec<Target> {
        let path = without_dots(path);
        let outside = |mount: &Mount, rest: &str| match mount.source.starts_with('/') {
            true => self.target(&format!("{}{rest}", mount.source), &path),
            false => {
                Target::Remote { path: self.holes.show(&path), place: self.quote(&[&mount.source]) }
            }
        };
        // The image chooses the folder to start in, and it may well be a mount.
        if !path.starts_with('/') {
            return mounts.iter().map(|mount| outside(mount, &format!("/{path}"))).collect();
        }
        let reach = |mount: &Mount| match below(&path, &mount.inside) {
            Some(rest) => Some(outside(mount, rest)),
            None => {
                below(&mount.inside, path.trim_end_matches(holes::STAR)).map(|_| outside(mount, ""))
            }
        };
        mounts.iter().filter_map(reach).collect()
    }

    /// The Compose file is not read. A relative path that starts with something in `dir` is taken
    /// to be that, and any other may lie in a volume.
    pub(super) fn in_service(&self, name: &str, dir: &str, path: &str) -> Target {
        let path = without_dots(path);
        let inside = path.strip_prefix("./").unwrap_or(&path);
        let first = inside.split('/').next().unwrap_or_default();
        if !matches!(first, "" | "." | "..") && self.around.exists(&Path::new(dir).join(first)) {
            return self.target(&format!("{dir}/{inside}"), inside);
        }
        Target::Remote { path: self.holes.show(&path), place: name.into() }
    }

    pub fn change_dir(&mut self, arg: &str) {
        let (old, new) = (self.variable("PWD"), self.absolute(arg));
        let name = new.trim_end_matches(['/', '.']).rsplit('/').next().unwrap_or_default();
        let is_missing = self.place == Place::Here
            && holes::is_known(&new)
            && !holes::has_wildcard(&new)
            && !self.made.contains(name.split('.').next().unwrap_or(name))
            && !self.around.exists(Path::new(&new));
        if is_missing {
            self.cd_fallback.get_or_insert(old.clone());
        }
        self.spend(new.len());
        self.variables.set("OLDPWD", old);
        self.variables.set("PWD", without_dots(&new));
    }

    /// Runs `inner` in another folder, as `env -C` does.
    pub fn in_dir(&mut self, dir: Option<&str>, inner: impl FnOnce(&mut Self) -> String) -> String {
        self.subshell(|shell| {
            if let Some(dir) = dir {
                shell.variables.set("PWD", shell.absolute(dir));
            }
            inner(shell)
        })
    }

    pub fn elsewhere(&mut self, place: Place, inner: impl FnOnce(&mut Self) -> String) -> String {
        let here = std::mem::replace(&mut self.place, place);
        let output = self.subshell(|shell| {
            shell.variables.set("PWD", String::new());
            shell.variables.set("HOME", "/home/…".into());
            inner(shell)
        });
        self.place = here;
        output
    }
}

/// The rest of `path` from its slash on, if it is `dir` or lies in it.
fn below<'a>(path: &'a str, dir: &str) -> Option<&'a str> {
    path.strip_prefix(dir.trim_end_matches('/'))
        .filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `cd` takes `..` by the text of the path, not by where symlinks lead.
fn without_dots(path: &str) -> String {
    let mut names: Vec<&str> = Vec::new();
    for name in path.split('/') {
        match (name, names.last()) {
            ("" | ".", Some(_)) | ("..", Some(&"")) => {}
            ("..", Some(last)) if holes::is_known(last) && *last != ".." => _ = names.pop(),
            _ => names.push(name),
        }
    }
    if names == [""] { "/".into() } else { names.join("/") }
}
