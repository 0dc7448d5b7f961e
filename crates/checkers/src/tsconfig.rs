//! What has to be known of a `tsconfig.json` before tsc is run with it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use interlinked_project::{files, json};
use serde_json::Value;

use crate::place::Folders;

/// A longer chain of `extends` is a loop.
const MAX_BASES: usize = 32;

/// A `tsconfig.json` with no files of its own only lists others, and checking it finds nothing.
pub fn referenced(first: Option<PathBuf>, _: &Folders) -> Vec<PathBuf> {
    let (mut found, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), Vec::from_iter(first));
    while let Some(file) = pending.pop() {
        if !seen.insert(file.clone()) {
            continue;
        }
        let settings = json::read(&file).ok().flatten().unwrap_or_default();
        let is_empty = |name: &str| settings[name].as_array().map(Vec::is_empty);
        let has_no_files = matches!(
            (is_empty("files"), is_empty("include")),
            (Some(true), None | Some(true)) | (None, Some(true))
        );
        match settings["references"].as_array().filter(|_| has_no_files) {
            Some(references) => pending.extend(references.iter().rev().filter_map(|reference| {
                let named = files::resolve(&file.parent()?.join(reference["path"].as_str()?));
                Some(if named.is_dir() { named.join("tsconfig.json") } else { named })
            })),
            None => found.push(file),
        }
    }
    found
}

/// Whether the settings, or any that they extend, take in JavaScript.
pub fn allows_js(settings: &Path) -> bool {
    let mut pending = vec![settings.to_owned()];
    for _ in 0..MAX_BASES {
        let Some(file) = pending.pop() else { break };
        let settings = json::read(&file).ok().flatten().unwrap_or_default();
        let option = |name: &str| settings["compilerOptions"][name].as_bool();
        if let Some(is_allowed) = option("allowJs").or(option("checkJs").filter(|it| *it)) {
            return is_allowed;
        }
        let named = &settings["extends"];
        let bases = named.as_array().into_iter().flatten().chain([named]).filter_map(Value::as_str);
        pending.extend(bases.filter_map(|name| base(&file, name)));
    }
    false
}

/// The file that `extends` means by `name`, which may be a package's.
fn base(file: &Path, name: &str) -> Option<PathBuf> {
    let packages = file.ancestors().skip(1).map(|folder| folder.join("node_modules"));
    let folders = file.parent().map(Path::to_owned).into_iter().chain(packages);
    let spellings = ["", ".json", "/tsconfig.json"].map(|ending| format!("{name}{ending}"));
    folders.flat_map(|folder| spellings.clone().map(|it| folder.join(it))).find(|it| it.is_file())
}
