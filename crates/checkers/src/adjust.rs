//! The arguments that depend on where a checker runs.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Run;
use crate::place::{text_of, which};

/// A run, in the project or in a copy of it.
pub struct Site<'a> {
    pub run: &'a Run,
    pub folder: &'a Path,
    /// From `folder`, and never such that one reads as an option.
    pub files: &'a [PathBuf],
    /// A folder of ours, in which the checker may keep what speeds up its next run.
    pub cache: &'a Path,
    pub is_copy: bool,
    /// A heavy checker has failed on the whole project, and is to look at the files alone.
    pub is_narrow: bool,
}

pub fn files(site: &Site, command: &mut Command) {
    command.args(site.files);
}

pub fn cargo(site: &Site, command: &mut Command) {
    let lock = text_of(&site.folder.join("Cargo.lock"));
    if !site.is_copy {
        command.args((!lock.is_empty()).then_some("--locked"));
        return;
    }
    // A copy shares the project's `target`, and so its compiled dependencies. Cargo would give the
    // copy's own packages the same names there, and later take them for the project's. Another
    // profile gives them other names.
    let lock = lock.parse::<toml_edit::DocumentMut>().unwrap_or_default();
    let packages = lock.get("package").and_then(|all| all.as_array_of_tables());
    let local = packages.into_iter().flatten().filter(|package| !package.contains_key("source"));
    let specs: Vec<_> = local
        .filter_map(|it| {
            Some(format!("{}@{}", it.get("name")?.as_str()?, it.get("version")?.as_str()?))
        })
        .collect();
    for spec in &specs {
        command.arg("--config").arg(format!("profile.dev.package.\"{spec}\".codegen-units=251"));
    }
    if specs.is_empty() {
        command.arg("--target-dir").arg(site.cache);
    }
}

pub fn tsc(site: &Site, command: &mut Command) {
    command.arg("--tsBuildInfoFile").arg(site.cache.join("tsbuildinfo"));
    if let Some(settings) = site.run.settings.as_deref().and_then(Path::file_name) {
        command.arg("--project").arg(settings);
    }
}

pub fn mypy(site: &Site, command: &mut Command) {
    command.arg("--cache-dir").arg(site.cache);
    // By itself it looks for packages beside its own, which may not be the project's.
    let is_in_venv = |python: &PathBuf| python.with_file_name("../pyvenv.cfg").is_file();
    if let Some(python) = which("python", &site.run.search_path).filter(is_in_venv) {
        command.arg("--python-executable").arg(python);
    }
    let settings = site.run.settings.as_deref().map(text_of).unwrap_or_default();
    let mut section = settings.lines().skip_while(|line| !line.contains("mypy]")).skip(1);
    let key = |line: &str| line.split('=').next().unwrap_or_default().trim().to_owned();
    let names_files = (section.by_ref().take_while(|line| !line.starts_with('[')))
        .any(|line| matches!(&*key(line), "files" | "packages" | "modules"));
    if site.is_narrow {
        command.args(site.files);
    } else if !names_files {
        command.arg(".");
    }
}

pub fn ruff(site: &Site, command: &mut Command) {
    // A project that has chosen no rules is held to no style.
    if site.run.settings.is_none() {
        command.args(["--select", "E9,F"]);
    }
    files(site, command);
}
